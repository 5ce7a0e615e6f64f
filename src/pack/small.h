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
} lad_small_view;

typedef struct {
    size_t size;
    lad_node *element; ///< NULL for a join of different types
    lad_basic basic;   ///< of all the data, or LAD_MIXED
    char *dense;       ///< the memory if that is the packed form already, or NULL
    size_t n;          ///< views; none for neighbouring numbers
    lad_small_view view[LAD_SMALL_MEMBERS];
} lad_small;

/// Whether the buffer is b->count neighbouring numbers at b->data, and there are some.
static inline bool lad_is_flat(const lad_buf *b, bool write) {
    if (b->flags & ~(LAD_BUF_RAW_ | (write ? 0U : LAD_BUF_CONST_))) return false;
    const bool sound = __builtin_expect(b->hints & LAD_HINT_SOUND_, 1) ||
                       (b->data && b->type && LAD_IS_SOUND_(b->count, b->beyond) && !(b->hints & LAD_HINT_MISREAD_));
    return sound && b->type->basic;
}

/// For a buffer that is not flat. A vector as output is not accepted, since it would be resized.
bool lad_small_open_views(lad_small *s, const lad_buf *b, bool write);

/// For one that is. Returns `s`.
static inline lad_small *lad_small_numbers(lad_small *s, const lad_buf *b) {
    s->size = b->count * b->type->size;
    s->basic = (lad_basic)b->type->basic;
    s->element = &lad_leaves[s->basic];
    s->dense = b->data;
    s->n = 0;
    if (!s->dense) __builtin_unreachable();
    return s;
}

static inline bool lad_small_open(lad_small *s, const lad_buf *b, bool write) {
    return lad_is_flat(b, write) ? lad_small_numbers(s, b) != NULL : lad_small_open_views(s, b, write);
}

static inline void lad_small_copy_view(lad_small_view *to, const lad_small_view *from) {
    *to = *from;
    if (from->tile.parts == &from->run) to->tile.parts = &to->run;
}

static inline void lad_small_move_view(lad_small_view *view, char *packed, bool unpack) {
    view->tile.packed = packed;
    view->tile.unpack = unpack;
    view->loop(&view->tile);
}

/// For data that has views.
static inline void lad_small_move(lad_small *s, char *packed, bool unpack) {
    lad_small_move_view(s->view, packed, unpack);
    for (size_t i = 1; i < s->n; i++) {
        packed += s->view[i - 1].tile.rows * s->view[i - 1].tile.row_size;
        lad_small_move_view(&s->view[i], packed, unpack);
    }
}

/// Whether it surely neither reads nor writes this memory.
bool lad_small_avoids(const lad_small *s, const void *memory, size_t size);

bool lad_small_views_apart(const lad_small *in, const lad_small *out);

/// Whether the general path would surely let one call read `in` and write `out`, if it is done with `in` before it
/// unpacks `out`.
static inline bool lad_small_apart(const lad_small *in, const lad_small *out) {
    return in->dense && out->dense ? lad_are_apart(in->dense, in->size, out->dense, out->size)
                                   : lad_small_views_apart(in, out);
}

#endif
