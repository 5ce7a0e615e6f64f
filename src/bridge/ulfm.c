#include "bridge/ulfm.h"

#if LAD_HAVE_ULFM
bool lad_ulfm_is_on(void) {
    const int *on = NULL;
    int found = 0;
    if (!lad_library.in_session) MPI_Comm_get_attr(MPI_COMM_WORLD, MPIX_FT, &on, &found);
    return found && *on;
}

bool lad_is_revoked(MPI_Comm comm) {
    int revoked = 0;
    if (comm != MPI_COMM_NULL) MPIX_Comm_is_revoked(comm, &revoked);
    return revoked;
}

int lad_revoke_comm(MPI_Comm comm) {
    return comm == MPI_COMM_NULL || lad_is_revoked(comm) ? MPI_SUCCESS : MPIX_Comm_revoke(comm);
}

int lad_shrink_comm(MPI_Comm comm, MPI_Comm *survivors) { return MPIX_Comm_shrink(comm, survivors); }

void lad_withdraw_stranded(MPI_Request *request, int mpi_code) {
    if (mpi_code != MPIX_ERR_PROC_FAILED_PENDING || *request == MPI_REQUEST_NULL) return;
    MPI_Cancel(request);
    MPI_Wait(request, MPI_STATUS_IGNORE);
}
#else
bool lad_ulfm_is_on(void) { return false; }

bool lad_is_revoked(MPI_Comm comm) { return (void)comm, false; }

int lad_revoke_comm(MPI_Comm comm) { return (void)comm, MPI_SUCCESS; }

// NOLINTBEGIN(readability-non-const-parameter): with ULFM they are written
int lad_shrink_comm(MPI_Comm comm, MPI_Comm *survivors) { return (void)comm, (void)survivors, MPI_SUCCESS; }

void lad_withdraw_stranded(MPI_Request *request, int mpi_code) { (void)request, (void)mpi_code; }
// NOLINTEND(readability-non-const-parameter)
#endif
