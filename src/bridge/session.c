#include "bridge/session.h"

#if LAD_HAVE_SESSIONS

static MPI_Session session;

lad_err lad_session_open(MPI_Comm *self) {
    MPI_Group group;
    LAD_TRY_MPI(MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session));
    LAD_TRY_MPI(MPI_Group_from_session_pset(session, "mpi://SELF", &group));
    const lad_err err = LAD_MPI(MPI_Comm_create_from_group(group, "lading", MPI_INFO_NULL, MPI_ERRORS_RETURN, self));
    MPI_Group_free(&group);
    return err;
}

void lad_session_close(MPI_Comm *self) {
    MPI_Comm_free(self);
    MPI_Session_finalize(&session);
}

#else

lad_err lad_session_open(MPI_Comm *self) {
    *self = MPI_COMM_NULL;
    return LAD_FAIL(LAD_ERR_UNSUPPORTED, "this MPI library has no sessions");
}

void lad_session_close(MPI_Comm *self) { *self = MPI_COMM_NULL; }

#endif
