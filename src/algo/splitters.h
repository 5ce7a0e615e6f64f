/* Where each rank must cut its sorted records, so that every rank gets exactly its share of the global order. */
#ifndef LAD_ALGO_SPLITTERS_H
#define LAD_ALGO_SPLITTERS_H

#include "algo/table.h"
#include "base/radix.h"

typedef struct {
    size_t n; ///< one fewer than the ranks
    int bits; ///< of the keys, that a round decides
    struct lad_splitter *each;
    int64_t *own, *all; ///< the counts of a round
} lad_splitters;

/// Local. It takes all the memory, which follows the number of ranks.
lad_err lad_make_splitters(const lad_table *t, lad_splitters *s);

/// Collective. Sets the table's cuts. Equal keys are divided in rank order.
lad_err lad_find_splitters(lad_table *t, const lad_sorter *order, const lad_splitters *s);

#endif
