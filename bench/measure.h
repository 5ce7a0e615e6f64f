/* Measuring one layout at one size, on two ranks. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "layouts.h"

enum { BY_DATATYPE, BY_HAND, BY_LADING, BY_MEMCPY, BY_PLAN = BY_MEMCPY, WAYS };

/// Seconds, on rank 0.
typedef struct {
    size_t bytes;
    const char *kernel;
    double packing[WAYS];  ///< pack and then unpack, on one rank
    double transfer[WAYS]; ///< one way
    double swap[BY_PLAN];  ///< both ways at once
    double latency;        ///< of one byte in a plan, which tells how far apart the two cores are at the time
} measurement;

/// Collective. Checks every contender's bytes first. Unless `in_full`, it measures only the transfers.
measurement measure(const layout *l, int size, bool in_full);

#endif
