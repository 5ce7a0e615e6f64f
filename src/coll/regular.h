/* Blocks of one size, which every rank can tell from its own buffers. */
#ifndef LAD_COLL_REGULAR_H
#define LAD_COLL_REGULAR_H

#include "coll/exchange.h"

extern const lad_kind lad_regular_exchange;

#endif
