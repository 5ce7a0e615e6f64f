/* The short path for small buffers, which packs on the stack and calls MPI. It posts the very messages that the
 * general path would. Each function returns LAD_DECLINED, having done nothing, for a call that needs that. */
#ifndef LAD_P2P_SMALL_H
#define LAD_P2P_SMALL_H

#include "context/context.h"

#include <lading/p2p.h>

lad_err lad_send_small(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o);
lad_err lad_recv_small(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o);
lad_err lad_sendrecv_small(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                           const lad_sendrecv_opts *o);

#endif
