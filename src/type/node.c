#include "type/node.h"

#include <stdlib.h>

/// What the pieces seen so far add up to.
typedef struct {
    bool overflow, has_data, has_bounds;
} tally;

static lad_interval piece_interval(lad_interval one, const lad_piece *piece, bool *overflow) {
    return lad_interval_shift(lad_interval_repeat(one, piece->count, piece->stride, overflow), piece->offset, overflow);
}

/// As in MPI, bounds that were set by hand win over all others, and a type without data has no others.
static void add_bounds(lad_node *node, const lad_piece *piece, tally *sum) {
    const lad_node *child = piece->child;
    if (child->align > node->align) node->align = child->align;
    if (!child->marked && (node->marked || !child->size)) return;
    const lad_interval bounds = piece_interval(child->bounds, piece, &sum->overflow);
    const bool first = !sum->has_bounds || child->marked != node->marked;
    node->bounds = first ? bounds : lad_interval_hull(node->bounds, bounds);
    node->marked = child->marked;
    sum->has_bounds = true;
}

static void add_data(lad_node *node, const lad_piece *piece, tally *sum) {
    const lad_node *child = piece->child;
    bool *overflow = &sum->overflow;
    const lad_interval span = piece_interval(child->span, piece, overflow);
    const size_t size = lad_size_mul(piece->count, child->size, overflow);
    const bool first = !sum->has_data;

    node->dense &= child->dense && (piece->count == 1 || piece->stride == (ptrdiff_t)child->size) &&
                   (first || span.low == node->span.high);
    node->overlaps |= child->overlaps || size > (size_t)lad_offset_sub(span.high, span.low, overflow);
    node->basic = first || node->basic == child->basic ? child->basic : LAD_MIXED;
    node->basics |= child->basics;
    node->span = first ? span : lad_interval_hull(node->span, span);
    node->size = lad_size_add(node->size, size, overflow);
    node->portable_size += piece->count * child->portable_size;
    node->elements += piece->count * child->elements;
    lad_digest_append(&node->digest, &child->digest, piece->offset, piece->count, piece->stride);
    sum->has_data = true;

    lad_node_retain(piece->child);
    node->pieces[node->npieces++] = *piece;
}

static lad_err add_pieces(lad_node *node, const lad_piece *pieces, size_t n) {
    tally sum = {0};
    for (size_t i = 0; i < n && !sum.overflow; i++) {
        if (pieces[i].child->depth > node->depth) node->depth = pieces[i].child->depth;
        node->indirect |= pieces[i].child->indirect;
        if (pieces[i].count == 0) continue;
        add_bounds(node, &pieces[i], &sum);
        if (pieces[i].child->size) add_data(node, &pieces[i], &sum);
    }
    node->overlaps |= node->size > (size_t)lad_offset_sub(node->span.high, node->span.low, &sum.overflow);

    const size_t extent = (size_t)lad_offset_sub(node->bounds.high, node->bounds.low, &sum.overflow);
    if (!node->marked && extent % node->align) {
        const ptrdiff_t padding = (ptrdiff_t)(node->align - extent % node->align);
        node->bounds.high = lad_offset_add(node->bounds.high, padding, &sum.overflow);
        lad_offset_sub(node->bounds.high, node->bounds.low, &sum.overflow);
    }
    LAD_REQUIRE(!sum.overflow, LAD_ERR_OVERFLOW, "the size or the bounds of this %s type overflow", node->name);
    return LAD_OK;
}

lad_err lad_node_make(const char *name, const lad_piece *pieces, size_t n, lad_node **out) {
    lad_node *node = lad_allocate(1, sizeof *node + n * sizeof *pieces);
    LAD_GOT(node);
    *node = (lad_node){.type = &node->own_type,
                       .name = name,
                       .refs = 1,
                       .align = 1,
                       .dense = true,
                       .digest = LAD_EMPTY_DIGEST,
                       .pieces = (lad_piece *)(node + 1),
                       .own_type = {.name = name, .node = &node->self},
                       .self = node};
    const lad_err err = add_pieces(node, pieces, n);
    if (err)
        lad_node_release(node);
    else
        *out = node;
    return err;
}

static void release_erased(void *node) { lad_node_release(node); }

lad_err lad_node_release_with(lad_arena *arena, lad_node *node) { return lad_arena_defer(arena, release_erased, node); }

lad_err lad_node_temporary(lad_arena *arena, const char *name, const lad_piece *pieces, size_t n, lad_node **out) {
    LAD_TRY(lad_node_make(name, pieces, n, out));
    return lad_node_release_with(arena, *out);
}

void lad_attribute_destroy(lad_attribute *entry) {
    if (entry && entry->key->destroy) entry->key->destroy(entry->value);
    free(entry);
}

static bool is_counted(lad_node *node) { return atomic_load_explicit(&node->refs, memory_order_relaxed) != 0; }

lad_node *lad_node_retain(lad_node *node) {
    if (is_counted(node)) atomic_fetch_add_explicit(&node->refs, 1, memory_order_relaxed);
    return node;
}

void lad_node_release(lad_node *node) {
    if (!node || !is_counted(node) || atomic_fetch_sub_explicit(&node->refs, 1, memory_order_acq_rel) != 1) return;
    for (lad_attribute *entry = node->attributes, *next; entry; entry = next) {
        next = entry->next;
        lad_attribute_destroy(entry);
    }
    for (int kind = LAD_CACHED_KINDS; kind-- > 0;) {
        for (lad_cache_entry *cached = lad_node_cached(node, (lad_cache_kind)kind), *next; cached; cached = next) {
            next = cached->next;
            cached->destroy(cached);
        }
    }
    for (size_t i = 0; i < node->npieces; i++) lad_node_release(node->pieces[i].child);
    free(node->fields);
    free(node->own_name);
    free(node);
}

void lad_node_cache(lad_node *node, lad_cache_kind kind, lad_cache_entry *cached) {
    cached->next = lad_node_cached(node, kind);
    while (!atomic_compare_exchange_weak(&node->cache[kind], &cached->next, cached)) {
    }
}
