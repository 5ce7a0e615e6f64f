/* The run-time constructors. */
#include "type/construct.h"

#include "base/text.h"

#include <stdlib.h>

enum { MOST_SUBARRAY_AXES = 32 };

lad_err lad_type_make(const char *name, const lad_piece *pieces, size_t n, const lad_interval *bounds,
                      const lad_type **out) {
    lad_node *node;
    LAD_TRY(lad_node_make(name, pieces, n, &node));
    if (++node->depth > LAD_MAX_DEPTH) {
        lad_node_release(node);
        return LAD_FAIL(LAD_ERR_LIMIT, "types nest at most %d deep", LAD_MAX_DEPTH);
    }
    if (bounds) node->bounds = *bounds;
    node->marked |= bounds != NULL;
    node->held = true;
    *out = node->type;
    return LAD_OK;
}

/// The checks that every constructor starts with. A failure leaves *out alone.
static lad_err begin(ptrdiff_t count, const lad_type *old, lad_node **node, const lad_type **out) {
    LAD_REQUIRE(out, LAD_ERR_ARG, "there is nowhere to put the new type");
    LAD_REQUIRE(count >= 0, LAD_ERR_ARG, "%s", lad_bad_count("count", count).text);
    return lad_node_of(old, node);
}

static lad_err to_bytes(ptrdiff_t n, ptrdiff_t unit, ptrdiff_t *bytes) {
    bool overflow = false;
    *bytes = lad_offset_mul(n, unit, &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "%td extents of %td bytes overflow", n, unit);
    return LAD_OK;
}

lad_err lad_type_contiguous(ptrdiff_t count, const lad_type *old, const lad_type **out) {
    lad_node *child;
    LAD_TRY(begin(count, old, &child, out));
    const lad_piece piece = lad_run_of(child, 0, (size_t)count);
    return lad_type_make("contiguous", &piece, 1, NULL, out);
}

static lad_err make_vector(bool in_bytes, ptrdiff_t count, ptrdiff_t length, ptrdiff_t stride, const lad_type *old,
                           const lad_type **out) {
    lad_node *child, *block;
    LAD_TRY(begin(count, old, &child, out));
    LAD_REQUIRE(length >= 0, LAD_ERR_ARG, "%s", lad_bad_count("block length", length).text);
    if (!in_bytes) LAD_TRY(to_bytes(stride, lad_extent(child), &stride));
    const lad_piece run = lad_run_of(child, 0, (size_t)length);
    LAD_TRY(lad_node_make("block", &run, 1, &block));
    const lad_piece blocks = {0, (size_t)count, stride, block};
    const lad_err err = lad_type_make(in_bytes ? "hvector" : "vector", &blocks, 1, NULL, out);
    lad_node_release(block);
    return err;
}

lad_err lad_type_vector(ptrdiff_t count, ptrdiff_t length, ptrdiff_t stride, const lad_type *old,
                        const lad_type **out) {
    return make_vector(false, count, length, stride, old, out);
}

lad_err lad_type_hvector(ptrdiff_t count, ptrdiff_t length, ptrdiff_t stride, const lad_type *old,
                         const lad_type **out) {
    return make_vector(true, count, length, stride, old, out);
}

/// The arguments of the three constructors that take lists.
typedef struct {
    const char *name;
    ptrdiff_t count;
    const size_t *lengths;
    const ptrdiff_t *displs;
    const lad_type *const *types; ///< one for each block; or NULL, and all are of `old`
    const lad_type *old;
    bool in_bytes;
} block_list;

static lad_err list_piece(const block_list *list, size_t i, lad_piece *piece) {
    lad_node *child;
    LAD_TRY(lad_node_of(list->types ? list->types[i] : list->old, &child));
    LAD_REQUIRE(list->lengths[i] <= LAD_MAX_SIZE, LAD_ERR_ARG, "block %zu has the negative length %td", i,
                (ptrdiff_t)list->lengths[i]);
    *piece = lad_run_of(child, 0, list->lengths[i]);
    return to_bytes(list->displs[i], list->in_bytes ? 1 : lad_extent(child), &piece->offset);
}

static lad_err make_list(const block_list *list, const lad_type **out) {
    lad_node *unused;
    LAD_TRY(begin(list->count, list->types ? &lad_builtin_byte : list->old, &unused, out));
    const size_t n = (size_t)list->count;
    LAD_REQUIRE(!n || (list->lengths && list->displs), LAD_ERR_ARG, "the lengths or the displacements are NULL");
    lad_piece *pieces = lad_allocate(n, sizeof *pieces);
    LAD_GOT(pieces);
    lad_err err = LAD_OK;
    for (size_t i = 0; i < n && !err; i++) err = list_piece(list, i, &pieces[i]);
    if (!err) err = lad_type_make(list->name, pieces, n, NULL, out);
    free(pieces);
    return err;
}

lad_err lad_type_indexed(ptrdiff_t count, const size_t *lengths, const ptrdiff_t *displs, const lad_type *old,
                         const lad_type **out) {
    return make_list(&(block_list){"indexed", count, lengths, displs, NULL, old, false}, out);
}

