#include "pack/dataloop.h"

#include <stdlib.h>

static void set_run(lad_dataloop *dataloop, ptrdiff_t offset, size_t size) {
    dataloop->offset = offset;
    dataloop->unit = size;
    dataloop->nparts = 0;
    dataloop->parts = NULL;
    dataloop->nested = false;
    dataloop->nloops = 0;
    dataloop->indexed = LAD_NO_AXIS;
}

static size_t packed_size(const lad_dataloop *dataloop) {
    size_t size = dataloop->unit;
    for (int k = 0; k < dataloop->nloops; k++) size *= dataloop->loop[k].n;
    return size;
}

/// Makes `dataloop` a body without loops, whose one part is `inner`.
static void set_nested(lad_dataloop *dataloop, const lad_dataloop *inner, lad_part *part) {
    *part = (lad_part){.size = packed_size(inner), .inner = inner};
    set_run(dataloop, 0, part->size);
    dataloop->nparts = 1;
    dataloop->parts = part;
    dataloop->nested = true;
}

/// Puts a loop around the dataloop, or widens the run or the loop that it continues.
static void add_loop(lad_dataloop *dataloop, size_t n, ptrdiff_t stride) {
    if (n == 1) return;
    if (!dataloop->nloops && !dataloop->nparts && stride == (ptrdiff_t)dataloop->unit) {
        dataloop->unit *= n;
        return;
    }
    if (dataloop->nloops && dataloop->indexed != dataloop->nloops - 1) {
        lad_dim *outer = &dataloop->loop[dataloop->nloops - 1];
        bool overflow = false;
        if (lad_offset_mul((ptrdiff_t)outer->n, outer->stride, &overflow) == stride && !overflow) {
            outer->n *= n;
            return;
        }
    }
    dataloop->loop[dataloop->nloops++] = (lad_dim){n, stride};
}

static void add_indexed_loop(lad_dataloop *dataloop, lad_ints index, ptrdiff_t stride) {
    dataloop->indexed = dataloop->nloops;
    dataloop->index = index;
    dataloop->loop[dataloop->nloops++] = (lad_dim){index.count, stride};
}

/// Adds a part after the n that are there, joining runs that touch, and returns the new number.
static size_t append_part(lad_part *parts, size_t n, ptrdiff_t offset, size_t size, const lad_dataloop *inner) {
    const lad_part last = n ? parts[n - 1] : (lad_part){0};
    if (n && !inner && !last.inner && last.offset + (ptrdiff_t)last.size == offset) {
        parts[n - 1].size += size;
        return n;
    }
    parts[n] = (lad_part){offset, last.start + last.size, size, inner};
    return n + 1;
}

static size_t unroll(const lad_dataloop *dataloop, int nloops, ptrdiff_t at, lad_part *parts, size_t n) {
    if (!nloops && !dataloop->nparts) return append_part(parts, n, at, dataloop->unit, NULL);
    const size_t iterations = nloops ? dataloop->loop[nloops - 1].n : dataloop->nparts;
    for (size_t i = 0; i < iterations; i++) {
        if (nloops)
            n = unroll(dataloop, nloops - 1, at + lad_iteration_offset(dataloop, nloops - 1, i), parts, n);
        else
            n = append_part(parts, n, at + dataloop->parts[i].offset, dataloop->parts[i].size, NULL);
    }
    return n;
}

size_t lad_dataloop_unroll(const lad_dataloop *dataloop, int nloops, lad_part *parts) {
    size_t runs = dataloop->nparts ? dataloop->nparts : 1;
    for (int k = 0; k < nloops; k++) runs *= dataloop->loop[k].n;
    return dataloop->nested || runs > LAD_FEW_PARTS ? 0 : unroll(dataloop, nloops, 0, parts, 0);
}

static lad_err derive(lad_node *node);

/// The dataloop of a node that is dense or has been derived.
static void dataloop_of_node(lad_node *node, lad_dataloop *dataloop) {
    if (node->dense)
        set_run(dataloop, node->span.low, node->size);
    else
        *dataloop = ((const lad_cached_dataloop *)(void *)lad_node_cached(node, LAD_CACHED_DATALOOP))->dataloop;
}

/// Moves the whole dataloop into its own body, which frees all its loops.
static lad_err push_down(lad_dataloop *dataloop, lad_arena *arena) {
    lad_dataloop *inner = lad_arena_alloc(arena, 1, sizeof *inner);
    lad_part *part = lad_arena_alloc(arena, 1, sizeof *part);
    LAD_GOT(inner && part);
    *inner = *dataloop;
    set_nested(dataloop, inner, part);
    return LAD_OK;
}

static lad_err dataloop_of_piece(const lad_piece *piece, lad_dataloop *dataloop, lad_arena *arena) {
    LAD_TRY(derive(piece->child));
    dataloop_of_node(piece->child, dataloop);
    if (dataloop->nloops == LAD_TYPE_LOOPS && piece->count > 1) LAD_TRY(push_down(dataloop, arena));
    add_loop(dataloop, piece->count, piece->stride);
    dataloop->offset += piece->offset;
    return LAD_OK;
}

