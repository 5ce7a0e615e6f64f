/* From a buffer of keys to the words that a sorter compares. */
#ifndef LAD_ALGO_KEYS_H
#define LAD_ALGO_KEYS_H

#include "algo/table.h"
#include "base/radix.h"

typedef struct {
    size_t n;
    lad_key_word *words; ///< their offsets count from the start of a packed key, until lad_place_keys
    int64_t *places; ///< for each word: its offset in a packed row, and the complement of that; and room for as many
} lad_key_layout;

/// Local. Refuses keys that have no order.
lad_err lad_lay_out_keys(const lad_table *t, const lad_rows *keys, bool descending, lad_key_layout *layout);

/// Collective. Where the keys are the same part of the rows on all ranks, the words are read there. Otherwise the
/// table's records get the keys too.
lad_err lad_place_keys(lad_table *t, const lad_rows *keys, const lad_key_layout *layout);

#endif
