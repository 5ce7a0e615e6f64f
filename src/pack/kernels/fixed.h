/* The fixed-width kernel, which chooses among the loops of the three files below. Each instruction set's file includes
 * this, and so compiles it for its own registers. */
#ifndef LAD_PACK_KERNELS_FIXED_H
#define LAD_PACK_KERNELS_FIXED_H

#include "pack/kernels/indexed.h"
#include "pack/kernels/moves.h"
#include "pack/kernels/strided.h"

/// For bodies of many runs, or very few bodies: one after the other. The first run must start the packed body.
static void body_by_body(const lad_tile *tile, size_t row) {
    char *packed = tile->packed + row * tile->row_size;
    const lad_part *end = tile->parts + tile->nparts;
    const bool unpack = tile->unpack;
    for (size_t c = 0; c < tile->cols; c++) {
        char *body =
            lad_address(tile->user, (ptrdiff_t)row * tile->row_stride + lad_tile_index(tile, c) * tile->stride);
        for (const lad_part *part = tile->parts; part < end; part++) {
            char *user = lad_address(body, part->offset), *to = unpack ? user : packed;
            const char *from = unpack ? packed : user;
            const size_t size = part->size;
#define SINGLE(how, word) copy_run(to, from, size, how, word)
            BY_WIDTH(size, SINGLE);
            packed += size;
        }
    }
}

/// For bodies of few runs: a batch that stays in the cache is crossed once for each run, in a loop made for its width.
static void part_by_part(const lad_tile *tile, size_t row) {
    enum { BATCH = 64 };
    const size_t batch = tile->nparts == 1 ? tile->cols : BATCH;
    for (size_t first = 0; first < tile->cols; first += batch) {
        const size_t n = lad_min_size(batch, tile->cols - first);
        for (const lad_part *part = tile->parts; part < tile->parts + tile->nparts; part++) {
            if (tile->index)
                indexed_part(tile, part, row, first, n);
            else
                strided_part(tile, part, row, 1, first, n);
        }
    }
}

/// A run of odd width takes two moves. Packing can do with one that is too wide, if another body follows:
/// it then reads within the span, and writes what that body will overwrite.
static bool may_overshoot(const lad_tile *tile) {
    const size_t size = tile->unit;
    return !tile->unpack && tile->nparts == 1 && !tile->index && tile->parts->size == size && !tile->parts->start &&
           size < 32 && size & (size - 1) && tile->stride >= (ptrdiff_t)size && tile->cols > 16;
}

static void pack_overshooting(const lad_tile *tile) {
    lad_part wide = *tile->parts;
    wide.size = (size_t)2 << (31 - __builtin_clz((unsigned)wide.size));
    strided_part(tile, &wide, 0, tile->rows, 0, tile->cols - 1);
    strided_part(tile, tile->parts, 0, tile->rows, tile->cols - 1, 1);
}

static void fixed_kernel(const lad_tile *tile);

/// A struct whose gaps are all inside ends where the next begins.
static bool bodies_touch(const lad_tile *tile) {
    const lad_part *last = &tile->parts[tile->nparts - 1];
    return tile->nparts > 1 && tile->nparts <= LAD_FEW_PARTS && !tile->index && tile->cols > 128 &&
           last->offset + (ptrdiff_t)last->size == tile->parts->offset + tile->stride;
}

/// Then each body's last run and the next one's first are one run, which saves a move for every body.
static void with_runs_joined(const lad_tile *tile) {
    lad_part rest[LAD_FEW_PARTS];
    const size_t n = tile->nparts - 1;
    memcpy(rest, tile->parts + 1, n * sizeof *rest);
    rest[n - 1].size += tile->parts->size;
    lad_tile joined = *tile;
    joined.parts = rest;
    joined.nparts = n;
    joined.moves = NULL;
    joined.cols--;
    strided_part(tile, tile->parts, 0, tile->rows, 0, 1);
    fixed_kernel(&joined);
    for (size_t i = 1; i <= n; i++) strided_part(tile, &tile->parts[i], 0, tile->rows, joined.cols, 1);
}

static void fixed_kernel(const lad_tile *tile) {
    if (bodies_touch(tile)) {
        with_runs_joined(tile);
        return;
    }
    if (may_overshoot(tile)) {
        pack_overshooting(tile);
        return;
    }
    if (tile->nparts == 1 && !tile->index) {
        strided_part(tile, tile->parts, 0, tile->rows, 0, tile->cols);
        return;
    }
    lad_move_list listed;
    if (!tile->index && !tile->moves) lad_list_moves(tile->parts, tile->nparts, &listed);
    const lad_move_list *moves = tile->moves ? tile->moves : &listed;
    for (size_t row = 0; row < tile->rows; row++) {
        if (!tile->index && moves->n)
            move_by_move(tile, moves, row);
        else if (tile->nparts > LAD_FEW_PARTS || tile->cols < 4)
            body_by_body(tile, row);
        else
            part_by_part(tile, row);
    }
}

/* The same loops for a small tile, each as a function that needs no further choice. */

LAD_ALWAYS_INLINE void small_strided(const lad_tile *t, size_t rows, method how, size_t word) {
    const cursor user = {lad_address(t->user, t->parts->offset), t->stride, t->row_stride};
    const cursor packed = {t->packed, (ptrdiff_t)(how == ONE ? word : t->unit), (ptrdiff_t)t->row_size};
    const ptrdiff_t n = (ptrdiff_t)t->cols;
    if (t->unpack) {
        strided_runs(user, packed, rows, n, false, t->unit, how, word);
    } else if (rows == 1 && (how == HALF || how == TWO) && word <= 16 && n > 4 && user.step >= packed.step) {
        rows_by_fours(packed, user, 1, n - 1, false, 2 * word, ONE, 2 * word); // overshooting, as above
        copy_run(step_on(packed, n - 1).at, step_on(user, n - 1).at, t->unit, how, word);
    } else {
        strided_runs(packed, user, rows, n, false, t->unit, how, word);
    }
}

LAD_ALWAYS_INLINE void small_indexed(const lad_tile *tile, method how, size_t word) {
    lad_tile t = *tile;
    t.user = lad_address(t.user, t.parts->offset);
    if (how == ONE && (word == 4 || word == 8) && t.stride == (ptrdiff_t)word)
        indexed_numbers(t, word);
    else
        indexed_either(&t, t.unit, how, word);
}

#define SMALL_LOOPS(how, word)                                                                               \
    static void row_##how##_##word(const lad_tile *tile) { small_strided(tile, 1, how, word); }              \
    static void strided_##how##_##word(const lad_tile *tile) { small_strided(tile, tile->rows, how, word); } \
    static void indexed_##how##_##word(const lad_tile *tile) { small_indexed(tile, how, word); }
EACH_WIDTH(SMALL_LOOPS)

static void small_moves(const lad_tile *tile) { move_by_move(tile, tile->moves, 0); }

static lad_tile_loop *small_loop(const lad_tile *tile) {
    const size_t size = tile->unit;
#define STRIDED_LOOP(how, word) return tile->rows == 1 ? row_##how##_##word : strided_##how##_##word
#define INDEXED_LOOP(how, word) return indexed_##how##_##word
    if (tile->nparts == 1 && !tile->index) BY_WIDTH(size, STRIDED_LOOP);
    if (tile->nparts == 1 && tile->rows == 1) BY_WIDTH(size, INDEXED_LOOP);
    return tile->rows == 1 && !tile->index && tile->moves && tile->moves->n ? small_moves : fixed_kernel;
}

#endif
