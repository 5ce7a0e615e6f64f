#include "view/blocks.h"

#include "base/settings.h"
#include "base/warning.h"

#include <stdlib.h>

lad_err lad_blocks_line_up(lad_blocks *blocks) {
    bool overflow = false;
    size_t total = 0;
    for (size_t i = 0; i < blocks->n; i++) {
        blocks->offset[i] = total;
        total = lad_size_add(total, blocks->size[i], &overflow);
    }
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the sum of the counts overflows");
    blocks->total = blocks->end = total;
    return LAD_OK;
}

lad_err lad_blocks_split(lad_blocks *blocks, const lad_data *data) {
    const size_t n = blocks->n, each = n ? data->count / n : 0, extra = data->count - each * n;
    LAD_REQUIRE(n || !data->size, LAD_ERR_SIZE, "%s holds %s, but there is nobody to send them to", LAD_NAME(data),
                lad_amount(data, data->size).text);
    blocks->total = blocks->end = data->size;
    for (size_t i = 0, at = 0; i < n; at += blocks->size[i++]) {
        blocks->size[i] = (each + (i < extra)) * data->item;
        blocks->offset[i] = at;
    }
    return LAD_OK;
}

/// Reads counts or displacements of `item` bytes each, as bytes.
static lad_err read_list(lad_ints list, const char *what, size_t n, const lad_data *data, size_t item, size_t *bytes) {
    lad_ints_settle(&list);
    LAD_REQUIRE(list.count == n, LAD_ERR_SIZE, "%s has %zu %ss, but the call needs %zu", LAD_NAME(data), list.count,
                what, n);
    for (size_t i = 0; i < n; i++) {
        ptrdiff_t value;
        bool overflow = !lad_ints_get(&list, i, &value);
        LAD_REQUIRE(overflow || value >= 0, LAD_ERR_ARG, "%s: %s number %zu is %td", LAD_NAME(data), what, i, value);
        bytes[i] = lad_size_mul((size_t)value, item, &overflow);
        LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "%s: %s number %zu overflows", LAD_NAME(data), what, i);
    }
    return LAD_OK;
}

static lad_err read_counts(lad_blocks *blocks, const lad_buf *b, const lad_data *data, size_t item) {
    LAD_TRY(read_list(b->counts, "count", blocks->n, data, item, blocks->size));
    return lad_blocks_line_up(blocks);
}

static lad_err read_buckets(lad_blocks *blocks, const lad_data *data) {
    LAD_REQUIRE(data->nmembers == blocks->n, LAD_ERR_SIZE, "%s has %zu buckets, but the call needs %zu", LAD_NAME(data),
                data->nmembers, blocks->n);
    for (size_t i = 0; i < blocks->n; i++) blocks->size[i] = data->members[i].size;
    return lad_blocks_line_up(blocks);
}

/// lad_pick and lad_shuffle count rows, and lad_parts counts elements.
static void warn_of_rows(const lad_blocks *blocks, const lad_data *data) {
    const size_t rows = data->ndim > 1 ? data->dim[0].n : 0;
    if (rows && rows < data->count && blocks->total == rows * data->item)
        lad_warn(data->arg.site, NULL, -1,
                 "the counts of %s add up to its %zu rows, but they count elements, of which a row has %zu",
                 LAD_NAME(data), rows, data->count / rows);
}

/// MPI_Alltoallw is given a count of 1 for each rank's datatype.
static void warn_of_members(const lad_blocks *blocks, const lad_data *data) {
    if (lad_is_join(data) && data->nmembers == blocks->n && blocks->total == blocks->n * data->item &&
        blocks->total < data->size)
        lad_warn(data->arg.site, NULL, -1,
                 "the counts of %s add up to its %zu members, but they count elements, of which it has %zu",
                 LAD_NAME(data), data->nmembers, data->count);
}

lad_err lad_blocks_read(lad_blocks *blocks, const lad_buf *b, const lad_data *data) {
    if (b->flags & LAD_BUF_BUCKETS_) return read_buckets(blocks, data);
    size_t item = data->item;
    LAD_TRY(read_counts(blocks, b, data, item));
    // Members that differ count in their smallest unit, and such counts must still hold where they happen to be alike.
    if (lad_is_join(data) && data->element && data->size && blocks->total > data->size) {
        const size_t unit = lad_smallest_unit(data->element)->size;
        if (blocks->total / item * unit == data->size) LAD_TRY(read_counts(blocks, b, data, item = unit));
    }
    if (lad_settings.check) {
        warn_of_rows(blocks, data);
        warn_of_members(blocks, data);
    }
    if (!(b->flags & LAD_BUF_DISPLS_)) return LAD_OK;

    LAD_TRY(read_list(b->displs, "displacement", blocks->n, data, item, blocks->offset));
    bool overflow = false;
    blocks->end = 0;
    for (size_t i = 0; i < blocks->n; i++)
        blocks->end = lad_max_size(blocks->end, lad_size_add(blocks->offset[i], blocks->size[i], &overflow));
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "%s: a displacement plus its count overflows", LAD_NAME(data));
    return LAD_OK;
}

lad_err lad_blocks_check_inside(const lad_blocks *blocks, const lad_data *data) {
    LAD_REQUIRE(blocks->end <= data->size, LAD_ERR_SIZE, "%s holds %s, but its parts need %s%s", LAD_NAME(data),
                lad_amount(data, data->size).text, lad_amount(data, blocks->end).text,
                data->is_list && !data->element
                    ? "; a join of different types is one element, so send each member by itself"
                    : "");
    return LAD_OK;
}

typedef struct {
    size_t offset, index;
} placed;

static int by_offset(const void *a, const void *b) {
    const placed *x = a, *y = b;
    return (x->offset > y->offset) - (x->offset < y->offset);
}

lad_err lad_blocks_check_disjoint(const lad_blocks *blocks, const lad_data *data, lad_arena *arena) {
    bool ascending = true;
    for (size_t i = 1; i < blocks->n; i++)
        ascending &= blocks->offset[i - 1] + blocks->size[i - 1] <= blocks->offset[i];
    if (ascending) return LAD_OK;

    placed *order = lad_arena_alloc(arena, blocks->n, sizeof *order);
    LAD_GOT(order);
    size_t n = 0;
    for (size_t i = 0; i < blocks->n; i++)
        if (blocks->size[i]) order[n++] = (placed){blocks->offset[i], i};
    qsort(order, n, sizeof *order, by_offset);
    for (size_t i = 1; i < n; i++)
        LAD_REQUIRE(order[i - 1].offset + blocks->size[order[i - 1].index] <= order[i].offset, LAD_ERR_OVERLAP,
                    "parts %zu and %zu of the output %s overlap", order[i - 1].index, order[i].index, LAD_NAME(data));
    return LAD_OK;
}
