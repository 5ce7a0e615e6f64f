#include "object/owned.h"

typedef struct lad_segment {
    struct lad_segment *next;
    size_t n;
    char *blocks[];
} segment;

lad_err lad_add_segment(lad_owned *list) {
    const size_t n = list->last ? 2 * list->last->n : 16;
    segment *added = lad_arena_alloc(&list->arena, 1, sizeof *added + n * sizeof *added->blocks);
    LAD_GOT(added);
    *added = (segment){NULL, n};
    *(list->last ? &list->last->next : &list->first) = added;
    list->last = added;
    list->next = added->blocks;
    list->end = added->blocks + n;
    return LAD_OK;
}

bool lad_take_exception(lad_map *except, const char *block) {
    uintptr_t *times = lad_map_find(except, (uintptr_t)block);
    if (times && *times == 1)
        lad_map_remove(except, (uintptr_t)block);
    else if (times)
        --*times;
    return times != NULL;
}

void lad_free_owned(const lad_owned *list, lad_map *except) {
    for (segment *s = list->first; s; s = s->next)
        for (char **block = s->blocks, **end = s->next ? block + s->n : list->next; block < end; block++)
            lad_free_block(*block, except);
}
