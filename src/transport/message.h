/* The steps of the MPI transport that the checked one shares. */
#ifndef LAD_TRANSPORT_MESSAGE_H
#define LAD_TRANSPORT_MESSAGE_H

#include "transport/transfer.h"

/// Only probing first keeps a message that is too long from overrunning its buffer on Open MPI.
/// From this size on a message waits for its receive anyway, and the probe adds little.
enum { LAD_PROBE_FROM = 16 << 10 };

/// From MPICH 4.3 on, over UCX, a receive from any source never matches a message that has already come from another
/// machine. A probe does.
static inline bool lad_must_probe_for(int from) { return LAD_MAYBE_NEW_MPICH && from == MPI_ANY_SOURCE; }

/// Whether a short path may post a blocking receive of this size. The general path probes first for any other.
static inline bool lad_may_post_blindly(MPI_Comm comm, size_t size, int from) {
    return size < LAD_PROBE_FROM && !lad_must_probe_for(from) && !lad_hides_errors(comm);
}

/* These post t->wire. */
lad_err lad_post_send(lad_transfer *t);
lad_err lad_post_receive(lad_transfer *t);

/// Sets t->arrival from a receive that was posted. One that was withdrawn gives LAD_ERR_CANCELLED.
lad_err lad_read_posted(lad_transfer *t);

#endif
