/* lad_shuffle: a counting sort of the rows by destination, which turns the call into an all-to-all. */
#include "base/map.h"
#include "comm/exchange.h"
#include "comm/stage.h"
#include "pack/move.h"

#include <stdlib.h>

/// Where each row goes.
typedef struct {
    size_t rows;
    const int *bucket; ///< for each row; MPI_PROC_NULL drops it
    size_t nbuckets;
    int *partners; ///< each bucket's rank; NULL if that is its own number
} routing;

/// The rows are sorted on the host, so ranks on a device are copied there.
static lad_err fetch_ranks(lad_task *task, lad_arg arg, lad_buf *copy) {
    lad_data data;
    LAD_TRY(lad_engine_open(&data, task->call.ranks, LAD_READ, arg, &task->arena));
    char *numbers = lad_arena_alloc(&task->arena, data.size, 1);
    LAD_GOT(numbers);
    *copy = lad_span_of(numbers, data.count, data.element ? data.element->type : NULL, 0);
    return lad_pack_to_host(&data, 0, data.size, numbers);
}

static lad_err read_ranks(lad_task *task, routing *r) {
    const lad_arg arg = {task->call.site, 2};
    lad_ints list;
    lad_buf bad;
    LAD_REQUIRE(task->call.ranks, LAD_ERR_BUFFER, "%s: it is NULL", lad_arg_name(arg).text);
    lad_buf given = *task->call.ranks;
    if (given.flags & LAD_BUF_DEVICE_) LAD_TRY(fetch_ranks(task, arg, &given));
    LAD_REQUIRE(lad_ints_of(given, "ranks", &list, &bad), lad_buf_error(&bad), "%s: %s", lad_arg_name(arg).text,
                bad.error.text);
    lad_ints_settle(&list);
    LAD_REQUIRE(list.count == r->rows, LAD_ERR_SIZE, "%s has %zu ranks, but %s has %zu items", lad_arg_name(arg).text,
                list.count, LAD_NAME(&task->in.data), r->rows);
    r->bucket = list.data;
    if (list.data && lad_ints_width(&list) == sizeof(int) && lad_ints_find_outside(&list, r->nbuckets) == list.count)
        return LAD_OK;

    int *ranks = lad_arena_alloc(&task->arena, r->rows, sizeof *ranks);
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
static lad_err keep_partners(lad_task *task, routing *r) {
    int *bucket = lad_arena_alloc(&task->arena, r->rows, sizeof *bucket);
    r->partners = lad_arena_alloc(&task->arena, lad_min_size(r->rows, r->nbuckets), sizeof *r->partners);
    LAD_GOT(bucket && r->partners);
    lad_map seen = {0};
    const lad_err err = number_partners(r, bucket, &seen);
    lad_map_free(&seen);
    return err;
}

/// Packs the rows into the input's wire, bucket by bucket.
static lad_err sort_rows(lad_task *task, const routing *r) {
    lad_side *in = &task->in;
    const size_t row_size = r->rows ? in->data.size / r->rows : 0;
    LAD_TRY(lad_blocks_make(&in->blocks, r->nbuckets, &task->arena));
    size_t *sizes = in->blocks.size;
    for (size_t i = 0; i < r->rows; i++)
        if (r->bucket[i] != MPI_PROC_NULL) sizes[r->bucket[i]] += row_size;
    LAD_TRY(lad_blocks_line_up(&in->blocks));

    LAD_GOT(in->wire = lad_arena_alloc(&task->arena, in->blocks.total, 1));
    in->wire_offset = in->blocks.offset;
    in->staged = true;
    return lad_pack_by_bucket(&in->data, r->rows, r->bucket, in->blocks.offset, r->nbuckets, in->wire, &task->arena);
}

lad_err lad_describe_shuffle(lad_task *task) {
    const size_t size = (size_t)task->posts.size;
    const lad_role role = {
        .sends = true, .receives = true, .split_in = true, .split_out = true, .peers = {size, size, NULL}};
    const lad_data *items = &task->in.data;
    LAD_TRY(lad_check_collective(task));
    LAD_TRY(lad_open_input(task, 0));
    LAD_TRY(lad_open_output(task, LAD_WITH_PARTS));
    LAD_TRY(lad_check_types(items, &task->out.data));

    routing r = {.rows = items->ndim ? items->dim[0].n : items->count, .nbuckets = size};
    LAD_TRY(read_ranks(task, &r));
    if (task->call.sparse) LAD_TRY(keep_partners(task, &r));
    LAD_TRY(sort_rows(task, &r));
    return lad_exchange_blocks(task, &role, r.partners);
}
