/* Programs that would wait for ever. For 2 ranks, with LADING_TIMEOUT=0.3. */
#include "catalogue.h"
#include "clock.h"

/// Waits, without a time limit, until the other rank has got this far too. Passes `err` on.
static lad_err meet(lad_err err) {
    MPI_Barrier(MPI_COMM_WORLD);
    return err;
}

WRONG(receive_without_send, BY_CHECK, 1, LAD_ERR_TIMEOUT,
      "@A: lad_recv on rank @R: after 0.3 s, still waiting for tag 7 from rank 0") {
    return rank == 1 ? STUCK(A(lad_recv(comm, ints, 0, .tag = 7))) : LAD_OK;
}

WRONG(probe_without_send, BY_CHECK, 1, LAD_ERR_TIMEOUT,
      "@A: lad_probe on rank @R: after 0.3 s, still waiting for any tag from any rank") {
    lad_status status;
    return rank == 1 ? STUCK(A(lad_probe(comm, MPI_ANY_SOURCE, &status, .tag = MPI_ANY_TAG))) : LAD_OK;
}

WRONG(send_without_receive, BY_CHECK, 0, LAD_ERR_TIMEOUT,
      "@A: lad_send on rank @R: after 0.3 s, still waiting for rank 1 to receive tag 7") {
    if (rank == 0) return meet(STUCK(A(lad_send(comm, ints, 1, .tag = 7))));
    meet(LAD_OK);
    return lad_recv(comm, ints, 0, .tag = 7);
}

WRONG(wrong_tag, BY_CHECK, 1, LAD_ERR_TIMEOUT,
      "@A: lad_recv on rank @R: after 0.3 s, still waiting for tag 7 from rank 0; a message with tag 8 from rank 0 is "
      "there, sent at @B") {
    if (rank == 0) CHECK_OK(B(lad_send(comm, &rank, 1, .tag = 8, .async = &pending)));
    if (rank == 0) return lad_wait(&pending);
    int value;
    MPI_Probe(0, 8, comm, MPI_STATUS_IGNORE); // so that it is sure to have arrived
    const lad_err err = STUCK(A(lad_recv(comm, &value, 0, .tag = 7)));
    CHECK_OK(lad_recv(comm, &value, 0, .tag = 8));
    return err;
}

WRONG(both_receive_first, BY_CHECK, ALL_RANKS, LAD_ERR_TIMEOUT,
      "@A: lad_recv on rank @R: after 0.3 s, still waiting for tag 0 from rank *") {
    meet(LAD_OK);
    return STUCK(A(lad_recv(comm, ints, 1 - rank)));
}

static bool other_has_sent(void) {
    int found = 0;
    MPI_Iprobe(1 - rank, 0, comm, &found, MPI_STATUS_IGNORE);
    return found;
}

/// The first rank to give up reads the other's message to describe it, which may let that send complete.
WRONG(both_send_first, BY_CHECK, SOME_RANK, LAD_ERR_TIMEOUT,
      "@A: lad_send on rank @R: after 0.3 s, still waiting for rank * to receive tag 0; a message with tag 0 from rank "
      "* is there, sent at @A") {
    const lad_err err = meet(STUCK_ONCE(other_has_sent, A(lad_send(comm, &rank, 1 - rank))));
    int value;
    CHECK_OK(lad_recv(comm, &value, 1 - rank));
    return err;
}

WRONG(group_without_send, BY_CHECK, 1, LAD_ERR_TIMEOUT,
      "@A: lad_recv on rank @R: after 0.3 s, still waiting for tag 7 from rank 0") {
    if (rank == 1) CHECK_OK(A(lad_recv(comm, ints, 0, .tag = 7, .async = &pending)));
    return STUCK(lad_wait(&pending));
}

WRONG(collective_on_one_rank, BY_CHECK, 0, LAD_ERR_TIMEOUT,
      "@A: lad_barrier on rank @R: after 0.3 s, still waiting for rank 1 to call it too") {
    return rank == 0 ? STUCK(A(lad_barrier(comm))) : LAD_OK;
}

WRONG(second_collective_on_one_rank, BY_CHECK, 0, LAD_ERR_TIMEOUT,
      "@A: lad_bcast on rank @R: after 0.3 s, still waiting for rank 1 to call it too") {
    CHECK_OK(lad_barrier(comm));
    return rank == 0 ? STUCK(A(lad_bcast(comm, ints))) : LAD_OK;
}

WRONG(background_collective_on_one_rank, BY_CHECK, 0, LAD_ERR_TIMEOUT,
      "@A: lad_barrier on rank @R: after 0.3 s, still waiting for rank 1 to call it too") {
    if (rank == 0) CHECK_OK(A(lad_barrier(comm, .async = &pending)));
    return STUCK(lad_wait(&pending));
}

WRONG(plan_started_on_one_rank, BY_CHECK, 0, LAD_ERR_TIMEOUT,
      "@A: lad_wait on rank @R: after 0.3 s, still waiting for rank 1 to start the plan") {
    CHECK_OK(lad_sendrecv(comm, ints, 1 - rank, more_ints, 1 - rank, .plan = &plan));
    CHECK_OK(meet(lad_commit(comm, &plan)));
    if (rank == 0) CHECK_OK(A(lad_start(&plan)));
    const lad_err err = meet(STUCK(lad_wait(&plan)));
    if (rank == 1) CHECK_OK(lad_start(&plan));
    CHECK_OK(lad_plan_free(&plan));
    return err;
}
