/* What the thread's present call has moved, and how. Every layer adds to it, and the profile reads it. */
#ifndef LAD_BASE_USAGE_H
#define LAD_BASE_USAGE_H

#include "base/settings.h"

#include <stdint.h>

enum {
    /* Paths. Bytes that have taken none went to MPI where they lie. */
    LAD_WAS_PACKED = 1 << 0,
    LAD_USED_DATATYPE = 1 << 1,
    LAD_USED_SHARED_MEMORY = 1 << 2,
    LAD_USED_DEVICE = 1 << 3,
    /* For the hints. */
    LAD_USED_GENERAL_KERNEL = 1 << 4,
    LAD_WAS_PLANNED = 1 << 5,
    LAD_FELL_BACK = 1 << 6, ///< from shared memory
    LAD_SIZES_VARY = 1 << 7,
    LAD_CALLS_VARY = 1 << 8, ///< in number, between the ranks
};

typedef struct {
    unsigned depth; ///< of profiled calls within each other; only the outermost counts
    unsigned facts;
    uint64_t start, bytes;
    uint64_t packing; ///< nanoseconds
    bool is_packing;
} lad_usage;

static inline bool lad_is_profiling(void) { return __builtin_expect(lad_settings.profiling, 0); }

/// Nanoseconds since some moment in the past.
uint64_t lad_clock(void);

lad_usage *lad_thread_usage(void) __attribute__((const));

void lad_add_usage(size_t bytes, unsigned facts) __attribute__((cold));

/// `bytes` were sent or received.
static inline void lad_note(size_t bytes, unsigned facts) {
    if (lad_is_profiling()) lad_add_usage(bytes, facts);
}

/// Returns 0 if this packing is not to be timed: it is part of another, or reading the clock would outweigh it.
uint64_t lad_time_packing(size_t size, unsigned facts);
void lad_add_packing(uint64_t start);

static inline uint64_t lad_begin_packing(size_t size, unsigned facts) {
    return lad_is_profiling() ? lad_time_packing(size, facts) : 0;
}

static inline void lad_end_packing(uint64_t start) {
    if (__builtin_expect(start != 0, 0)) lad_add_packing(start);
}

#endif
