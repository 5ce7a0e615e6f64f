/* The fixed kernel: one run of each body, where an index list places the bodies. */
#ifndef LAD_PACK_KERNELS_INDEXED_H
#define LAD_PACK_KERNELS_INDEXED_H

#include "pack/kernels/runs.h"

LAD_ALWAYS_INLINE void indexed_runs(lad_tile t, size_t size, size_t index_size, bool unpack, method how, size_t word) {
    t.index_size = index_size;
    if (!t.index) __builtin_unreachable();
#pragma GCC unroll 4
    for (size_t c = 0; c < t.cols; c++, t.packed += t.unit) {
        char *user = lad_address(t.user, lad_tile_index(&t, c) * t.stride);
        if (how != ONE) __asm__("" : "+r"(user), "+r"(t.packed)); // as in opaque
        copy_run(unpack ? user : t.packed, unpack ? t.packed : user, size, how, word);
    }
}

LAD_ALWAYS_INLINE void indexed_either(const lad_tile *t, size_t size, method how, size_t word) {
    if (t->index_size == 4 && t->unpack)
        indexed_runs(*t, size, 4, true, how, word);
    else if (t->index_size == 4)
        indexed_runs(*t, size, 4, false, how, word);
    else if (t->unpack)
        indexed_runs(*t, size, 8, true, how, word);
    else
        indexed_runs(*t, size, 8, false, how, word);
}

/// Loads are the limit, so one brings two 32-bit indices, and another two packed numbers of that size.
/// It leaves in the tile what remains.
LAD_ALWAYS_INLINE void indexed_pairs(lad_tile *t, bool unpack, size_t word) {
    const size_t n = t->cols / 2 * 2;
    const char *index = t->index;
#pragma GCC unroll 4
    for (size_t c = 0; c < n; c += 2) {
        char *packed = t->packed + c * word;
        const uint64_t both = load_word(index + 4 * c), numbers = unpack && word == 4 ? load_word(packed) : 0;
#pragma GCC unroll 2
        for (size_t k = 0; k < 2; k++) {
            uint32_t place;
            store_from_word((char *)&place, both, 4 * k, 4);
            char *user = t->user + place * word;
            if (unpack && word == 4)
                store_from_word(user, numbers, 4 * k, 4);
            else
                move_exactly(unpack ? user : packed + k * word, unpack ? packed + k * word : user, word);
        }
    }
    t->index = index + 4 * n;
    t->packed += n * word;
    t->cols -= n;
}

/// Single numbers out of an array of them: with constant strides, an index goes straight into the address.
LAD_ALWAYS_INLINE void indexed_numbers(lad_tile t, size_t word) {
    t.stride = (ptrdiff_t)word;
    t.unit = word;
    if (t.index_size == 4 && t.unpack) indexed_pairs(&t, true, word);
    if (t.index_size == 4 && !t.unpack) indexed_pairs(&t, false, word);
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

#endif
