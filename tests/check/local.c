/* Mistakes that are caught without LADING_CHECK, and in the same way with it. For 2 ranks. */
#include "catalogue.h"

static lad_err commit_and_free(void) {
    const lad_err err = lad_commit(comm, &plan);
    CHECK_OK(lad_plan_free(&plan));
    return err;
}

/* Wrong arguments */

WRONG(destination_too_high, LOCALLY, ALL_RANKS, LAD_ERR_RANK,
      "@A: lad_send on rank @R: the destination is 2, but the ranks are 0 to 1") {
    return A(lad_send(comm, ints, 2));
}

WRONG(negative_source, LOCALLY, ALL_RANKS, LAD_ERR_RANK,
      "@A: lad_recv on rank @R: the source is -77, but the ranks are 0 to 1") {
    return A(lad_recv(comm, ints, -77));
}

WRONG(root_too_high, LOCALLY, ALL_RANKS, LAD_ERR_RANK,
      "@A: lad_bcast on rank @R: the root is 2, but the ranks are 0 to 1") {
    return A(lad_bcast(comm, ints, .root = 2));
}

WRONG(negative_tag, LOCALLY, ALL_RANKS, LAD_ERR_TAG, "@A: lad_recv on rank @R: the tag is -77, but tags are 0 to *") {
    return A(lad_recv(comm, ints, 0, .tag = -77));
}

WRONG(wildcard_tag_in_send, LOCALLY, ALL_RANKS, LAD_ERR_TAG,
      "@A: lad_send on rank @R: the tag is -*, but tags are 0 to *") {
    return A(lad_send(comm, ints, 0, .tag = MPI_ANY_TAG));
}

WRONG(null_communicator, LOCALLY, ALL_RANKS, LAD_ERR_COMM,
      "@A: lad_barrier on rank @R: the communicator is MPI_COMM_NULL") {
    return A(lad_barrier(MPI_COMM_NULL));
}

WRONG(null_buffer, LOCALLY, ALL_RANKS, LAD_ERR_BUFFER,
      "@A: lad_send on rank @R: 'lad_span(nothing, 3)': it has 3 int at NULL") {
    const int *nothing = NULL;
    return A(lad_send(comm, lad_span(nothing, 3), 0));
}

WRONG(negative_count, LOCALLY, ALL_RANKS, LAD_ERR_ARG,
      "@A: lad_send on rank @R: 'lad_span(ints, -1)': a length of -1 is negative") {
    return A(lad_send(comm, lad_span(ints, -1), 0));
}

WRONG(slice_past_the_end, LOCALLY, ALL_RANKS, LAD_ERR_INDEX,
      "@A: lad_send on rank @R: 'lad_slice(ints, lad_range(0, 101))': the range from 0 to 101 by 1 does not fit "
      "axis 0, which has 100 elements") {
    return A(lad_send(comm, lad_slice(ints, lad_range(0, 101)), 0));
}

WRONG(bitwise_operation_on_floats, LOCALLY, ALL_RANKS, LAD_ERR_OP,
      "@A: lad_allreduce on rank @R: LAD_BXOR means nothing for the float in 'floats'") {
    return A(lad_allreduce(comm, LAD_IN_PLACE, floats, LAD_BXOR));
}

WRONG(location_without_index, LOCALLY, ALL_RANKS, LAD_ERR_OP,
      "@A: lad_allreduce on rank @R: LAD_MINLOC takes a struct of a value and an index, but 'ints' holds int") {
    return A(lad_allreduce(comm, ints, more_ints, LAD_MINLOC));
}

WRONG(halo_without_topology, LOCALLY, ALL_RANKS, LAD_ERR_COMM,
      "@A: lad_halo on rank @R: the communicator is not Cartesian: make it with MPI_Cart_create, or write "
      "lad_on(&grid, u)") {
    return A(lad_halo(comm, floats));
}

/* Arguments that do not fit each other */

