#include "dist/tiling.h"

#include "view/on.h"

#include <stdlib.h>

static bool is_empty(int ndim, const lad_box *box) { return !lad_intersect(ndim, box, box, &(lad_box){{0}, {0}}); }

static int ascending(const void *a, const void *b) {
    return (*(const ptrdiff_t *)a > *(const ptrdiff_t *)b) - (*(const ptrdiff_t *)a < *(const ptrdiff_t *)b);
}

static void measure_axis(lad_partition *p, int axis, ptrdiff_t *starts) {
    size_t n = 0;
    p->shape[axis] = 0;
    for (const lad_box *block = p->blocks; block < p->blocks + p->size; block++) {
        if (is_empty(p->ndim, block)) continue;
        starts[n++] = block->start[axis];
        if (block->start[axis] + block->count[axis] > p->shape[axis])
            p->shape[axis] = block->start[axis] + block->count[axis];
    }
    qsort(starts, n, sizeof *starts, ascending);
    p->ranks[axis] = 1;
    for (size_t i = 1; i < n; i++) p->ranks[axis] += starts[i] != starts[i - 1];
}

lad_err lad_take_blocks(lad_partition *p, lad_box *blocks, lad_arena *arena) {
    ptrdiff_t *starts = lad_arena_alloc(arena, (size_t)p->size, sizeof *starts);
    LAD_GOT(starts);
    p->blocks = blocks;
    for (int k = 0; k < p->ndim; k++) measure_axis(p, k, starts);
    for (lad_box *block = blocks; block < blocks + p->size; block++) {
        for (int k = 0; k < p->ndim; k++) {
            if (block->count[k] > p->shape[k]) block->count[k] = p->shape[k];
            if (block->start[k] > p->shape[k] - block->count[k]) block->start[k] = p->shape[k] - block->count[k];
        }
    }
    return LAD_OK;
}

lad_err lad_check_block_is_alone(const lad_partition *p, int rank) {
    lad_box common;
    for (int other = rank + 1; other < p->size; other++)
        LAD_REQUIRE(!lad_intersect(p->ndim, &p->blocks[rank], &p->blocks[other], &common), LAD_ERR_OVERLAP,
                    "the blocks of ranks %d and %d overlap: both have cell %s", rank, other,
                    lad_cell_phrase(p->ndim, common.start).text);
    return LAD_OK;
}

static size_t volume(int ndim, const lad_box *box) {
    size_t cells = 1;
    for (int k = 0; k < ndim; k++) cells *= (size_t)box->count[k];
    return cells;
}

static bool is_covered(const lad_partition *p, const lad_box *box) {
    size_t owned = 0;
    lad_box common;
    for (int rank = 0; rank < p->size; rank++)
        if (lad_intersect(p->ndim, &p->blocks[rank], box, &common)) owned += volume(p->ndim, &common);
    return owned == volume(p->ndim, box);
}

/// Halves a box that has a hole, down to the hole's first cell.
static void find_hole(const lad_partition *p, lad_box *box) {
    for (int k = 0; k < p->ndim; k++) {
        while (box->count[k] > 1) {
            const ptrdiff_t whole = box->count[k];
            box->count[k] = whole / 2;
            if (!is_covered(p, box)) continue;
            box->start[k] += whole / 2;
            box->count[k] = whole - whole / 2;
        }
    }
}

lad_err lad_check_no_hole(const lad_partition *p) {
    lad_box hole = {{0}, {0}};
    for (int k = 0; k < p->ndim; k++) hole.count[k] = p->shape[k];
    if (is_covered(p, &hole)) return LAD_OK;
    find_hole(p, &hole);
    const lad_phrase cell = lad_cell_phrase(p->ndim, hole.start);
    int axis = p->ndim - 1;
    while (axis >= 0 && !hole.start[axis]) axis--;
    LAD_REQUIRE(axis >= 0, LAD_ERR_SIZE, "the blocks leave a hole: no rank has cell %s, and indices count from 0",
                cell.text);
    hole.start[axis]--;
    return LAD_FAIL(LAD_ERR_SIZE,
                    "the blocks leave a hole: no rank has cell %s, which follows the block of rank %d on axis %d",
                    cell.text, lad_owner_of(p, hole.start), axis);
}
