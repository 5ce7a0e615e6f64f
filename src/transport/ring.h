/* The form that a short stream's channel takes. */
#ifndef LAD_TRANSPORT_RING_H
#define LAD_TRANSPORT_RING_H

#include "transport/transfer.h"

/// The bytes of a transfer's ring, which must start as zeros; or 0 if its payload is too long for one.
size_t lad_ring_size(const lad_transfer *t);

#endif