WRONG(output_too_small, LOCALLY, ALL_RANKS, LAD_ERR_SIZE,
      "@A: lad_allgather on rank @R: 'more_ints' holds 100 int, but 2 ranks x 100 need 200") {
    return A(lad_allgather(comm, ints, more_ints));
}

WRONG(output_of_another_type, LOCALLY, ALL_RANKS, LAD_ERR_TYPE,
      "@A: lad_allreduce on rank @R: 'ints' holds int, which cannot arrive as the float of 'floats'") {
    return A(lad_allreduce(comm, ints, floats, LAD_SUM));
}

WRONG(shares_that_do_not_divide, LOCALLY, ALL_RANKS, LAD_ERR_SIZE,
      "@A: lad_alltoall on rank @R: 'three' holds 3 int, which do not divide among 2 ranks") {
    int three[3] = {0}, out[3];
    return A(lad_alltoall(comm, three, out));
}

WRONG(input_overlaps_output, LOCALLY, ALL_RANKS, LAD_ERR_OVERLAP,
      "@A: lad_allreduce on rank @R: the input 'in' overlaps the output 'out'") {
    const lad_buf in = lad_span(&ints[0], 10), out = lad_span(&ints[5], 10);
    return A(lad_allreduce(comm, in, out, LAD_SUM));
}

WRONG(message_too_short, LOCALLY, 1, LAD_ERR_SIZE,
      test_is_checked()
          ? "@A: lad_recv on rank 1: 'ints' holds 100 int, but rank 0 sent 1 int; pass .partial = true to accept less*"
          : "@A: lad_recv on rank 1: 'ints' holds 100 int (400 bytes), but rank 0 sent 4 bytes; the types may differ, "
            "and if they do not, .partial = true accepts less") {
    if (rank == 0) return lad_send(comm, &rank, 1);
    return A(lad_recv(comm, ints, 0));
}

WRONG(plan_with_unmatched_send, LOCALLY, ALL_RANKS, LAD_ERR_MISMATCH,
      "local.c:*: lad_commit on rank 0: rank 0 sends tag 7 at @A, but rank 1 has no receive for it (found on rank 1)",
      "local.c:*: lad_commit on rank 1: rank 0 sends tag 7 at @A, but rank 1 has no receive for it") {
    if (rank == 0) CHECK_OK(A(lad_send(comm, ints, 1, .tag = 7, .plan = &plan)));
    return commit_and_free();
}

WRONG(
    plan_with_two_types, LOCALLY, ALL_RANKS, LAD_ERR_TYPE,
    "local.c:*: lad_commit on rank 0: rank 1 expects 100 float at @A, but rank 0 sends 100 int at @B (found on rank 1)",
    "local.c:*: lad_commit on rank 1: rank 1 expects 100 float at @A, but rank 0 sends 100 int at @B") {
    if (rank == 0) CHECK_OK(B(lad_send(comm, ints, 1, .plan = &plan)));
    if (rank == 1) CHECK_OK(A(lad_recv(comm, floats, 0, .plan = &plan)));
    return commit_and_free();
}

/* Missing calls */

WRONG(
    receive_without_reserve, LOCALLY, ALL_RANKS, LAD_ERR_SIZE,
    "@A: lad_recv on rank @R: '&v' has no room: a background receive cannot grow a vector, so call lad_reserve first") {
    lad_vec(int) v = {0};
    return A(lad_recv(comm, &v, 0, .async = &pending));
}

WRONG(start_without_commit, LOCALLY, ALL_RANKS, LAD_ERR_STATE,
      "@A: lad_start on rank @R: the plan is not committed: call lad_commit first") {
    return A(lad_start(&plan));
}

WRONG(second_start_without_wait, LOCALLY, ALL_RANKS, LAD_ERR_STATE,
      "@A: lad_start on rank @R: the plan is still running since @B: call lad_wait first") {
    CHECK_OK(lad_sendrecv(comm, ints, 1 - rank, more_ints, 1 - rank, .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    CHECK_OK(B(lad_start(&plan)));
    const lad_err err = A(lad_start(&plan));
    CHECK_OK(lad_plan_free(&plan));
    return err;
}
