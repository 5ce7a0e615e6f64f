/* The vector loops, written once. An instruction set's file first defines:
 *
 *   vec, LANES               a register, and how many lanes of 16 bytes it has (1 or 2)
 *   load_lanes(p, step)      lane k from p + k * step
 *   store_lanes(p, step, v)  lane k to p + k * step, in that order
 *   store(p, v)              all lanes, one after the other
 *   lookup(v, mask)          in each lane, byte mask[i] of v; or 0 for 0x80
 *   zip(a, b, width, high)   in each lane, the low or high halves of a and b, interleaved by items of `width` bytes
 */
#ifndef LAD_PACK_KERNELS_VECTOR_H
#define LAD_PACK_KERNELS_VECTOR_H

#include "pack/kernels/runs.h"

LAD_ALWAYS_INLINE void shuffle_steps(const lad_shuffle_plan *plan, char *to, const char *from, size_t steps,
                                     size_t loads, bool full) {
    const ptrdiff_t from_step = plan->from_step, to_step = plan->to_step;
    vec mask[LAD_MOST_LOADS];
    for (size_t k = 0; k < loads; k++) mask[k] = load_lanes((const char *)plan->mask[k], 0);

#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < (ptrdiff_t)steps; i += LANES) {
        const char *in = from + i * from_step;
        vec out = lookup(load_lanes(in, from_step), mask[0]);
#pragma GCC unroll 8
        for (size_t k = 1; k < loads; k++) out |= lookup(load_lanes(in + k * LAD_LANE, from_step), mask[k]);
        if (full)
            store(to + i * LAD_LANE, out);
        else
            store_lanes(to + i * to_step, to_step, out);
    }
}

LAD_ALWAYS_INLINE void shuffle_with(const lad_shuffle_plan *plan, char *to, const char *from, size_t steps,
                                    size_t loads) {
    if (plan->to_step == LAD_LANE)
        shuffle_steps(plan, to, from, steps, loads, true);
    else
        shuffle_steps(plan, to, from, steps, loads, false);
}

static void vector_shuffle(const lad_shuffle_plan *plan, char *to, const char *from, size_t steps) {
    switch (plan->loads) {
    case 1: shuffle_with(plan, to, from, steps, 1); break;
    case 2: shuffle_with(plan, to, from, steps, 2); break;
    case 3: shuffle_with(plan, to, from, steps, 3); break;
    case 4: shuffle_with(plan, to, from, steps, 4); break;
    case 5: shuffle_with(plan, to, from, steps, 5); break;
    default: shuffle_with(plan, to, from, steps, LAD_MOST_LOADS); break;
    }
}

/// Transposes 16 bytes of each of LANES * n rows, where n items fill a lane. Zipping the first half of the
/// registers with the second, log2(n) times over, transposes each lane.
LAD_ALWAYS_INLINE void transpose_block(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                                       size_t width) {
    const ptrdiff_t n = (ptrdiff_t)(LAD_LANE / width);
    vec v[LAD_LANE], zipped[LAD_LANE];
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < n; i++) v[i] = load_lanes(from + i * from_stride, n * from_stride);
#pragma GCC unroll 4
    for (int round = 0; round < __builtin_ctz((unsigned)n); round++) {
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < n; i++) zipped[i] = zip(v[i / 2], v[i / 2 + n / 2], width, i & 1);
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < n; i++) v[i] = zipped[i];
    }
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < n; i++) store(to + i * to_stride, v[i]);
}

LAD_ALWAYS_INLINE void transpose_items(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                                       ptrdiff_t rows, ptrdiff_t cols, ptrdiff_t width) {
    const ptrdiff_t n = LAD_LANE / width, line = 64 / width;
    // Both sides go through a tile several cache lines at a time, which lets the CPU fetch ahead.
    const ptrdiff_t band = 4 * line > 64 ? 4 * line : 64, height = line > 16 ? line : 16;
    for (ptrdiff_t top = 0; top < cols; top += band) {
        const ptrdiff_t bottom = top + band < cols ? top + band : cols;
        for (ptrdiff_t left = 0; left < rows; left += height) {
            const ptrdiff_t right = left + height < rows ? left + height : rows;
            for (ptrdiff_t c = top; c < bottom; c += n)
                for (ptrdiff_t r = left; r < right; r += LANES * n)
                    transpose_block(to + c * to_stride + r * width, to_stride, from + r * from_stride + c * width,
                                    from_stride, (size_t)width);
        }
    }
}

static void vector_transpose(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride, size_t rows,
                             size_t cols, size_t width) {
#define TRANSPOSE(constant) \
    transpose_items(to, to_stride, from, from_stride, (ptrdiff_t)rows, (ptrdiff_t)cols, constant)
    switch (width) {
    case 1: TRANSPOSE(1); break;
    case 2: TRANSPOSE(2); break;
    case 4: TRANSPOSE(4); break;
    case 8: TRANSPOSE(8); break;
    default: TRANSPOSE(16); break;
    }
}

/// The members of a lad_isa.
#define VECTOR_KERNELS(name)                                                                           \
    .fixed_name = name " fixed", .shuffle_name = name " shuffle", .transpose_name = name " transpose", \
    .transpose_bytes = (size_t)LANES * LAD_LANE, .fixed = fixed_kernel, .small = small_loop,           \
    .shuffle = vector_shuffle, .transpose = vector_transpose

#endif
