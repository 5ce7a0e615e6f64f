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
    int largest_tag;
    int comm_key, window_key; ///< for what Lading keeps on communicators and windows
    char processor_name[MPI_MAX_PROCESSOR_NAME + 1];
} lad_library_state;

extern lad_library_state lad_library;

lad_err lad_library_start(void);

/// Every call that needs MPI starts with this.
static inline lad_err lad_library_ready(void) {
    return atomic_load_explicit(&lad_library.running, memory_order_acquire) ? LAD_OK : lad_library_start();
}

/// What an MPI attribute under comm_key or window_key points to. Put it first in a larger struct.
typedef struct lad_attachment {
    void (*destroy)(struct lad_attachment *attachment);
} lad_attachment;

#endif
