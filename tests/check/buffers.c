/* Buffers that are used while a background operation has them. For 2 ranks. */
#include "catalogue.h"

/// Rank 1 receives while rank 0 waits.
static lad_err deliver(void) { return rank == 0 ? lad_wait(&pending) : lad_recv(comm, ints, 0, .partial = true); }

/// Withdraws the pending receives, and passes `err` on.
static lad_err withdraw(lad_err err) {
    CHECK_OK(lad_cancel(&pending));
    CHECK_OK(lad_wait(&pending));
    return err;
}

WRONG(send_buffer_changed, BY_CHECK, 0, LAD_ERR_BUFFER, "@A: lad_send on rank 0: 'ints' was changed before its wait") {
    if (rank == 0) CHECK_OK(A(lad_send(comm, ints, 1, .async = &pending)));
    ints[99]++;
    return deliver();
}

WRONG(sent_column_changed, BY_CHECK, 0, LAD_ERR_BUFFER,
      "@A: lad_send on rank 0: 'column' was changed before its wait") {
    int grid[4][4] = {{0}};
    const lad_buf column = lad_slice(grid, LAD_ALL, 2);
    if (rank == 0) CHECK_OK(A(lad_send(comm, column, 1, .async = &pending)));
    grid[3][2] = 1;
    return deliver();
}

WRONG(reduction_input_changed, BY_CHECK, 0, LAD_ERR_BUFFER,
      "@A: lad_allreduce on rank 0: 'ints' was changed before its wait") {
    CHECK_OK(A(lad_allreduce(comm, ints, more_ints, LAD_BOR, .async = &pending)));
    if (rank == 0) ints[0]++;
    return lad_wait(&pending);
}

WRONG(broadcast_changed_on_the_root, BY_CHECK, 0, LAD_ERR_BUFFER,
      "@A: lad_bcast on rank 0: 'ints' was changed before its wait") {
    CHECK_OK(A(lad_bcast(comm, ints, .async = &pending)));
    if (rank == 0) ints[0]++;
    return lad_wait(&pending);
}

WRONG(two_receives_into_one_buffer, BY_CHECK, ALL_RANKS, LAD_ERR_OVERLAP,
      "@A: lad_recv on rank @R: 'ints' overlaps 'ints', which the lad_recv at @B has not finished filling") {
    CHECK_OK(B(lad_recv(comm, ints, 1 - rank, .async = &pending)));
    return withdraw(A(lad_recv(comm, ints, 1 - rank, .tag = 1, .async = &pending)));
}

WRONG(receives_that_share_one_element, BY_CHECK, ALL_RANKS, LAD_ERR_OVERLAP,
      "@A: lad_recv on rank @R: 'tail' overlaps 'ints', which the lad_recv at @B has not finished filling") {
    const lad_buf tail = lad_span(&ints[99], 1);
    CHECK_OK(B(lad_recv(comm, ints, 1 - rank, .async = &pending)));
    return withdraw(A(lad_recv(comm, tail, 1 - rank, .tag = 1)));
}

WRONG(send_before_the_receive_is_complete, BY_CHECK, ALL_RANKS, LAD_ERR_OVERLAP,
      "@A: lad_send on rank @R: 'ints' overlaps 'ints', which the lad_recv at @B has not finished filling") {
    CHECK_OK(B(lad_recv(comm, ints, 1 - rank, .async = &pending)));
    return withdraw(A(lad_send(comm, ints, 1 - rank, .tag = 1)));
}

WRONG(broadcast_into_a_pending_receive, BY_CHECK, ALL_RANKS, LAD_ERR_OVERLAP,
      "@A: lad_bcast on rank @R: 'ints' overlaps 'ints', which the lad_recv at @B has not finished filling") {
    CHECK_OK(B(lad_recv(comm, ints, 1 - rank, .async = &pending)));
    return withdraw(A(lad_bcast(comm, ints)));
}

CORRECT(change_beside_the_sent_column) {
    int grid[4][4] = {{0}};
    if (rank == 0) CHECK_OK(lad_send(comm, lad_slice(grid, LAD_ALL, 2), 1, .async = &pending));
    grid[3][1] = 1;
    return deliver();
}

CORRECT(receives_into_interleaved_columns) {
    int grid[4][4];
    CHECK_OK(lad_recv(comm, lad_slice(grid, LAD_ALL, 0), 1 - rank, .async = &pending));
    return withdraw(lad_recv(comm, lad_slice(grid, LAD_ALL, 1), 1 - rank, .async = &pending));
}

CORRECT(root_sends_what_it_is_broadcasting) {
    CHECK_OK(lad_bcast(comm, ints, .async = &pending));
    CHECK_OK(rank == 0 ? lad_send(comm, ints, 1) : lad_recv(comm, more_ints, 0));
    return lad_wait(&pending);
}

CORRECT(output_that_only_the_root_uses) {
    CHECK_OK(lad_reduce(comm, ints, more_ints, LAD_BOR, .async = &pending));
    CHECK_OK(rank == 0 ? lad_send(comm, ints, 1) : lad_recv(comm, more_ints, 0));
    return lad_wait(&pending);
}
