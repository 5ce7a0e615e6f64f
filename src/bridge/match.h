/* Receiving a message whose size is learnt first. */
#ifndef LAD_BRIDGE_MATCH_H
#define LAD_BRIDGE_MATCH_H

#include "bridge/wire.h"

/// What a probe or a receive has found.
typedef struct {
    bool found;
    int source, tag;
    size_t size;
} lad_envelope;

/// A message that has been taken out of MPI's matching. It must be passed to lad_receive_or_drop.
typedef struct {
    lad_envelope envelope;
    MPI_Message handle;
} lad_match;

lad_err lad_read_envelope(const MPI_Status *status, lad_envelope *out);

/// The size in a status, for a message below 2 GiB. It is on the path of the smallest messages.
static inline size_t lad_quick_size(const MPI_Status *status) {
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION <= 5
    return status->_ucount; // part of its ABI
#elif LAD_FAMILY_ == LAD_FAMILY_MPICH_
    return (unsigned)status->count_lo; // the same
#else
    int size = 0;
    MPI_Get_count(status, MPI_BYTE, &size);
    return (size_t)size;
#endif
}

/// Looks for a message, and leaves it where it is.
lad_err lad_probe_message(MPI_Comm comm, int source, int tag, bool wait, lad_envelope *out);

lad_err lad_match_message(MPI_Comm comm, int source, int tag, bool wait, lad_match *out);

/// Receives the message into `wire`. After a `refusal` it drops the message instead, so that the sender goes on, and
/// returns that. Dropping needs no memory, and leaves the last error alone.
lad_err lad_receive_or_drop(lad_match *match, lad_err refusal, const lad_wire *wire);

#endif
