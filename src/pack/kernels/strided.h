/* The fixed kernel: one run of each body, where the bodies are a stride apart. */
#ifndef LAD_PACK_KERNELS_STRIDED_H
#define LAD_PACK_KERNELS_STRIDED_H

#include "pack/kernels/runs.h"

/// Four runs, each `apart` steps after the last.
LAD_ALWAYS_INLINE void four_runs(cursor to, cursor from, ptrdiff_t apart, size_t size, method how, size_t word) {
#pragma GCC unroll 4
    for (ptrdiff_t k = 0; k < 4; k++) {
        copy_run(to.at, from.at, size, how, word);
        to = step_on(to, apart);
        from = step_on(from, apart);
        if (how == ONE) continue;
        to = opaque(to);
        from = opaque(from);
    }
}

/// The last four runs of a row are moved together, even if some have been already.
LAD_ALWAYS_INLINE void rows_by_fours(cursor to, cursor from, size_t rows, ptrdiff_t n, bool quarters, size_t size,
                                     method how, size_t word) {
    const ptrdiff_t iterations = (n - 1) / 4, apart = quarters ? iterations : 1, on = quarters ? 1 : 4;
    for (; rows; rows--, to = opaque(next_row(to)), from = opaque(next_row(from))) {
        cursor out = to, in = from;
        for (ptrdiff_t left = iterations; left; left--, out = opaque(step_on(out, on)), in = opaque(step_on(in, on)))
            four_runs(out, in, apart, size, how, word);
        four_runs(step_on(to, n - 4), step_on(from, n - 4), 1, size, how, word);
    }
}

/// Collects 16 bytes of numbers in a register. Narrow stores would queue up while a cache line comes from another core.
LAD_ALWAYS_INLINE void gather_lane(char *to, cursor from, size_t word) {
#define GATHER(number)                                                                    \
    do {                                                                                  \
        number __attribute__((vector_size(LAD_LANE))) lane = {0};                         \
        _Pragma("GCC unroll 16") for (size_t k = 0; k < LAD_LANE / sizeof(number); k++) { \
            number one;                                                                   \
            memcpy(&one, from.at + (ptrdiff_t)(k % 4) * from.step, sizeof one);           \
            lane[k] = one;                                                                \
            if (k % 4 == 3) from = opaque(step_on(from, 4));                              \
        }                                                                                 \
        memcpy(to, &lane, sizeof lane);                                                   \
    } while (0)
    if (word == 1) GATHER(uint8_t);
    if (word == 2) GATHER(uint16_t);
    if (word == 4) GATHER(uint32_t);
    if (word == 8) GATHER(uint64_t);
}

/// The last lane of a row may overlap the one before.
LAD_ALWAYS_INLINE void gather_runs(cursor to, cursor from, size_t rows, ptrdiff_t n, size_t word) {
    const ptrdiff_t each = (ptrdiff_t)(LAD_LANE / word);
    for (; rows; rows--, to = next_row(to), from = next_row(from)) {
        char *const last = step_on(to, n - each).at;
        cursor in = from;
        char *out = to.at;
        // One lane of two numbers is too little work for an iteration.
        for (; word == 8 && last - out > 3 * LAD_LANE; out += 4 * LAD_LANE) {
#pragma GCC unroll 2
            for (ptrdiff_t half = 0; half < 4; half += 2, in = opaque(step_on(in, 2 * each))) {
                gather_lane(out + half * LAD_LANE, in, word);
                gather_lane(out + (half + 1) * LAD_LANE, step_on(in, each), word);
            }
        }
        for (; out < last; out += LAD_LANE, in = opaque(step_on(in, each))) gather_lane(out, in, word);
        gather_lane(last, step_on(from, n - each), word);
    }
}

LAD_ALWAYS_INLINE void strided_runs(cursor to, cursor from, size_t rows, ptrdiff_t n, bool quarters, size_t size,
                                    method how, size_t word) {
    const ptrdiff_t next = (ptrdiff_t)word; // a constant step goes straight into the addresses
    const bool numbers = how == ONE && (word == 4 || word == 8) && !quarters;
    if (how >= LOOP || n < 4) {
        for (; rows; rows--, to = next_row(to), from = next_row(from)) {
            cursor out = to, in = from;
            for (ptrdiff_t left = n; left; left--, out = opaque(step_on(out, 1)), in = opaque(step_on(in, 1)))
                copy_run(out.at, in.at, size, how, word);
        }
    } else if (how == ONE && word <= 8 && to.step == next && n * next >= LAD_LANE && !quarters) {
        gather_runs(to, from, rows, n, word);
    } else if (numbers && from.step == next) {
        rows_by_fours(to, (cursor){from.at, next, from.row_step}, rows, n, false, size, how, word);
    } else {
        rows_by_fours(to, from, rows, n, quarters, size, how, word);
    }
}

