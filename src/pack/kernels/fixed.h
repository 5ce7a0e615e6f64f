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

enum { LONG_RUN = 2048 };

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

static void indexed_part(const lad_tile *tile, const lad_part *part, size_t row, size_t first, size_t n) {
    lad_tile t = *tile;
    t.user = lad_address(t.user, (ptrdiff_t)row * t.row_stride + part->offset);
    t.packed += row * t.row_size + first * t.unit + part->start;
    t.index = (const char *)t.index + first * t.index_size;
    t.cols = n;
    const size_t size = part->size;
#define INDEXED(how, word) indexed_either(&t, size, how, word)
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

static void fixed_kernel(const lad_tile *tile) {
    if (tile->nparts == 1 && !tile->index) {
        strided_part(tile, tile->parts, 0, tile->rows, 0, tile->cols);
        return;
    }
    for (size_t row = 0; row < tile->rows; row++) {
        if (tile->nparts > LAD_FEW_PARTS || tile->cols < 4)
            body_by_body(tile, row);
        else
            part_by_part(tile, row);
    }
}

#endif
