#include "algo/table.h"

#include "bridge/exchange.h"
#include "bridge/reduce.h"
#include "check/open.h"
#include "dist/partition.h"
#include "exec/run.h"
#include "pack/move.h"
#include "view/fit.h"
#include "view/on.h"

lad_err lad_open_rows(lad_operation *op, const lad_buf *b, unsigned use, int arg, lad_rows *rows) {
    const lad_data *data = &rows->data;
    LAD_TRY(lad_engine_open(&rows->data, b, use, (lad_arg){op->site, arg}, &op->arena));
    if (op->checks) LAD_TRY(lad_check_not_being_filled(data));
    LAD_REQUIRE(!lad_is_join(data), LAD_ERR_BUFFER, "%s is a join, which has no rows: write lad_zip", LAD_NAME(data));
    const int row_axis = b->flags & LAD_BUF_ON_ ? ((const lad_local_shape *)b->distribution)->ndim : 1;
    bool overflow = false;
    rows->per_row = 1;
    for (int k = row_axis; k < data->ndim; k++) rows->per_row = lad_size_mul(rows->per_row, data->dim[k].n, &overflow);
    rows->row_size = lad_size_mul(rows->per_row, data->item, &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of a row of %s overflows", LAD_NAME(data));
    LAD_REQUIRE(rows->row_size, LAD_ERR_SIZE, "a row of %s holds nothing", LAD_NAME(data));
    rows->n = data->size / rows->row_size;
    return LAD_OK;
}

lad_err lad_check_one_each(const lad_rows *each, const lad_rows *rows, const char *what) {
    LAD_REQUIRE(each->n == rows->n, LAD_ERR_SIZE, "%s has %zu %s, but %s has %zu rows", LAD_NAME(&each->data), each->n,
                what, LAD_NAME(&rows->data), rows->n);
    return LAD_OK;
}

lad_claim lad_claim_rows(const lad_rows *rows, const char *what) {
    return (lad_claim){lad_data_signature(&rows->data, rows->per_row).word[0], LAD_ERR_TYPE,
                       lad_phrase_of("has %s of %s", what, lad_amount(&rows->data, rows->row_size).text)};
}

lad_err lad_begin_table(lad_operation *op, lad_table *t) {
    LAD_TRY(lad_begin_together(op));
    t->op = op;
    t->posts = op->posts;
    t->posts.comm = op->context->private_comm;
    t->keys = NULL;
    return LAD_OK;
}

lad_err lad_open_table(lad_table *t, const lad_buf *rows) {
    const size_t ranks = (size_t)t->posts.size;
    LAD_TRY(lad_open_rows(t->op, rows, LAD_WRITE, 1, &t->rows));
    LAD_REQUIRE(!(rows->flags & LAD_BUF_FIELDS_), LAD_ERR_BUFFER,
                "%s would move without the other fields: pass whole rows, and any key to lad_sort_by",
                LAD_NAME(&t->rows.data));
    t->record_size = t->rows.row_size;
    LAD_GOT(t->cuts = lad_arena_zeroed(&t->op->arena, 3 * ranks + 1, sizeof *t->cuts));
    t->counts = t->cuts + ranks + 1;
    t->cuts[ranks] = t->rows.n;
    return LAD_OK;
}

lad_err lad_compare_tables(const lad_table *t, lad_err err, const lad_claim *claims) {
    LAD_TRY(lad_compare_ranks(t->posts.comm, err, claims, LAD_TABLE_CLAIMS));
    return err;
}

lad_err lad_count_rows(lad_table *t, size_t *before) {
    int64_t own = (int64_t)t->rows.n, total, earlier = 0;
    LAD_TRY(lad_reduce_words(&t->posts, LAD_ALLREDUCE, LAD_OP_SUM, &own, &total, 1));
    t->total = (size_t)total;
    if (!before) return LAD_OK;
    LAD_TRY(lad_reduce_words(&t->posts, LAD_EXSCAN, LAD_OP_SUM, &own, &earlier, 1));
    *before = (size_t)earlier;
    return LAD_OK;
}

size_t lad_share_of_rows(const lad_table *t, int rank) {
    return (size_t)lad_share_start((ptrdiff_t)t->total, t->posts.size, rank);
}

lad_err lad_announce_cuts(lad_table *t) {
    const size_t ranks = (size_t)t->posts.size;
    for (size_t r = 0; r < ranks; r++) t->counts[r] = t->cuts[r + 1] - t->cuts[r];
    LAD_TRY(lad_exchange_bytes(&t->posts, LAD_ALLTOALL, 0, t->counts, t->counts + ranks, sizeof *t->counts));
    t->arriving = 0;
    for (size_t r = 0; r < ranks; r++) t->arriving += t->counts[ranks + r];
    return LAD_OK;
}

static void copy_column(char *to, size_t to_stride, const char *from, size_t from_stride, size_t n, size_t size) {
    for (size_t i = 0; i < n; i++) lad_copy_row(to + i * to_stride, from + i * from_stride, size);
}

static lad_err pack_column(const lad_table *t, const lad_rows *column, size_t offset) {
    const bool is_all = column->row_size == t->record_size;
    LAD_TRY(lad_pack_to_host(&column->data, 0, column->data.size, is_all ? t->records : t->spare));
    if (!is_all)
        copy_column(t->records + offset, t->record_size, t->spare, column->row_size, column->n, column->row_size);
    return LAD_OK;
}

/// A vector grows to just what it needs.
static lad_err make_room(lad_rows *rows, size_t n) {
    lad_data *data = &rows->data;
    LAD_REQUIRE(data->vec || n == rows->n, LAD_ERR_SIZE,
                "%s has %zu rows and is to get %zu: only a vector, or a zip of vectors, can change its length",
                LAD_NAME(data), rows->n, n);
    if (!data->vec) return LAD_OK;
    for (size_t i = 0; i < (data->is_zip ? data->nmembers : 1); i++) {
        const lad_data *member = data->is_zip ? &data->members[i] : data;
        LAD_TRY(lad_reserve_aligned_(member->vec, (ptrdiff_t)n, (size_t)lad_extent(member->element),
                                     member->element->align));
    }
    return lad_fit_vector(data, n * rows->row_size, LAD_FIT, false);
}

/// The keys may lie in the rows' vector, so they are read before that moves.
lad_err lad_make_records(lad_table *t) {
    const lad_data *data = &t->rows.data;
    const size_t most = lad_max_size(t->rows.n, t->arriving);
    t->in_place = !t->keys && !data->is_zip &&
                  (data->vec ? data->element->dense && data->item == (size_t)lad_extent(data->element) : data->dense);
    LAD_GOT(t->spare = lad_arena_alloc_once(&t->op->arena, most, t->record_size));
    if (!t->in_place) {
        LAD_GOT(t->records = lad_arena_alloc_once(&t->op->arena, most, t->record_size));
        LAD_TRY(pack_column(t, &t->rows, 0));
        if (t->keys) LAD_TRY(pack_column(t, t->keys, t->rows.row_size));
    }
    LAD_TRY(make_room(&t->rows, t->arriving));
    if (t->in_place) t->records = !most ? t->spare : data->vec ? data->vec->data : lad_data_start(data);
    return LAD_OK;
}

static lad_err prepare_exchange(lad_table *t, bool large, lad_mpi_exchange *x) {
    const size_t ranks = (size_t)t->posts.size;
    lad_wire_blocks sides[2];
    for (size_t side = 0; side < 2; side++) {
        size_t *sizes = lad_arena_alloc(&t->op->arena, 2 * ranks, sizeof *sizes);
        LAD_GOT(sizes);
        for (size_t r = 0, at = 0; r < ranks; at += sizes[r++]) {
            sizes[r] = t->counts[side * ranks + r] * t->record_size;
            sizes[ranks + r] = at;
        }
        char *address = side ? t->spare : t->rows.n ? t->records : (char *)t; // MPI wants two different ones
        sides[side] = (lad_wire_blocks){address, ranks, sizes, sizes + ranks, LAD_BYTE, t->record_size};
    }
    return lad_prepare_varying(&t->posts, x, &sides[0], &sides[1], large);
}

lad_err lad_exchange_records(lad_table *t) {
    const size_t most = lad_max_size(t->rows.n, t->arriving);
    int64_t large = !lad_blocks_fit(most * t->record_size, LAD_BYTE, t->record_size), any;
    LAD_TRY(lad_reduce_words(&t->posts, LAD_ALLREDUCE, LAD_OP_BOR, &large, &any, 1));
    lad_mpi_exchange x = {.pattern = LAD_ALLTOALL};
    const lad_err err = prepare_exchange(t, any, &x);
    LAD_TRY(lad_share_error(t->posts.comm, err));
    return err ? err : lad_post_exchange(&t->posts, &x);
}

lad_err lad_deliver_records(lad_table *t, char *records) {
    const lad_data *data = &t->rows.data;
    const size_t row_size = t->rows.row_size;
    char *packed = !t->keys ? records : records == t->spare ? t->records : t->spare;
    if (t->keys) copy_column(packed, row_size, records, t->record_size, t->arriving, row_size);
    if (!t->in_place || packed != t->records) LAD_TRY(lad_unpack_from_host(data, 0, data->size, packed));
    return data->vec ? lad_commit_vector(data, data->size, LAD_FIT) : LAD_OK;
}
