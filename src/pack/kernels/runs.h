/* What all loops of the fixed kernel share: copying one run by moves of constant width, and stepping through memory. */
#ifndef LAD_PACK_KERNELS_RUNS_H
#define LAD_PACK_KERNELS_RUNS_H

#include "pack/kernel.h"

#include <string.h>

typedef char wide_move __attribute__((vector_size(32), aligned(1), may_alias));

LAD_ALWAYS_INLINE void move_exactly(char *to, const char *from, size_t constant) {
    if (constant == sizeof(wide_move))
        *(wide_move *)to = *(const wide_move *)from;
    else
        memcpy(to, from, constant);
}

/// How to copy a run: by one move of `word` bytes; by that and a second of a quarter, a half or the same width, which
/// may overlap it; by a loop of moves; or by memcpy.
typedef enum { ONE, QUARTER, HALF, TWO, LOOP, CALL } method;

LAD_ALWAYS_INLINE void copy_run(char *to, const char *from, size_t size, method how, size_t word) {
    if (how == CALL) {
        memcpy(to, from, size);
        return;
    }
    move_exactly(to, from, word);
    if (how == LOOP) { // its stores are aligned, so that none straddles two cache lines
        size_t at = word - ((uintptr_t)to & (word - 1));
        for (; at + 4 * word < size; at += 4 * word) {
#pragma GCC unroll 4
            for (size_t k = 0; k < 4 * word; k += word) move_exactly(to + at + k, from + at + k, word);
        }
        for (; at + word < size; at += word) move_exactly(to + at, from + at, word);
    }
    const size_t last = how == QUARTER ? word / 4 : how == HALF ? word / 2 : word;
    if (how != ONE) move_exactly(to + size - last, from + size - last, last);
}

/// From here on memcpy is worth its call. It may have wider registers than this code.
#ifdef __AVX2__
enum { LONG_RUN = 2048 };
#else
enum { LONG_RUN = 256 };
#endif

/// Runs F(method, word) with the constants that suit runs of `size` bytes.
// clang-format off
#define BY_WIDTH(size, F)                                                                                      \
    do {                                                                                                       \
        if ((size) == 8) F(ONE, 8);                                                                            \
        else if ((size) == 4) F(ONE, 4);                                                                       \
        else if ((size) <= 16) {                                                                               \
            if ((size) == 16) F(ONE, 16);                                                                      \
            else if ((size) > 12) F(TWO, 8);                                                                   \
            else if ((size) > 8) F(HALF, 8);                                                                   \
            else if ((size) > 4) F(TWO, 4);                                                                    \
            else if ((size) == 3) F(HALF, 2);                                                                  \
            else if ((size) == 2) F(ONE, 2);                                                                   \
            else F(ONE, 1);                                                                                    \
        }                                                                                                      \
        else if ((size) <= 24) F(HALF, 16);                                                                    \
        else if ((size) < 32) F(TWO, 16);                                                                      \
        else if ((size) == 32) F(ONE, 32);                                                                     \
        else if ((size) <= 40) F(QUARTER, 32);                                                                 \
        else if ((size) <= 48) F(HALF, 32);                                                                    \
        else if ((size) <= 64) F(TWO, 32);                                                                     \
        else if ((size) <= LONG_RUN) F(LOOP, 32);                                                              \
        else F(CALL, 0);                                                                                       \
    } while (0)

/// F(method, word) for all that BY_WIDTH can choose.
#define EACH_WIDTH(F)                                                                                          \
    F(ONE, 1) F(ONE, 2) F(ONE, 4) F(ONE, 8) F(ONE, 16) F(ONE, 32) F(QUARTER, 32) F(HALF, 2) F(HALF, 8)         \
    F(HALF, 16) F(HALF, 32) F(TWO, 4) F(TWO, 8) F(TWO, 16) F(TWO, 32) F(LOOP, 32) F(CALL, 0)
// clang-format on

typedef struct {
    char *at;
    ptrdiff_t step, row_step;
} cursor;

/// The CPU fetches ahead in each stream of neighbouring cache lines that it sees. So a row of close bodies,
/// too many for the cache, goes faster as four quarters side by side. Shorter rows would keep breaking the streams off.
static inline bool goes_in_quarters(const lad_tile *tile, size_t n) {
    const size_t step = lad_magnitude(tile->stride);
    return step >= 16 && step < 128 && n * step >= 1 << 20;
}

LAD_ALWAYS_INLINE cursor step_on(cursor c, ptrdiff_t n) {
    return (cursor){lad_address(c.at, n * c.step), c.step, c.row_step};
}
LAD_ALWAYS_INLINE cursor next_row(cursor c) { return (cursor){lad_address(c.at, c.row_step), c.step, c.row_step}; }

/// Hides how an address came about. Compilers would otherwise keep one for each move of an unrolled loop, and run out
/// of registers.
LAD_ALWAYS_INLINE cursor opaque(cursor c) {
    __asm__("" : "+r"(c.at));
    return c;
}

/// Stores `size` of a word's bytes, from the one that was loaded from byte `first` of memory.
LAD_ALWAYS_INLINE void store_from_word(char *to, uint64_t word, size_t first, size_t size) {
    const uint64_t bits = word >> 8 * (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 8 - first - size : first);
    if (size == 1) *to = (char)bits;
    if (size == 2) memcpy(to, &(uint16_t){(uint16_t)bits}, 2);
    if (size == 4) memcpy(to, &(uint32_t){(uint32_t)bits}, 4);
}

LAD_ALWAYS_INLINE uint64_t load_word(const char *from) {
    uint64_t word;
    memcpy(&word, from, sizeof word);
    return word;
}

#endif
