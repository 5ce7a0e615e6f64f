/* What Lading keeps on a user's communicator. */
#ifndef LAD_COMM_PRIVATE_H
#define LAD_COMM_PRIVATE_H

#include "bridge/library.h"

/// Tags on the private_comm. The first two are the sparse exchange's.
enum { LAD_HALO_TAG = 2, LAD_FIRST_PLAN_TAG };

/// The ranks that share memory with this one.
typedef struct {
    bool known;
    MPI_Comm comm; ///< MPI_COMM_NULL if shared memory is not to be used
    int size;
    int *ranks; ///< theirs in the whole communicator, ascending
} lad_machine;

typedef struct {
    lad_attachment attachment;
    MPI_Comm private_comm; ///< a copy for Lading's own messages, which the user's can then never match
    unsigned sparse_round; ///< sparse exchanges so far
    unsigned plans;        ///< committed so far
    lad_machine machine;
} lad_private;

/// Collective. Makes the failure of the lowest rank that has one the failure of all. It allocates nothing.
lad_err lad_share_error(MPI_Comm comm, lad_err err);

/// Collective the first time, and then it fails on all ranks or on none. It is freed with the communicator.
lad_err lad_private_of(MPI_Comm comm, lad_private **out);

/// Likewise. Fills in p->machine.
lad_err lad_find_machine(lad_private *p);

/// A rank's number in the machine's communicator, or -1.
int lad_machine_rank(const lad_machine *machine, int rank);

#endif
