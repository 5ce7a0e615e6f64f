/* An all-to-all in which no rank knows who will send to it, by non-blocking consensus. */
#ifndef LAD_EXEC_SPARSE_H
#define LAD_EXEC_SPARSE_H

#include "exec/operation.h"

/// What one rank has sent.
typedef struct {
    int source;
    size_t size;
    char *bytes;
} lad_parcel;

typedef struct {
    lad_wire_blocks in;  ///< an empty block is not sent
    const int *partners; ///< each block's rank; NULL if that is its own number
    lad_basic out_basic;

    lad_parcel *parcels; ///< the result, sorted by source and held by the operation's arena
    size_t n;
} lad_sparse_exchange;

/// Collective. A rank that has `failed` sends nothing, and fails the others too.
lad_err lad_exchange_sparse(lad_operation *op, lad_sparse_exchange *x, lad_err failed);

#endif
