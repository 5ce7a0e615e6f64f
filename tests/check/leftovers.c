/* What the last rank leaves behind at the end. Each program takes a launch of its own. */
#include "catalogue.h"

#define TOLD "lad_finalize on rank @R: rank @L's lad_finalize * was refused: call at the wrong time"

static lad_err send_to_nobody(void) {
    CHECK_OK(lad_barrier(comm)); // only a communicator that the receiver has used through Lading is searched
    if (rank == 0) CHECK_OK(B(lad_send(comm, &rank, last, .tag = 8, .async = &pending)));
    if (rank == last) MPI_Probe(0, 8, comm, MPI_STATUS_IGNORE); // so that it is sure to have arrived
    return lad_wait(&pending);
}

WRONG_ALONE(group_never_waited_for, BY_CHECK, ALL_RANKS, LAD_ERR_STATE, TOLD,
            "lad_finalize on rank @L: the lad_send at @A was never waited for (and 1 more are open)") {
    if (rank < last) return LAD_OK;
    CHECK_OK(A(lad_send(comm, ints, MPI_PROC_NULL, .async = &pending)));
    return lad_recv(comm, floats, MPI_PROC_NULL, .async = &pending);
}

WRONG_ALONE(plan_never_freed, BY_CHECK, ALL_RANKS, LAD_ERR_STATE, TOLD,
            "lad_finalize on rank @L: the plan at @A was never freed") {
    return rank == last ? A(lad_send(comm, ints, 0, .plan = &plan)) : LAD_OK;
}

WRONG_ALONE(message_never_received, BY_CHECK, ALL_RANKS, LAD_ERR_STATE, TOLD,
            "lad_finalize on rank @L: a message with tag 8 from rank 0 is there, sent at @B, and was never received") {
    return send_to_nobody();
}

WRONG_ALONE(message_freed_with_its_communicator, BY_CHECK, ALL_RANKS, LAD_ERR_STATE, TOLD,
            "lad_finalize on rank @L: a message with tag 8 from rank 0 is there, sent at @B, and was never received") {
    const lad_err err = send_to_nobody();
    MPI_Comm_free(&comm);
    return err;
}

/// Only for the default error handler. The others finalize here, before the runner's own collective.
WRONG_ALONE(collective_against_finalize, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH, "") {
    return rank == last ? lad_barrier(MPI_COMM_WORLD) : lad_finalize();
}