/// Whether the pieces differ only in their offsets.
static bool pieces_alike(const lad_node *node) {
    const lad_piece *first = node->pieces;
    for (const lad_piece *piece = first + 1; piece < first + node->npieces; piece++)
        if (piece->child != first->child || piece->count != first->count || piece->stride != first->stride)
            return false;
    return true;
}

/// Like pieces become a loop: a plain one if they are evenly spaced, else one over a list of their offsets.
static lad_err dataloop_of_repeats(const lad_node *node, lad_dataloop *dataloop, lad_arena *arena) {
    const lad_piece *pieces = node->pieces;
    const size_t n = node->npieces;
    LAD_TRY(dataloop_of_piece(pieces, dataloop, arena));
    if (n == 1) return LAD_OK;
    const ptrdiff_t step = pieces[1].offset - pieces[0].offset;
    bool even = true;
    for (size_t i = 2; i < n; i++) even &= pieces[i].offset - pieces[i - 1].offset == step;
    if (dataloop->nloops == LAD_TYPE_LOOPS || (!even && dataloop->indexed != LAD_NO_AXIS))
        LAD_TRY(push_down(dataloop, arena));
    if (even) {
        add_loop(dataloop, n, step);
        return LAD_OK;
    }
    int64_t *offsets = lad_arena_alloc(arena, n, sizeof *offsets);
    LAD_GOT(offsets);
    for (size_t i = 0; i < n; i++) offsets[i] = pieces[i].offset - pieces[0].offset;
    add_indexed_loop(dataloop, (lad_ints){.data = offsets, .count = n, .stride = sizeof *offsets, .basic = LAD_LLONG},
                     1);
    return LAD_OK;
}

static lad_err add_piece(const lad_piece *piece, lad_any_vec *list, lad_arena *arena) {
    lad_dataloop dataloop;
    lad_part few[LAD_FEW_PARTS];
    LAD_TRY(dataloop_of_piece(piece, &dataloop, arena));
    size_t n = lad_dataloop_unroll(&dataloop, dataloop.nloops, few);
    if (!n) {
        LAD_TRY(push_down(&dataloop, arena));
        few[n++] = *dataloop.parts;
    }
    LAD_TRY(lad_vec_grow(list, list->len + n, sizeof *few));
    for (size_t i = 0; i < n; i++)
        list->len = append_part((lad_part *)(void *)list->data, list->len, dataloop.offset + few[i].offset, few[i].size,
                                few[i].inner);
    return LAD_OK;
}

static lad_err dataloop_of_list(const lad_node *node, lad_dataloop *dataloop, lad_arena *arena) {
    lad_any_vec list = {0};
    lad_err err = LAD_OK;
    for (size_t i = 0; i < node->npieces && !err; i++) err = add_piece(&node->pieces[i], &list, arena);
    LAD_TRY(lad_arena_defer(arena, free, list.data));
    LAD_TRY(err);
    set_run(dataloop, 0, node->size);
    dataloop->nparts = list.len;
    dataloop->parts = (const lad_part *)(void *)list.data;
    for (size_t i = 0; i < dataloop->nparts; i++) dataloop->nested |= dataloop->parts[i].inner != NULL;
    return LAD_OK;
}

static void destroy_dataloop(lad_cache_entry *cached) {
    lad_arena_free(&((lad_cached_dataloop *)(void *)cached)->arena);
    free(cached);
}

static lad_err derive(lad_node *node) {
    if (node->dense || lad_node_cached(node, LAD_CACHED_DATALOOP)) return LAD_OK;
    lad_cached_dataloop *made = lad_allocate(1, sizeof *made);
    LAD_GOT(made);
    made->cached.destroy = destroy_dataloop;
    const lad_err err =
        (pieces_alike(node) ? dataloop_of_repeats : dataloop_of_list)(node, &made->dataloop, &made->arena);
    if (err) {
        destroy_dataloop(&made->cached);
        return err;
    }
    lad_body *body = &made->body;
    body->nparts = lad_dataloop_unroll(&made->dataloop, made->dataloop.nloops, body->parts);
    for (size_t i = 0; i < body->nparts; i++) body->parts[i].offset += made->dataloop.offset;
    lad_list_moves(body->parts, body->nparts, &body->moves);
    lad_node_cache(node, LAD_CACHED_DATALOOP, &made->cached);
    return LAD_OK;
}

lad_err lad_dataloop_prepare(const lad_data *data) {
    if (!data->is_list) return derive(data->element);
    for (size_t i = 0; i < data->nmembers; i++) LAD_TRY(lad_dataloop_prepare(&data->members[i]));
    return LAD_OK;
}

void lad_dataloop_of(const lad_data *data, lad_dataloop *dataloop, lad_part *spare) {
    dataloop_of_node(data->element, dataloop);
    if (data->picked != LAD_NO_AXIS && dataloop->indexed != LAD_NO_AXIS) // a dataloop has room for one index list
        set_nested(
            dataloop,
            &((const lad_cached_dataloop *)(void *)lad_node_cached(data->element, LAD_CACHED_DATALOOP))->dataloop,
            spare);
    for (int k = data->ndim; k-- > 0;) {
        if (k == data->picked)
            add_indexed_loop(dataloop, data->pick, data->dim[k].stride);
        else
            add_loop(dataloop, data->dim[k].n, data->dim[k].stride);
    }
}
