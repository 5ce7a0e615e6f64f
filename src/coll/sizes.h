/* The first round of a v call, in which every rank learns what it will receive.
 * Short blocks travel beside their sizes, and if all are short there is no second round. Short means up to 88
 * bytes on 21 ranks, falling to 8 bytes on 128. In lad_gatherv too the round goes to all ranks, so that they agree. */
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

/// Local. The input must have its blocks.
lad_err lad_prepare_sizes(lad_exchange *x);

/// Collective. In a plan it allocates nothing.
lad_err lad_exchange_sizes(lad_exchange *x, lad_sizes *sizes);

#endif
