/* The steps of the MPI transport that the checked one shares. */
#ifndef LAD_TRANSPORT_MESSAGE_H
#define LAD_TRANSPORT_MESSAGE_H

#include "transport/transfer.h"

/// Only probing first keeps a message that is too long from overrunning its buffer on Open MPI.
/// From this size on a message waits for its receive anyway, and the probe adds little.
enum { LAD_PROBE_FROM = 16 << 10 };

/* These post t->wire. */
lad_err lad_post_send(lad_transfer *t);
lad_err lad_post_receive(lad_transfer *t);

/// Sets t->arrival from a receive that was posted. One that was withdrawn gives LAD_ERR_CANCELLED.
lad_err lad_read_posted(lad_transfer *t);

#endif
