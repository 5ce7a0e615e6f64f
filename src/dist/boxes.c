#include "dist/boxes.h"

#include <stdlib.h>
#include <string.h>

enum { ALL_AXES = -1 };

static lad_box with_ghosts(const lad_partition *p, lad_box block, int axis) {
    for (int k = 0; k < p->ndim; k++) {
        if (axis != ALL_AXES && axis != k) continue;
        block.start[k] -= p->width[k];
        block.count[k] += 2 * p->width[k];
    }
    return block;
}

/// The ghosts of `block` that lie in `owned`. That is outside the block, so it reaches at most one face.
static bool ghosts_in(const lad_partition *p, const lad_box *block, const lad_box *owned, bool corners,
                      lad_box *cells) {
    for (int axis = corners ? ALL_AXES : 0; axis < (corners ? 0 : p->ndim); axis++) {
        const lad_box ghosted = with_ghosts(p, *block, axis);
        if (lad_intersect(p->ndim, &ghosted, owned, cells)) return true;
    }
    return false;
}

/// `array` is where the local array lies in the global one.
static void add_route(lad_route_list *list, int peer, int ndim, const lad_box *cells, const lad_box *array) {
    lad_route *added = &list->at[list->n++];
    *added = (lad_route){.peer = peer};
    for (int k = 0; k < ndim; k++) {
        added->box.start[k] = cells->start[k] - array->start[k];
        added->box.count[k] = cells->count[k];
    }
}

static lad_err make_list(lad_route_list *list, size_t most, lad_arena *arena) {
    *list = (lad_route_list){lad_arena_alloc(arena, most, sizeof *list->at), 0};
    return list->at ? LAD_OK : LAD_ERR_NO_MEMORY;
}

static lad_err find_images(const lad_partition *p, const lad_box *window, bool wrap, lad_arena *arena,
                           const lad_image **images, size_t *n) {
    lad_any_vec found = {0};
    const lad_err err = lad_find_images(p, window, wrap, &found);
    *images = (const lad_image *)(void *)found.data;
    *n = found.len;
    LAD_TRY(lad_arena_defer(arena, free, found.data));
    return err;
}

static bool is_itself(const lad_partition *p, const lad_image *image, int rank, const lad_box *block) {
    return image->rank == rank && memcmp(image->box.start, block->start, (size_t)p->ndim * sizeof *block->start) == 0;
}

/// A neighbour sees this rank's images in the opposite order, so the sends go through them backwards.
lad_err lad_ghost_boxes(const lad_partition *p, int rank, bool corners, lad_arena *arena, lad_routes *routes) {
    const lad_box block = lad_block_of(p, rank), array = with_ghosts(p, block, ALL_AXES);
    const lad_image *images;
    size_t n;
    LAD_TRY(find_images(p, &array, true, arena, &images, &n));
    LAD_TRY(make_list(&routes->sends, n, arena));
    LAD_TRY(make_list(&routes->receives, n, arena));
    for (size_t i = 0; i < n; i++) {
        const lad_image *source = &images[i], *target = &images[n - 1 - i];
        lad_box cells;
        if (!is_itself(p, source, rank, &block) && ghosts_in(p, &block, &source->box, corners, &cells))
            add_route(&routes->receives, source->rank, p->ndim, &cells, &array);
        if (!is_itself(p, target, rank, &block) && ghosts_in(p, &target->box, &block, corners, &cells))
            add_route(&routes->sends, target->rank, p->ndim, &cells, &array);
    }
    return LAD_OK;
}

/// Cuts a block along the blocks of another partition.
static lad_err cut_block(lad_box block, const lad_partition *other, lad_arena *arena, lad_route_list *list) {
    const lad_image *images;
    size_t n;
    LAD_TRY(find_images(other, &block, false, arena, &images, &n));
    LAD_TRY(make_list(list, n, arena));
    for (size_t i = 0; i < n; i++) {
        lad_box cells;
        if (lad_intersect(other->ndim, &block, &images[i].box, &cells))
            add_route(list, images[i].rank, other->ndim, &cells, &block);
    }
    return LAD_OK;
}

lad_err lad_move_boxes(const lad_partition *from, const lad_partition *to, int rank, lad_arena *arena,
                       lad_routes *routes) {
    LAD_TRY(cut_block(lad_block_of(from, rank), to, arena, &routes->sends));
    return cut_block(lad_block_of(to, rank), from, arena, &routes->receives);
}
