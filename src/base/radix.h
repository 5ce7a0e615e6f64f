/* A stable sort of records of any size, by keys that are compared a 64-bit word at a time. */
#ifndef LAD_BASE_RADIX_H
#define LAD_BASE_RADIX_H

#include "base/arith.h"
#include "base/memory.h"

#define LAD_TOP_BIT (UINT64_C(1) << 63)

/// How a number in a record, or a part of a long one, becomes a word that sorts as unsigned.
typedef struct {
    size_t offset;
    size_t width;      ///< 1, 2, 4 or 8 bytes, which become the top of the word; or 0 to call `read`
    uint64_t flip;     ///< the bits to invert: the top one of a signed integer, and all to descend
    uint64_t infinity; ///< if it is a sign and a magnitude, the greatest that is no NaN; otherwise 0
    uint64_t (*read)(const char *number);
} lad_key_word;

LAD_ALWAYS_INLINE uint64_t lad_load_top(const char *at, size_t width) {
    uint64_t x = 0;
    memcpy(&x, at, width);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? x : x << (64 - 8 * width);
}

/// Both zeros give the same word, and every NaN the greatest.
LAD_ALWAYS_INLINE uint64_t lad_word_of(const lad_key_word *w, const char *record) {
    const char *at = record + w->offset;
    const uint64_t x = w->width == 8   ? lad_load_top(at, 8)
                       : w->width == 4 ? lad_load_top(at, 4)
                       : w->width == 2 ? lad_load_top(at, 2)
                       : w->width == 1 ? lad_load_top(at, 1)
                                       : w->read(at);
    if (!w->infinity) return x ^ w->flip;
    const uint64_t magnitude = x & ~LAD_TOP_BIT, negative = 0 - (x >> 63);
    return magnitude > w->infinity ? UINT64_MAX : (LAD_TOP_BIT + (magnitude ^ negative) - negative) ^ w->flip;
}

typedef struct {
    size_t size; ///< of a record
    const lad_key_word *words, *end;
    size_t *counters;
} lad_sorter;

/// Gives a sorter the counters for up to `most` records, so that it cannot fail.
lad_err lad_equip_sorter(lad_sorter *s, size_t most, lad_arena *arena);

/// `spare` has room for as many. The result is there if `into_spare`, and otherwise in `records`.
void lad_radix_sort(const lad_sorter *s, char *records, char *spare, size_t n, bool into_spare);

/// Sorts records that are sorted runs of these lengths, which it overwrites. Returns `records` or `spare`, whichever
/// has the result.
char *lad_merge_runs(const lad_sorter *s, char *records, char *spare, size_t *lengths, size_t nruns);

/// Items of `words` uint64_t, by the first of those. `spare` has room for as many.
lad_err lad_sort_words(uint64_t *items, uint64_t *spare, size_t n, size_t words, lad_arena *arena);

#endif
