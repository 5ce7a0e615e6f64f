#include "p2p/view_cache.h"

lad_cached_view lad_view_cache[2][1 << LAD_VIEW_CACHE_BITS];

static lad_small *open_into(lad_small *s, const lad_buf *b, bool write) {
    return lad_small_open_views(s, b, write) ? s : NULL;
}

lad_small *lad_open_uncached(const lad_buf *b, bool write, lad_small *room) {
    const bool is_join = b->flags == LAD_BUF_JOIN_;
    const lad_buf *buffers = is_join ? b->data : b;
    const size_t n = is_join ? b->shape[0] : 1;
    if (lad_library.threaded || n - 1 >= LAD_SMALL_MEMBERS) return open_into(room, b, write);
    lad_cached_view *entry = lad_cache_entry_for(buffers, write);
    if (is_join && lad_cache_holds(entry, buffers, n)) return &entry->opened;

    for (size_t i = 0; i < n; i++)
        if (!lad_may_remember(&buffers[i])) return open_into(room, b, write);
    entry->n = 0;
    if (!open_into(&entry->opened, b, write)) return NULL;
    entry->plain = true;
    for (; entry->n < n; entry->n++, buffers++) {
        entry->buffers[entry->n] = *buffers;
        entry->plain &= buffers->type->basic && !(buffers->flags & (LAD_BUF_PICK_ | LAD_BUF_FIELDS_));
    }
    return &entry->opened;
}
