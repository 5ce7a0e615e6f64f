/* The small views that were opened lately. A program sends the same few in every step, and comparing one with its
 * like is quicker than opening it, since the kernel need not wait for the answer.
 * It has no lock, so it stays empty where threads may call MPI at once. */
#ifndef LAD_P2P_VIEW_CACHE_H
#define LAD_P2P_VIEW_CACHE_H

#include "bridge/library.h"
#include "pack/small.h"

typedef struct {
    size_t n;   ///< buffers: one, a join's members, or none in an empty entry
    bool plain; ///< it depends on nothing that the buffers point to
    lad_buf buffers[LAD_SMALL_MEMBERS];
    lad_small opened;
} lad_cached_view;

enum { LAD_VIEW_CACHE_BITS = 6 };

/// One for reading and one for writing, so that the two sides of a call never displace each other.
extern lad_cached_view lad_view_cache[2][1 << LAD_VIEW_CACHE_BITS] __attribute__((visibility("hidden")));

/// The faces of a grid start at one corner, so their strides count too.
LAD_ALWAYS_INLINE lad_cached_view *lad_cache_entry_for(const lad_buf *first, bool write) {
    uint64_t key = (uintptr_t)first->data;
    if (first->flags & LAD_BUF_STRIDED_ && first->ndim)
        key += (uint64_t)first->strides[0] + 2 * (uint64_t)first->strides[first->ndim - 1];
    return &lad_view_cache[write][key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - LAD_VIEW_CACHE_BITS)];
}

LAD_ALWAYS_INLINE bool lad_cache_holds(const lad_cached_view *entry, const lad_buf *buffers, size_t n) {
    if (entry->n != n) return false;
    for (size_t i = 0; i < n; i++)
        if (entry->buffers[i].data != buffers[i].data || !lad_alike_but_for_address(&entry->buffers[i], &buffers[i]))
            return false;
    return entry->plain || lad_small_is_current(&entry->opened, buffers);
}

lad_small *lad_open_uncached(const lad_buf *b, bool write, lad_small *room);

/// As lad_small_open_views. The result is NULL, in `room`, or in the cache until the next call in that direction.
LAD_ALWAYS_INLINE lad_small *lad_open_cached(const lad_buf *b, bool write, lad_small *room) {
    lad_cached_view *entry = lad_cache_entry_for(b, write);
    return lad_cache_holds(entry, b, 1) ? &entry->opened : lad_open_uncached(b, write, room);
}

#endif
