/* An all-to-all in which no rank knows who will send to it, by non-blocking consensus. */
#ifndef LAD_COMM_SPARSE_H
#define LAD_COMM_SPARSE_H

#include "bridge/exchange.h"

typedef struct {
    int source;
    size_t size;
    char *bytes;
} lad_arrival;

/// Collective. Sends block i, unless it is empty, to partners[i], or to rank i if `partners` is NULL.
/// What arrives is sorted by source, and held by the arena.
lad_err lad_exchange_sparse(const lad_posts *posts, const lad_wire_blocks *in, const int *partners, lad_basic out_basic,
                            lad_arrival **arrivals, size_t *n);

#endif
