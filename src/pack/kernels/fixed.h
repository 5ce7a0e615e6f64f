/* The fixed-width kernel. Each instruction set's file includes this, and so compiles it for its own registers. */
#ifndef LAD_PACK_KERNELS_FIXED_H
#define LAD_PACK_KERNELS_FIXED_H

#include "pack/kernel.h"

#include <string.h>

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

typedef char wide_move __attribute__((vector_size(32), aligned(1), may_alias));

ALWAYS_INLINE void move_exactly(char *to, const char *from, size_t constant) {
    if (constant == sizeof(wide_move))
        *(wide_move *)to = *(const wide_move *)from;
    else
        memcpy(to, from, constant);
}

/// How to copy a run: by one move of `word` bytes, by two that overlap, by a loop of moves, or by memcpy.
typedef enum { ONE, TWO, LOOP, CALL } method;

ALWAYS_INLINE void copy_run(char *to, const char *from, size_t size, method how, size_t word) {
    if (how == CALL) {
        memcpy(to, from, size);
        return;
    }
    move_exactly(to, from, word);
    for (size_t at = word; how == LOOP && at + word < size; at += word) move_exactly(to + at, from + at, word);
    if (how != ONE) move_exactly(to + size - word, from + size - word, word);
}

enum { LONG_RUN = 256 };

/// Runs F(method, word) with the constants that suit runs of `size` bytes.
// clang-format off
#define BY_WIDTH(size, F)                                                                                      \
    do {                                                                                                       \
        if ((size) == 8) F(ONE, 8);                                                                            \
        else if ((size) == 4) F(ONE, 4);                                                                       \
        else if ((size) > LONG_RUN) F(CALL, 0);                                                                \
        else if ((size) > 64) F(LOOP, 32);                                                                     \
        else if ((size) > 32) F(TWO, 32);                                                                      \
        else if ((size) == 32) F(ONE, 32);                                                                     \
        else if ((size) > 16) F(TWO, 16);                                                                      \
        else if ((size) == 16) F(ONE, 16);                                                                     \
        else if ((size) > 8) F(TWO, 8);                                                                        \
        else if ((size) > 4) F(TWO, 4);                                                                        \
        else if ((size) == 3) F(TWO, 2);                                                                       \
        else if ((size) == 2) F(ONE, 2);                                                                       \
        else F(ONE, 1);                                                                                        \
    } while (0)
// clang-format on

typedef struct {
    char *at;
    ptrdiff_t step, row_step;
} cursor;

ALWAYS_INLINE void strided_runs(cursor to, cursor from, size_t rows, size_t n, size_t size, method how, size_t word) {
    for (size_t r = 0; r < rows; r++) {
        char *out = to.at + (ptrdiff_t)r * to.row_step;
        const char *in = from.at + (ptrdiff_t)r * from.row_step;
        size_t left = n;
        for (; how < LOOP && left > 4; left -= 4, out += 4 * to.step, in += 4 * from.step) {
            copy_run(out, in, size, how, word);
            copy_run(out + to.step, in + from.step, size, how, word);
            copy_run(out + 2 * to.step, in + 2 * from.step, size, how, word);
            copy_run(out + 3 * to.step, in + 3 * from.step, size, how, word);
        }
        for (ptrdiff_t i = 0; i < (ptrdiff_t)left; i++)
            copy_run(out + i * to.step, in + i * from.step, size, how, word);
    }
}

/// One part of the bodies in columns first to first + n - 1, for `rows` rows from `row`.
static void strided_part(const lad_tile *tile, const lad_part *part, size_t row, size_t rows, size_t first, size_t n) {
    const ptrdiff_t offset = (ptrdiff_t)row * tile->row_stride + (ptrdiff_t)first * tile->stride + part->offset;
    const cursor user = {lad_address(tile->user, offset), tile->stride, tile->row_stride};
    const cursor packed = {tile->packed + row * tile->row_size + first * tile->unit + part->start,
                           (ptrdiff_t)tile->unit, (ptrdiff_t)tile->row_size};
    const cursor to = tile->unpack ? user : packed, from = tile->unpack ? packed : user;
    const size_t size = part->size;
#define STRIDED(how, word) strided_runs(to, from, rows, n, size, how, word)
    BY_WIDTH(size, STRIDED);
}

ALWAYS_INLINE void indexed_runs(lad_tile t, size_t size, size_t index_size, bool unpack, method how, size_t word) {
    t.index_size = index_size;
    if (!t.index) __builtin_unreachable();
#pragma GCC unroll 4
    for (size_t c = 0; c < t.cols; c++, t.packed += t.unit) {
        char *user = lad_address(t.user, lad_tile_index(&t, c) * t.stride);
        copy_run(unpack ? user : t.packed, unpack ? t.packed : user, size, how, word);
    }
}

ALWAYS_INLINE void indexed_either(const lad_tile *t, size_t size, method how, size_t word) {
    if (t->index_size == 4 && t->unpack)
        indexed_runs(*t, size, 4, true, how, word);
    else if (t->index_size == 4)
        indexed_runs(*t, size, 4, false, how, word);
    else if (t->unpack)
        indexed_runs(*t, size, 8, true, how, word);
    else
        indexed_runs(*t, size, 8, false, how, word);
}

