/* lad_shuffle: a counting sort of the rows by destination, which turns the call into an all-to-all. */
#include "base/map.h"
#include "coll/varying.h"
#include "exec/objects.h"
#include "object/object.h"

#include <lading/collective.h>

#include <stdlib.h>

/// Where each row goes.
typedef struct {
    size_t rows;
    const int *bucket; ///< for each row; MPI_PROC_NULL drops it
    size_t nbuckets;
    int *partners; ///< each bucket's rank; NULL if that is its own number
} routing;

/// The rows are sorted on the host, so ranks on a device are copied there.
static lad_err fetch_ranks(lad_operation *op, lad_arg arg, lad_buf *ranks) {
    lad_data data;
    LAD_TRY(lad_engine_open(&data, ranks, LAD_READ, arg, &op->arena));
    char *numbers = lad_arena_alloc(&op->arena, data.size, 1);
    LAD_GOT(numbers);
    const bool are_numbers = data.basic && data.element && data.element->elements == 1;
    *ranks = lad_span_of(numbers, data.count, are_numbers ? lad_basics[data.basic].type : NULL, 0);
    return lad_pack_to_host(&data, 0, data.size, numbers);
}

static lad_err read_ranks(lad_operation *op, const lad_buf *buffer, routing *r) {
    const lad_arg arg = {op->site, 2};
    lad_ints list;
    lad_buf bad;
    LAD_REQUIRE(buffer, LAD_ERR_BUFFER, "%s: it is NULL", lad_arg_name(arg).text);
    lad_buf given = *buffer;
    if (given.flags & LAD_BUF_DEVICE_) LAD_TRY(fetch_ranks(op, arg, &given));
    LAD_REQUIRE(lad_ints_of(&given, "ranks", &list, &bad), lad_buf_error(&bad), "%s: %s", lad_arg_name(arg).text,
                bad.error.text);
    lad_ints_settle(&list);
    LAD_REQUIRE(list.count == r->rows, LAD_ERR_SIZE, "%s has %zu ranks, but %s has %zu items", lad_arg_name(arg).text,
                list.count, LAD_NAME(&op->in->data), r->rows);
    r->bucket = list.data;
    if (list.data && lad_ints_width(&list) == sizeof(int) && lad_ints_find_outside(&list, r->nbuckets) == list.count)
        return LAD_OK;

    int *ranks = lad_arena_alloc(&op->arena, r->rows, sizeof *ranks);
    LAD_GOT(r->bucket = ranks);
    for (size_t i = 0; i < r->rows; i++) {
        ptrdiff_t rank;
        LAD_REQUIRE(lad_ints_get(&list, i, &rank) && (rank == MPI_PROC_NULL || (size_t)rank < r->nbuckets),
                    LAD_ERR_RANK, "%s sends item %zu to rank %td, but the ranks are 0 to %zu", lad_arg_name(arg).text,
                    i, rank, r->nbuckets - 1);
        ranks[i] = (int)rank;
    }
    return LAD_OK;
}

static lad_err number_partners(routing *r, int *bucket, lad_map *seen) {
    r->nbuckets = 0;
    for (size_t i = 0; i < r->rows; i++) {
        const int rank = bucket[i] = r->bucket[i];
        if (rank == MPI_PROC_NULL) continue;
        uintptr_t number = lad_map_get(seen, (uint64_t)rank);
        if (!number) {
            r->partners[r->nbuckets] = rank;
            number = ++r->nbuckets;
            LAD_TRY(lad_map_put(seen, (uint64_t)rank, number));
        }
        bucket[i] = (int)number - 1;
    }
    r->bucket = bucket;
    return LAD_OK;
}

/// Keeps a bucket only for the ranks that get something.
static lad_err keep_partners(lad_operation *op, routing *r) {
    int *bucket = lad_arena_alloc(&op->arena, r->rows, sizeof *bucket);
    r->partners = lad_arena_alloc(&op->arena, lad_min_size(r->rows, r->nbuckets), sizeof *r->partners);
    LAD_GOT(bucket && r->partners);
    lad_map seen = {0};
    const lad_err err = number_partners(r, bucket, &seen);
    lad_map_free(&seen);
    return err;
}

