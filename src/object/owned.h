/* A list of blocks from malloc that may have to be freed. It grows in segments from the pool, so it is never copied. */
#ifndef LAD_OBJECT_OWNED_H
#define LAD_OBJECT_OWNED_H

#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>

/// Valid when zeroed, and must not move once used.
typedef struct {
    char **next, **end;
    struct lad_segment *first, *last;
    lad_arena arena;
} lad_owned;

lad_err lad_add_segment(lad_owned *list);

/// Before a block is allocated, so that lad_own cannot fail.
static inline lad_err lad_make_room_to_own(lad_owned *list) {
    return list->next != list->end ? LAD_OK : lad_add_segment(list);
}

/// The block may be NULL.
static inline void lad_own(lad_owned *list, char *block) { *list->next++ = block; }

/// Whether the address is in `except`, where its value is then lowered by one.
bool lad_take_exception(lad_map *except, const char *block);

/// An address in `except` is passed over as many times as its value.
static inline void lad_free_block(char *block, lad_map *except) {
    if (!except->len || !lad_take_exception(except, block)) free(block);
}

/// That for each of the blocks.
void lad_free_owned(const lad_owned *list, lad_map *except);

/// Frees only the list.
static inline void lad_disown(lad_owned *list) { lad_arena_free(&list->arena); }

#endif
