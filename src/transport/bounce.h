/* Packing into memory that a peer on this machine has read before.
 *
 * A kernel's store must first fetch its cache line from the peer's core, though all of that will be overwritten. A
 * string copy takes whole lines without fetching them. So a piece is packed into a bounce buffer, which stays in this
 * core's cache, and is copied from there. Between cores that share no cache, that more than halves a plan's time. */
#ifndef LAD_TRANSPORT_BOUNCE_H
#define LAD_TRANSPORT_BOUNCE_H

#include "pack/move.h"

/// Valid when zeroed. Transfers that start one after another may share one.
typedef struct {
    char *bytes;
    size_t size;
} lad_bounce;

/// Makes it large enough for pieces of this size, if they are faster that way on this CPU.
lad_err lad_reserve_bounce(lad_bounce *bounce, const lad_data *data, size_t piece, lad_arena *arena);

/// Packs one piece: by way of the buffer if that was reserved for its like, and otherwise straight.
lad_err lad_pack_for_peer(const lad_bounce *bounce, lad_portion piece);

#endif