/// Unpacks runs of up to 4 bytes, eight at a time. One load serves several, which leaves the CPU free to store.
LAD_ALWAYS_INLINE void spread_runs(cursor to, cursor from, size_t rows, size_t eights, size_t size) {
    const size_t each = 8 / size, low = size == 3 ? 2 : size;
    for (; rows; rows--, to = next_row(to), from = next_row(from)) {
        char *out = to.at;
        for (const char *in = from.at, *end = in + 8 * size * eights; in < end; in += 8 * size) {
            uint64_t word = 0;
#pragma GCC unroll 8
            for (size_t k = 0; k < 8; k++) {
                char *run = out + (ptrdiff_t)(k % 4) * to.step;
                if (k % each == 0) word = load_word(in + k * size);
                store_from_word(run, word, k % each * size, low);
                if (low < size) store_from_word(run + low, word, k % each * size + low, 1);
                if (k % 4 == 3) out = lad_address(out, 4 * to.step);
                __asm__ volatile("" ::: "memory"); // keeps the stores in the order of their addresses
            }
        }
    }
}

/// The steps between the pixels of an image are made constants, which go straight into the addresses.
LAD_ALWAYS_INLINE void spread_channels(cursor to, cursor from, size_t rows, size_t eights, size_t size) {
    if (size == 1 && to.step == 2)
        spread_runs((cursor){to.at, 2, to.row_step}, from, rows, eights, size);
    else if (size == 1 && to.step == 3)
        spread_runs((cursor){to.at, 3, to.row_step}, from, rows, eights, size);
    else if (to.step == 4)
        spread_runs((cursor){to.at, 4, to.row_step}, from, rows, eights, size);
    else
        spread_runs(to, from, rows, eights, size);
}

/// Returns how many runs of each row it has moved. The last is left, because a load may reach into it.
static size_t spread(cursor to, cursor from, size_t rows, size_t n, size_t size) {
    const size_t eights = (n - 1) / 8;
    switch (size) {
    case 1: spread_channels(to, from, rows, eights, 1); break;
    case 2: spread_channels(to, from, rows, eights, 2); break;
    case 3: spread_channels(to, from, rows, eights, 3); break;
    default: spread_runs(to, from, rows, eights, 4); break;
    }
    return 8 * eights;
}

/* The CPU learns each instruction's way through memory, so a loop that served both directions would keep misleading it.
 */

static void pack_runs(cursor user, cursor packed, size_t rows, ptrdiff_t n, bool quarters, size_t size) {
#define PACK_RUNS(how, word) strided_runs(packed, user, rows, n, quarters, size, how, word)
    BY_WIDTH(size, PACK_RUNS);
}

static void unpack_runs(cursor user, cursor packed, size_t rows, ptrdiff_t n, bool quarters, size_t size) {
#define UNPACK_RUNS(how, word) strided_runs(user, packed, rows, n, quarters, size, how, word)
    BY_WIDTH(size, UNPACK_RUNS);
}

/// One part of the bodies in columns first to first + n - 1, for `rows` rows from `row`.
static void strided_part(const lad_tile *tile, const lad_part *part, size_t row, size_t rows, size_t first, size_t n) {
    const ptrdiff_t offset = (ptrdiff_t)row * tile->row_stride + (ptrdiff_t)first * tile->stride + part->offset;
    const cursor user = {lad_address(tile->user, offset), tile->stride, tile->row_stride};
    const cursor packed = {
        lad_address(tile->packed, (ptrdiff_t)(row * tile->row_size + first * tile->unit + part->start)),
        (ptrdiff_t)tile->unit, (ptrdiff_t)tile->row_size};
    const size_t size = part->size;
    const bool quarters = size <= tile->unit && goes_in_quarters(tile, n); // overshooting needs the order
    const bool spreads = size <= 4 && size == tile->unit && tile->unpack && n > 32 && !quarters;
    const ptrdiff_t done = spreads ? (ptrdiff_t)spread(user, packed, rows, n, size) : 0;
    (tile->unpack ? unpack_runs : pack_runs)(step_on(user, done), step_on(packed, done), rows, (ptrdiff_t)n - done,
                                             quarters, size);
}

#endif
