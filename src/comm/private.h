/* What Lading keeps on a user's communicator. */
#ifndef LAD_COMM_PRIVATE_H
#define LAD_COMM_PRIVATE_H

#include "bridge/library.h"

typedef struct {
    lad_attachment attachment;
    MPI_Comm twin;         ///< a copy for Lading's own messages, which the user's can then never match
    unsigned sparse_round; ///< sparse exchanges so far
} lad_private;

/// Collective the first time. It is freed with the communicator.
lad_err lad_private_of(MPI_Comm comm, lad_private **out);

#endif
