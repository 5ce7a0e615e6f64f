/* The MPI library in use: starting on it at the first call, and clearing up when it ends. */
#ifndef LAD_BRIDGE_LIBRARY_H
#define LAD_BRIDGE_LIBRARY_H

#include "bridge/guard.h"

#include <stdatomic.h>

typedef struct {
    atomic_bool running;
    atomic_uint flat_tags; ///< tags below this may take the short paths; 0 while those are closed
    unsigned world_size;
    size_t count_limit;
    int world_rank, largest_tag;
    bool checking;
    void (*before_end)(void);            ///< or NULL; runs first in MPI_Finalize
    int comm_key, check_key, window_key; ///< for what Lading keeps on communicators and windows
    char processor_name[MPI_MAX_PROCESSOR_NAME + 1];
} lad_library_state;

extern lad_library_state lad_library __attribute__((visibility("hidden"))); // so its address is never looked up

lad_err lad_library_start(void);

/// Every call that needs MPI starts with this.
static inline lad_err lad_library_ready(void) {
    return atomic_load_explicit(&lad_library.running, memory_order_acquire) ? LAD_OK : lad_library_start();
}

static inline bool lad_checking(void) { return __builtin_expect(lad_library.checking, 0); }

/// Collective. A copy of a communicator, for messages that the user's can never match. Its failures come back
/// unhandled.
lad_err lad_private_copy(MPI_Comm comm, MPI_Comm *out);

/// What an MPI attribute under one of those keys points to. Put it first in a larger struct.
typedef struct lad_attachment {
    void (*destroy)(struct lad_attachment *attachment);
} lad_attachment;

#endif
