/* The first round of a v call, in which every rank learns what it will receive.
 * Short blocks travel beside their sizes, and if all are short there is no second round. */
#ifndef LAD_COLL_SIZES_H
#define LAD_COLL_SIZES_H

#include "coll/exchange.h"

/// All ranks get the same `large`, and all or none get `blocks`.
typedef struct {
    size_t *sent;    ///< bytes from each source
    bool large;      ///< the blocks need the large method
    char *blocks;    ///< if they have arrived too
    size_t *offsets; ///< of those
} lad_sizes;

/// Collective. The input must have its blocks.
lad_err lad_exchange_sizes(lad_exchange *x, lad_sizes *sizes);

#endif