lad_err lad_type_hindexed(ptrdiff_t count, const size_t *lengths, const ptrdiff_t *displs, const lad_type *old,
                          const lad_type **out) {
    return make_list(&(block_list){"hindexed", count, lengths, displs, NULL, old, true}, out);
}

lad_err lad_type_struct(ptrdiff_t count, const size_t *lengths, const ptrdiff_t *displs, const lad_type *const *types,
                        const lad_type **out) {
    return make_list(&(block_list){"struct", count, lengths, displs, types, count ? NULL : &lad_builtin_byte, true},
                     out);
}

static lad_err make_subarray(lad_arena *arena, size_t ndim, const size_t *sizes, const size_t *subsizes,
                             const size_t *starts, lad_order order, lad_node *child, const lad_type **out) {
    lad_piece piece = lad_run_of(child, 0, 1);
    ptrdiff_t stride = lad_extent(child);
    for (size_t step = 0; step < ndim; step++) {
        const size_t k = order == LAD_ROW_MAJOR ? ndim - 1 - step : step;
        LAD_REQUIRE(sizes[k] <= LAD_MAX_SIZE && subsizes[k] <= sizes[k] && starts[k] <= sizes[k] - subsizes[k],
                    LAD_ERR_INDEX, "axis %zu has %td elements, but the subarray takes %td from %td", k,
                    (ptrdiff_t)sizes[k], (ptrdiff_t)subsizes[k], (ptrdiff_t)starts[k]);
        if (step) LAD_TRY(lad_node_temporary(arena, "block", &piece, 1, &child));
        piece = (lad_piece){0, subsizes[k], stride, child};
        LAD_TRY(to_bytes((ptrdiff_t)starts[k], stride, &piece.offset));
        LAD_TRY(to_bytes((ptrdiff_t)sizes[k], stride, &stride));
    }
    return lad_type_make("subarray", &piece, 1, &(lad_interval){0, stride}, out);
}

lad_err lad_type_subarray(ptrdiff_t ndim, const size_t *sizes, const size_t *subsizes, const size_t *starts,
                          lad_order order, const lad_type *old, const lad_type **out) {
    lad_node *child;
    LAD_TRY(begin(ndim, old, &child, out));
    LAD_REQUIRE(ndim >= 1 && ndim <= MOST_SUBARRAY_AXES, LAD_ERR_LIMIT, "a subarray has 1 to %d axes, not %td",
                MOST_SUBARRAY_AXES, ndim);
    LAD_REQUIRE(sizes && subsizes && starts, LAD_ERR_ARG, "the sizes, the subsizes or the starts are NULL");
    LAD_REQUIRE(order == LAD_ROW_MAJOR || order == LAD_COLUMN_MAJOR, LAD_ERR_ARG,
                "the order is %d, not LAD_ROW_MAJOR or LAD_COLUMN_MAJOR", (int)order);
    lad_arena arena;
    lad_arena_init(&arena);
    const lad_err err = make_subarray(&arena, (size_t)ndim, sizes, subsizes, starts, order, child, out);
    lad_arena_free(&arena);
    return err;
}

/// A type with the data, the name and the fields of `child`.
static lad_err make_copy(lad_node *child, const lad_interval *bounds, const lad_type **out) {
    const lad_piece piece = lad_run_of(child, 0, 1);
    const lad_type *type;
    LAD_TRY(lad_type_make("copy", &piece, 1, bounds, &type));
    lad_node *node = lad_made_node(type);
    if (!bounds) node->bounds = child->bounds;
    const lad_err err = lad_node_copy_label(node, child);
    if (err)
        lad_node_release(node);
    else
        *out = type;
    return err;
}

lad_err lad_type_resized(const lad_type *old, ptrdiff_t lb, ptrdiff_t extent, const lad_type **out) {
    lad_node *child;
    LAD_TRY(begin(0, old, &child, out));
    bool overflow = false;
    const lad_interval bounds = {lb, lad_offset_add(lb, extent, &overflow)};
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "an extent of %td from %td overflows", extent, lb);
    return make_copy(child, &bounds, out);
}

lad_err lad_type_dup(const lad_type *old, const lad_type **out) {
    lad_node *child;
    LAD_TRY(begin(0, old, &child, out));
    return make_copy(child, NULL, out);
}

lad_err lad_type_opaque(ptrdiff_t size, const lad_type **out) {
    lad_node *byte;
    LAD_TRY(begin(size, &lad_builtin_byte, &byte, out));
    const lad_piece piece = lad_run_of(byte, 0, (size_t)size);
    return lad_type_make("opaque", &piece, 1, NULL, out);
}

void lad_type_free(const lad_type **type) {
    if (!type || !*type) return;
    lad_node *node = (*type)->basic ? NULL : __atomic_load_n((*type)->node, __ATOMIC_ACQUIRE);
    *type = NULL;
    if (node && node->held) lad_node_release(node);
}
