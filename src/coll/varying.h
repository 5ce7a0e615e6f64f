/* The v calls: find the blocks, learn or verify the sizes of those that will arrive, and exchange. */
#ifndef LAD_COLL_VARYING_H
#define LAD_COLL_VARYING_H

#include "coll/exchange.h"

extern const lad_kind lad_varying_exchange;

/// The rest of its preparation, once the input has its blocks. `partners`, unless NULL, are the ranks that those are
/// for.
lad_err lad_prepare_from_blocks(lad_exchange *x, const lad_buf *out, const int *partners);

#endif
