/* The steps that the transports in shared memory have in common. */
#ifndef LAD_TRANSPORT_POLLING_H
#define LAD_TRANSPORT_POLLING_H

#include "base/pool.h"
#include "transport/transfer.h"

#include <stdatomic.h>

/// Spins for about a microsecond if it may, and returns the counter as soon as it has reached `goal`.
static inline uint64_t lad_read_counter(const _Atomic uint64_t *counter, uint64_t goal, bool may_block) {
    for (int spins = may_block ? 2000 : 0;; spins--) {
        const uint64_t value = atomic_load_explicit(counter, memory_order_acquire);
        if (value >= goal || !spins) return value;
    }
}

/// After a poll that found nothing. The peer may be waiting for other messages of ours, or for this core.
lad_err lad_give_way(lad_transfer *t);

static inline lad_err lad_begin_round(lad_transfer *t) {
    t->channel.round++;
    t->channel.idle = 0;
    return LAD_OK;
}

/// Prepares a receive whose owner unpacks straight from the shared memory.
lad_err lad_receive_in_place(lad_transfer *t);

/// So that the first bytes are on their way while the engine gets ready.
static inline void lad_fetch_early(const char *bytes, size_t size) {
    for (size_t at = 0; at < lad_min_size(size, 2048); at += LAD_CACHE_LINE) __builtin_prefetch(bytes + at);
}

#endif