/// Packs the rows, bucket by bucket.
static lad_err sort_rows(lad_operation *op, const routing *r, char **out) {
    lad_operand *in = op->in;
    const size_t row_size = r->rows ? in->data.size / r->rows : 0;
    LAD_TRY(lad_blocks_make(&in->blocks, r->nbuckets, &op->arena));
    size_t *sizes = in->blocks.size;
    for (size_t i = 0; i < r->rows; i++)
        if (r->bucket[i] != MPI_PROC_NULL) sizes[r->bucket[i]] += row_size;
    LAD_TRY(lad_blocks_line_up(&in->blocks));

    char *sorted = *out = lad_arena_alloc(&op->arena, in->blocks.total, 1);
    LAD_GOT(sorted);
    return lad_pack_by_bucket(&in->data, r->rows, r->bucket, in->blocks.offset, r->nbuckets, sorted, &op->arena);
}

static lad_err open_objects(lad_exchange *x, const lad_collective_call *c) {
    LAD_REQUIRE(lad_is_object(c->in) && lad_is_object(c->out), LAD_ERR_BUFFER,
                "the input and the output must both be objects, or neither");
    LAD_REQUIRE(c->in->data != c->out->data, LAD_ERR_OVERLAP,
                "the output would lose what the items point to: shuffle into another vector, and lad_drop the first");
    x->in.objects = x->out.objects = LAD_ANY_NUMBER;
    LAD_TRY(lad_open_output(&x->op, &x->out, c->out, 3, LAD_OR_OBJECTS, x->how.resize));
    return lad_open_input(&x->op, &x->in, c->in, 1, LAD_OR_OBJECTS);
}

static lad_err open_rows(lad_exchange *x, const lad_collective_call *c) {
    LAD_TRY(lad_open_input(&x->op, &x->in, c->in, 1, 0));
    LAD_TRY(lad_open_output(&x->op, &x->out, c->out, 3, LAD_WITH_PARTS, x->how.resize));
    return x->op.posts.inter ? LAD_OK : lad_check_types(&x->in.data, &x->out.data);
}

static lad_err prepare(lad_operation *op, const lad_call *call) {
    lad_exchange *x = (lad_exchange *)op;
    const lad_exchange_call *c = (const lad_exchange_call *)call;
    const lad_data *items = &x->in.data;
    LAD_TRY(lad_find_role(x, c));
    const bool objects = lad_is_object(c->base.in) || lad_is_object(c->base.out);
    LAD_TRY((objects ? open_objects : open_rows)(x, &c->base));

    routing r = {.rows = objects       ? x->in.blocks.n
                         : items->ndim ? items->dim[0].n
                                       : items->count,
                 .nbuckets = (size_t)op->posts.size};
    LAD_TRY(read_ranks(op, c->ranks, &r));
    if (c->how.sparse) LAD_TRY(keep_partners(op, &r));
    char *sorted;
    LAD_TRY(objects ? lad_frame_objects(op, r.bucket, r.nbuckets, &sorted) : sort_rows(op, &r, &sorted));
    x->in.wire_offset = x->in.blocks.offset;
    lad_stage_packed(&x->in, sorted, false);
    return lad_prepare_from_blocks(x, c->base.out, r.partners);
}

lad_err lad_shuffle(MPI_Comm comm, const lad_buf *items, const lad_buf *ranks, const lad_buf *out,
                    const lad_shuffle_opts *opts) {
    static const lad_kind shuffling = {LAD_EXCHANGE_STEPS(prepare)};
    LAD_OPTIONS(lad_shuffle_opts, o, opts);
    const lad_exchange_call c = {{{LAD_CALL(comm)}, NULL, items, out},
                                 3,
                                 {LAD_ALLTOALL, .resize = o.resize, .sparse = o.sparse, LAD_RETURNED_BLOCKS},
                                 ranks};
    lad_exchange room;
    return lad_run(&shuffling, &c.base.call, &room.op);
}