/// Single numbers out of an array of them: with constant strides, an index goes straight into the address.
ALWAYS_INLINE void indexed_numbers(lad_tile t, size_t word) {
    t.stride = (ptrdiff_t)word;
    t.unit = word;
    indexed_either(&t, word, ONE, word);
}

static void indexed_part(const lad_tile *tile, const lad_part *part, size_t row, size_t first, size_t n) {
    lad_tile t = *tile;
    t.user = lad_address(t.user, (ptrdiff_t)row * t.row_stride + part->offset);
    t.packed += row * t.row_size + first * t.unit + part->start;
    t.index = (const char *)t.index + first * t.index_size;
    t.cols = n;
    const size_t size = part->size;
#define INDEXED(how, word) indexed_either(&t, size, how, word)
    const bool numbers = t.unit == size && t.stride == (ptrdiff_t)size;
    if (numbers && size == 4)
        indexed_numbers(t, 4);
    else if (numbers && size == 8)
        indexed_numbers(t, 8);
    else
        BY_WIDTH(size, INDEXED);
}

/// For bodies of many runs, or very few bodies: one after the other.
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

enum { MOST_MOVES = 6 };

/// A body of a few runs as moves of one width, which overlap where a run is no multiple of it.
typedef struct {
    size_t word, n;
    ptrdiff_t to[MOST_MOVES], from[MOST_MOVES];
} move_list;

static bool list_moves(const lad_tile *tile, move_list *moves) {
    moves->word = 16;
    moves->n = 0;
    for (size_t i = 0; i < tile->nparts; i++)
        while (moves->word > tile->parts[i].size) moves->word /= 2;
    for (const lad_part *part = tile->parts; part < tile->parts + tile->nparts; part++) {
        for (size_t done = 0; done < part->size; done += moves->word) {
            if (moves->n == MOST_MOVES) return false;
            const ptrdiff_t at = (ptrdiff_t)lad_min_size(done, part->size - moves->word);
            (tile->unpack ? moves->to : moves->from)[moves->n] = part->offset + at;
            (tile->unpack ? moves->from : moves->to)[moves->n++] = (ptrdiff_t)part->start + at;
        }
    }
    return true;
}

ALWAYS_INLINE void run_moves(move_list moves, cursor to, cursor from, size_t count, size_t n, size_t word) {
    for (ptrdiff_t c = 0; c < (ptrdiff_t)count; c++) {
#pragma GCC unroll 8
        for (size_t k = 0; k < n; k++)
            move_exactly(lad_address(to.at, c * to.step + moves.to[k]),
                         lad_address(from.at, c * from.step + moves.from[k]), word);
    }
}

ALWAYS_INLINE void run_moves_of(const move_list *moves, cursor to, cursor from, size_t count, size_t word) {
    switch (moves->n) {
    case 2: run_moves(*moves, to, from, count, 2, word); break;
    case 3: run_moves(*moves, to, from, count, 3, word); break;
    case 4: run_moves(*moves, to, from, count, 4, word); break;
    case 5: run_moves(*moves, to, from, count, 5, word); break;
    default: run_moves(*moves, to, from, count, MOST_MOVES, word); break;
    }
}

/// For small structs: all of a body's moves in one loop, as a compiler would write it for that struct.
static void move_by_move(const lad_tile *tile, const move_list *moves, size_t row) {
    const cursor user = {lad_address(tile->user, (ptrdiff_t)row * tile->row_stride), tile->stride, 0};
    const cursor packed = {tile->packed + row * tile->row_size, (ptrdiff_t)tile->unit, 0};
    const cursor to = tile->unpack ? user : packed, from = tile->unpack ? packed : user;
    switch (moves->word) {
    case 1: run_moves_of(moves, to, from, tile->cols, 1); break;
    case 2: run_moves_of(moves, to, from, tile->cols, 2); break;
    case 4: run_moves_of(moves, to, from, tile->cols, 4); break;
    case 8: run_moves_of(moves, to, from, tile->cols, 8); break;
    default: run_moves_of(moves, to, from, tile->cols, 16); break;
    }
}

/// A run of odd width takes two moves. Packing can do with one that is too wide, if another body follows:
/// it then reads within the span, and writes what that body will overwrite.
static bool may_overshoot(const lad_tile *tile) {
    const size_t size = tile->unit;
    return !tile->unpack && tile->nparts == 1 && !tile->index && !tile->parts->start && size < 32 &&
           size & (size - 1) && tile->stride >= (ptrdiff_t)size && tile->cols > 16;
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
    return tile->nparts > 1 && tile->nparts <= LAD_FEW_PARTS && !tile->index && tile->cols > 16 &&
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
    move_list moves = {0};
    const bool few_moves = !tile->index && tile->nparts <= MOST_MOVES && list_moves(tile, &moves);
    for (size_t row = 0; row < tile->rows; row++) {
        if (few_moves)
            move_by_move(tile, &moves, row);
        else if (tile->nparts > LAD_FEW_PARTS || tile->cols < 4)
            body_by_body(tile, row);
        else
            part_by_part(tile, row);
    }
}

#endif
