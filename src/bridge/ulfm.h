/* User-level failure mitigation, the extension with which a job outlives a rank. Only Open MPI 5's recovers. */
#ifndef LAD_BRIDGE_ULFM_H
#define LAD_BRIDGE_ULFM_H

#include "bridge/library.h"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#if defined(OMPI_HAVE_MPI_EXT_FTMPI) && OMPI_HAVE_MPI_EXT_FTMPI
#define LAD_HAVE_ULFM 1
#else
#define LAD_HAVE_ULFM 0
#endif

/// Whether the job was started with it.
bool lad_ulfm_is_on(void);

/* These return MPI's code, and do nothing for MPI_COMM_NULL or without ULFM. */
int lad_revoke_comm(MPI_Comm comm);
int lad_shrink_comm(MPI_Comm comm, MPI_Comm *survivors);

bool lad_is_revoked(MPI_Comm comm);

/// A receive from any source that fails because some rank has is still active. This ends it, so that its memory may go.
void lad_withdraw_stranded(MPI_Request *request, int mpi_code);

#endif
