/* Lading's own MPI session, for programs that never call MPI_Init. */
#ifndef LAD_BRIDGE_SESSION_H
#define LAD_BRIDGE_SESSION_H

#include "bridge/guard.h"

/* Open MPI 5 has sessions, though it calls itself MPI 3.1. */
#if MPI_VERSION >= 4 || (defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5)
#define LAD_HAVE_SESSIONS 1
#else
#define LAD_HAVE_SESSIONS 0
#endif

/// *self becomes a communicator of this process alone.
lad_err lad_session_open(MPI_Comm *self);
void lad_session_close(MPI_Comm *self);

#endif
