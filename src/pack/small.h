/* From a lad_buf straight to a kernel, for the everyday buffer: any number of neighbouring numbers, or up to
 * LAD_SMALL_SIZE bytes of a C type in at most two loops, or a join of a few such.
 * It only accepts. Whatever it is unsure of, and so every fault, is left to lad_engine_open. */
#ifndef LAD_PACK_SMALL_H
#define LAD_PACK_SMALL_H

#include "pack/kernel.h"

enum { LAD_SMALL_SIZE = 4096, LAD_SMALL_MEMBERS = 8 };

typedef struct {
    lad_tile tile; ///< but for `packed` and `unpack`
    lad_tile_loop *loop;
    lad_part run; ///< the body, if it is one run
    size_t bound; ///< the rows that a pick chooses from
    lad_node *element;
    lad_interval reach; ///< the addresses that it lies within
} lad_small_view;

typedef struct {
    size_t size;
    lad_node *element; ///< NULL for a join of different types
    lad_basic basic;   ///< of all the data, or LAD_MIXED
    char *dense;       ///< the memory if that is the packed form already, or NULL
    lad_interval reach;
    size_t n; ///< views; none for neighbouring numbers
    lad_small_view view[LAD_SMALL_MEMBERS];
} lad_small;

static inline bool lad_has_dense_flags(const lad_buf *b, bool write) {
    return !(b->flags & ~(LAD_BUF_RAW_ | (write ? 0U : LAD_BUF_CONST_)));
}

/// Whether the buffer is b->count neighbouring numbers at b->data, and there are some.
static inline bool lad_is_flat(const lad_buf *b, bool write) {
    if (!lad_has_dense_flags(b, write)) return false;
    const bool sound = __builtin_expect(b->hints & LAD_HINT_SOUND_, 1) ||
                       (b->data && b->type && LAD_IS_SOUND_(b->count, b->beyond) && !(b->hints & LAD_HINT_MISREAD_));
    return sound && b->type->basic;
}

/// The same by the macros' word alone, for the flat paths. The type may be a struct, which their tables refuse.
LAD_ALWAYS_INLINE bool lad_is_hinted_flat(const lad_buf *b, bool write) {
    return lad_has_dense_flags(b, write) && b->hints & LAD_HINT_SOUND_;
}

enum { LAD_SIMPLE_VIEW = LAD_BUF_CONST_ | LAD_BUF_STRIDED_ | LAD_BUF_PICK_ | LAD_BUF_FIELDS_ | LAD_BUF_ON_ };

/// Whether it can be compared with later buffers. A vector can move, and another type can take a freed one's place.
bool lad_may_remember(const lad_buf *b);

LAD_ALWAYS_INLINE bool lad_same_ints(const lad_ints *a, const lad_ints *b) {
    return a->data == b->data && a->count == b->count && a->stride == b->stride && a->basic == b->basic &&
           a->vec == b->vec && a->on_device == b->on_device;
}

/// Whether `b` would open as `a` has, but for its address.
LAD_ALWAYS_INLINE bool lad_alike_but_for_address(const lad_buf *a, const lad_buf *b) {
    const uint32_t flags = b->flags;
    if (a->flags != flags || flags & ~(uint32_t)LAD_SIMPLE_VIEW || a->type != b->type || a->ndim != b->ndim ||
        b->hints & LAD_HINT_MISREAD_ || (flags & LAD_BUF_FIELDS_ && a->fields != b->fields) ||
        (flags & LAD_BUF_PICK_ && (a->pick_axis != b->pick_axis || !lad_same_ints(&a->pick, &b->pick))))
        return false;
    if (!(flags & LAD_BUF_STRIDED_)) return a->count == b->count && !lad_exceeds_allocation(b, b->count);
    for (int k = 0; k < b->ndim; k++)
        if (a->shape[k] != b->shape[k] || a->strides[k] != b->strides[k]) return false;
    return true;
}

/// Whether the indices and the field names that these buffers point to still suit what was opened from them.
bool lad_small_is_current(const lad_small *s, const lad_buf *buffers);

/// For a buffer that is not flat. A vector as output is not accepted, since it would be resized.
bool lad_small_open_views(lad_small *s, const lad_buf *b, bool write);

/// For one that is. Returns `s`.
static inline lad_small *lad_small_numbers(lad_small *s, const lad_buf *b) {
    s->size = b->count * b->type->size;
    s->basic = (lad_basic)b->type->basic;
    s->element = &lad_leaves[s->basic];
    s->dense = b->data;
    s->reach = lad_span_at(s->dense, s->size);
    s->n = 0;
    if (!s->dense) __builtin_unreachable();
    return s;
}

static inline void lad_small_copy_view(lad_small_view *to, const lad_small_view *from) {
    *to = *from;
    if (from->tile.parts == &from->run) to->tile.parts = &to->run;
}

LAD_ALWAYS_INLINE void lad_small_move_view(lad_small_view *view, char *packed, bool unpack) {
    view->tile.packed = packed;
    view->tile.unpack = unpack;
    view->loop(&view->tile);
}

/// For data that has views.
LAD_ALWAYS_INLINE void lad_small_move(lad_small *s, char *packed, bool unpack) {
    lad_small_move_view(s->view, packed, unpack);
    for (size_t i = 1; i < s->n; i++) {
        packed += s->view[i - 1].tile.rows * s->view[i - 1].tile.row_size;
        lad_small_move_view(&s->view[i], packed, unpack);
    }
}

/// Whether it surely neither reads nor writes this memory.
bool lad_small_avoids(const lad_small *s, const void *memory, size_t size);

/// For buffers whose reaches meet.
bool lad_small_views_apart(const lad_small *in, const lad_small *out);

/// Whether the general path would surely let one call read `in` and write `out`, if it is done with `in` before it
/// unpacks `out`.
static inline bool lad_small_apart(const lad_small *in, const lad_small *out) {
    return !lad_intervals_meet(in->reach, out->reach) || (!(in->dense && out->dense) && lad_small_views_apart(in, out));
}

#endif
