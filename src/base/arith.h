/* Checked arithmetic. Every size and offset in the library stays within ptrdiff_t. */
#ifndef LAD_BASE_ARITH_H
#define LAD_BASE_ARITH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LAD_MAX_SIZE ((size_t)PTRDIFF_MAX)

/* Each sets *overflow if its result is not valid and otherwise leaves it alone, so a formula needs one test. */

static inline size_t lad_size_add(size_t a, size_t b, bool *overflow) {
    size_t sum;
    *overflow |= __builtin_add_overflow(a, b, &sum) || sum > LAD_MAX_SIZE;
    return sum;
}

static inline size_t lad_size_mul(size_t a, size_t b, bool *overflow) {
    size_t product;
    *overflow |= __builtin_mul_overflow(a, b, &product) || product > LAD_MAX_SIZE;
    return product;
}

static inline ptrdiff_t lad_offset_add(ptrdiff_t a, ptrdiff_t b, bool *overflow) {
    ptrdiff_t sum;
    *overflow |= __builtin_add_overflow(a, b, &sum);
    return sum;
}

static inline ptrdiff_t lad_offset_sub(ptrdiff_t a, ptrdiff_t b, bool *overflow) {
    ptrdiff_t difference;
    *overflow |= __builtin_sub_overflow(a, b, &difference);
    return difference;
}

static inline ptrdiff_t lad_offset_mul(ptrdiff_t a, ptrdiff_t b, bool *overflow) {
    ptrdiff_t product;
    *overflow |= __builtin_mul_overflow(a, b, &product);
    return product;
}

static inline size_t lad_min_size(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t lad_max_size(size_t a, size_t b) { return a > b ? a : b; }
static inline int lad_bit_length(uint64_t x) { return x ? 64 - __builtin_clzll(x) : 0; }
static inline size_t lad_magnitude(ptrdiff_t x) { return x < 0 ? 0 - (size_t)x : (size_t)x; }

/// The offsets from `low` up to, but without, `high`.
typedef struct {
    ptrdiff_t low, high;
} lad_interval;

/// What n >= 1 copies of `one` cover, each `stride` after the last.
static inline lad_interval lad_interval_repeat(lad_interval one, size_t n, ptrdiff_t stride, bool *overflow) {
    *overflow |= n > LAD_MAX_SIZE;
    const ptrdiff_t reach = lad_offset_mul((ptrdiff_t)(n - 1), stride, overflow);
    if (reach < 0)
        one.low = lad_offset_add(one.low, reach, overflow);
    else
        one.high = lad_offset_add(one.high, reach, overflow);
    return one;
}

static inline lad_interval lad_interval_shift(lad_interval x, ptrdiff_t by, bool *overflow) {
    return (lad_interval){lad_offset_add(x.low, by, overflow), lad_offset_add(x.high, by, overflow)};
}

static inline lad_interval lad_interval_hull(lad_interval a, lad_interval b) {
    return (lad_interval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

static inline bool lad_intervals_meet(lad_interval a, lad_interval b) { return a.low < b.high && b.low < a.high; }

static inline lad_interval lad_span_at(const void *memory, size_t size) {
    return (lad_interval){(ptrdiff_t)(uintptr_t)memory, (ptrdiff_t)((uintptr_t)memory + size)};
}

static inline bool lad_are_apart(const void *a, size_t a_size, const void *b, size_t b_size) {
    return (uintptr_t)a + a_size <= (uintptr_t)b || (uintptr_t)b + b_size <= (uintptr_t)a;
}

#define LAD_ALWAYS_INLINE __attribute__((always_inline)) static inline

/// base + offset. The base may be NULL and the offset an absolute address, as with MPI_BOTTOM.
LAD_ALWAYS_INLINE char *lad_address(const void *base, ptrdiff_t offset) {
    return (char *)((uintptr_t)base + (uintptr_t)offset);
}

/* Compiles a function for each vector unit, and lets the loader choose. GCC 8 would export the dispatcher. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 10 && !defined(__SANITIZE_THREAD__)
#define LAD_WIDEST __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define LAD_WIDEST
#endif

#endif
