/* The short path for small buffers, which packs on the stack and calls MPI. It posts the very messages that the
 * general path would, and passes any call that needs that on to it. */
#ifndef LAD_P2P_SMALL_H
#define LAD_P2P_SMALL_H

#include "context/context.h"

#include <lading/p2p.h>

/// Whether a short path that reaches so many peers may take this peer and this tag.
LAD_ALWAYS_INLINE bool lad_may_address(unsigned peers, int peer, int tag, bool wildcards) {
    return (__builtin_expect((unsigned)peer < peers, 1) ||
            (peers && (peer == MPI_PROC_NULL || (wildcards && peer == MPI_ANY_SOURCE)))) &&
           (__builtin_expect((unsigned)tag <= (unsigned)lad_library.largest_tag, 1) ||
            (wildcards && tag == MPI_ANY_TAG));
}

/* The general path. The options may be of any release. */
lad_err lad_send_generally(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *opts);
lad_err lad_recv_generally(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *opts);
lad_err lad_sendrecv_generally(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                               const lad_sendrecv_opts *opts);

#endif
