/* What the short paths leave to code that is compiled as usual. */
#ifndef LAD_P2P_SPAN_H
#define LAD_P2P_SPAN_H

#include "bridge/guard.h"

/// Raises the error of a short receive: MPI's `failure`, or else a message of another size.
lad_err lad_fail_short_receive(MPI_Comm comm, void *out, size_t count, const lad_type *type, const char *site,
                               lad_err failure, const MPI_Status *status) __attribute__((cold));

#endif
