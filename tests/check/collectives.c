/* Collectives in which the last rank differs from the others. For 2 to 9 ranks. */
#include "catalogue.h"

static lad_vec(int) all; ///< output of any size

static lad_err then_wait(lad_err posted) { return posted ? posted : lad_wait(&pending); }

/// `buffer` as one int for each rank.
static lad_buf one_each(int *buffer) {
    static const int ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    return lad_parts(lad_span(buffer, last + 1), lad_span(&ones[0], last + 1));
}

static void add(int *left, const int *right) { *left += *right; }
LAD_OP(own_sum, int, add);

/* The call */

WRONG(another_call, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 calls lad_bcast at @A, but rank @L calls lad_barrier at @B") {
    if (rank < last) return A(lad_bcast(comm, ints));
    return B(lad_barrier(comm));
}

WRONG(reduce_against_allreduce, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 calls lad_allreduce at @A, but rank @L calls lad_reduce at @B") {
    if (rank < last) return A(lad_allreduce(comm, ints, more_ints, LAD_SUM));
    return B(lad_reduce(comm, ints, more_ints, LAD_SUM));
}

WRONG(call_against_its_v_form, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 calls lad_allgather at @A, but rank @L calls lad_allgatherv at @B") {
    if (rank < last) return A(lad_allgather(comm, ints, &all));
    return B(lad_allgatherv(comm, ints, &all));
}

WRONG(commit_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 calls lad_barrier at @A, but rank @L calls lad_commit at @B") {
    if (rank < last) return A(lad_barrier(comm));
    return B(lad_commit(comm, &plan));
}

WRONG(calls_in_another_order, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 calls lad_barrier at @A, but rank @L calls lad_bcast at @B") {
    if (rank == last) CHECK(lad_barrier(comm) == LAD_ERR_MISMATCH);
    const lad_err err = B(lad_bcast(comm, ints));
    return rank == last ? err : A(lad_barrier(comm));
}

/* Its arguments */

WRONG(another_root, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 has root 0 at @A, but rank @L has root 1 at @B") {
    if (rank < last) return A(lad_bcast(comm, ints));
    return B(lad_bcast(comm, ints, .root = 1));
}

WRONG(another_operation, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 applies LAD_SUM at @A, but rank @L applies LAD_MAX at @B") {
    if (rank < last) return A(lad_allreduce(comm, ints, more_ints, LAD_SUM));
    return B(lad_allreduce(comm, ints, more_ints, LAD_MAX));
}

WRONG(own_operation_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 applies LAD_SUM at @A, but rank @L applies own_sum at @B") {
    if (rank < last) return A(lad_scan(comm, ints, more_ints, LAD_SUM));
    return B(lad_scan(comm, ints, more_ints, own_sum));
}

WRONG(another_type, BY_CHECK, ALL_RANKS, LAD_ERR_TYPE,
      "*rank @R: rank 0 has 100 int at @A, but rank @L has 100 float at @B") {
    if (rank < last) return A(lad_bcast(comm, ints));
    return B(lad_bcast(comm, floats));
}

WRONG(another_field_order, BY_CHECK, ALL_RANKS, LAD_ERR_TYPE,
      "*rank @R: rank 0 has 1 id_first at @A, but rank @L has 1 mass_first at @B") {
    id_first mine = {0};
    mass_first theirs;
    if (rank < last) return A(lad_bcast(comm, &mine));
    return B(lad_bcast(comm, &theirs));
}

WRONG(another_type_in_gatherv, BY_CHECK, ALL_RANKS, LAD_ERR_TYPE,
      "*rank @R: rank 0 has int at @A, but rank @L has float at @B") {
    if (rank < last) return A(lad_gatherv(comm, ints, &all));
    return B(lad_gatherv(comm, floats, &all));
}

WRONG(another_type_in_sum, BY_CHECK, ALL_RANKS, LAD_ERR_TYPE,
      "*rank @R: rank 0 has 1 int at @A, but rank @L has 1 double at @B") {
    if (rank < last) CHECK(A(lad_sum(comm, 1)) == 0);
    if (rank == last) CHECK(B(lad_sum(comm, 1.0)) == 0);
    return lad_last_error()->code;
}

WRONG(another_count, BY_CHECK, ALL_RANKS, LAD_ERR_SIZE,
      "*rank @R: rank 0 has 100 int at @A, but rank @L has 1 int at @B") {
    int one;
    if (rank < last) return A(lad_bcast(comm, ints));
    return B(lad_bcast(comm, &one));
}

WRONG(another_count_in_reduction, BY_CHECK, ALL_RANKS, LAD_ERR_SIZE,
      "*rank @R: rank 0 has 100 int at @A, but rank @L has 1 int at @B") {
    if (rank < last) return A(lad_reduce(comm, ints, more_ints, LAD_SUM));
    return B(lad_reduce(comm, &rank, more_ints, LAD_SUM));
}

WRONG(another_count_in_gather, BY_CHECK, ALL_RANKS, LAD_ERR_SIZE,
      "*rank @R: rank 0 has 1 int at @A, but rank @L has 100 int at @B") {
    if (rank < last) return A(lad_gather(comm, &rank, &all));
    return B(lad_gather(comm, ints, &all));
}

WRONG(known_counts_that_are_wrong, BY_CHECK, ALL_RANKS, LAD_ERR_SIZE,
      "@A: lad_gatherv on rank @R: some rank expects a block of another size than its sender gives*") {
    const lad_buf mine = lad_span(&ints[0], rank == last ? 2 : 1);
    return A(lad_gatherv(comm, mine, one_each(more_ints), .counts_known = true));
}

/* The protocol */

WRONG(async_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 does not use .async at @A, but rank @L uses .async at @B") {
    if (rank < last) return A(lad_barrier(comm));
    return then_wait(B(lad_barrier(comm, .async = &pending)));
}

WRONG(counts_known_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 does not use .counts_known at @A, but rank @L uses .counts_known at @B") {
    if (rank < last) return A(lad_allgatherv(comm, &rank, one_each(ints)));
    return B(lad_allgatherv(comm, &rank, one_each(ints), .counts_known = true));
}

WRONG(large_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 does not use .large at @A, but rank @L uses .large at @B") {
    const lad_buf out = one_each(ints);
    if (rank < last) return A(lad_allgatherv(comm, &rank, out, .counts_known = true));
    return B(lad_allgatherv(comm, &rank, out, .counts_known = true, .large = true));
}

WRONG(sparse_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 does not use .sparse at @A, but rank @L uses .sparse at @B") {
    if (rank < last) return A(lad_alltoallv(comm, one_each(ints), &all));
    return B(lad_alltoallv(comm, one_each(ints), &all, .sparse = true));
}

WRONG(sparse_shuffle_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 does not use .sparse at @A, but rank @L uses .sparse at @B") {
    const int targets[100] = {0};
    if (rank < last) return A(lad_shuffle(comm, ints, targets, &all));
    return B(lad_shuffle(comm, ints, targets, &all, .sparse = true));
}

WRONG(in_place_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 does not use LAD_IN_PLACE at @A, but rank @L uses LAD_IN_PLACE at @B") {
    const lad_buf out = lad_span(&ints[0], last + 1);
    if (rank < last) return A(lad_allgather(comm, &rank, out));
    return B(lad_allgather(comm, LAD_IN_PLACE, out));
}

WRONG(reduction_in_place_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 does not use LAD_IN_PLACE at @A, but rank @L uses LAD_IN_PLACE at @B") {
    if (rank < last) return A(lad_allreduce(comm, ints, more_ints, LAD_SUM));
    return B(lad_allreduce(comm, LAD_IN_PLACE, more_ints, LAD_SUM));
}

WRONG(object_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 does not use lad_object at @A, but rank @L uses lad_object at @B") {
    id_first item = {0};
    if (rank < last) return A(lad_bcast(comm, &item));
    return B(lad_bcast(comm, lad_object(&item)));
}

/* In the background */

WRONG(another_type_in_background, BY_CHECK, ALL_RANKS, LAD_ERR_TYPE,
      "*rank @R: rank 0 has 100 int at @A, but rank @L has 100 float at @B") {
    if (rank < last) return then_wait(A(lad_bcast(comm, ints, .async = &pending)));
    return then_wait(B(lad_bcast(comm, floats, .async = &pending)));
}

WRONG(another_root_in_background, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 has root 0 at @A, but rank @L has root 1 at @B") {
    if (rank < last) return then_wait(A(lad_bcast(comm, ints, .async = &pending)));
    return then_wait(B(lad_bcast(comm, ints, .root = 1, .async = &pending)));
}

WRONG(another_count_in_background, BY_CHECK, ALL_RANKS, LAD_ERR_SIZE,
      "*rank @R: rank 0 has 100 int at @A, but rank @L has 50 int at @B") {
    if (rank < last) return then_wait(A(lad_bcast(comm, ints, .async = &pending)));
    return then_wait(B(lad_bcast(comm, lad_span(&ints[0], 50), .async = &pending)));
}

WRONG(another_call_in_background, BY_CHECK, ALL_RANKS, LAD_ERR_MISMATCH,
      "*rank @R: rank 0 calls lad_bcast at @A, but rank @L calls lad_allreduce at @B") {
    if (rank < last) return then_wait(A(lad_bcast(comm, ints, .async = &pending)));
    return then_wait(B(lad_allreduce(comm, ints, more_ints, LAD_SUM, .async = &pending)));
}

/* A refusal on one rank, which would leave the others waiting */

WRONG(bad_root_on_one_rank, BY_CHECK, ALL_RANKS, LAD_ERR_RANK,
      "@A: lad_bcast on rank @R: rank @L's lad_bcast at @B was refused: no such rank",
      "@B: lad_bcast on rank @L: the root is 99, but the ranks are 0 to @L") {
    if (rank < last) return A(lad_bcast(comm, ints));
    return B(lad_bcast(comm, ints, .root = 99));
}

WRONG(small_output_on_the_root, BY_CHECK, ALL_RANKS, LAD_ERR_SIZE,
      "@A: lad_gather on rank @R: rank @L's lad_gather at @A was refused: sizes do not agree",
      "@A: lad_gather on rank @L: 'more_ints' holds 100 int, but * ranks x 100 need *") {
    return A(lad_gather(comm, ints, more_ints, .root = last));
}

WRONG(bad_root_in_background, BY_CHECK, ALL_RANKS, LAD_ERR_RANK,
      "@A: lad_bcast on rank @R: rank @L's lad_bcast at @B was refused: no such rank",
      "@B: lad_bcast on rank @L: the root is 99, but the ranks are 0 to @L") {
    if (rank < last) return then_wait(A(lad_bcast(comm, ints, .async = &pending)));
    return B(lad_bcast(comm, ints, .root = 99, .async = &pending));
}

/* Correct programs */

CORRECT(good_call_after_a_mismatch) {
    CHECK(lad_bcast(comm, ints, .root = rank) == LAD_ERR_MISMATCH);
    CHECK(lad_sum(comm, 1) == last + 1);
    return LAD_OK;
}

CORRECT(another_layout_on_one_rank) {
    int row[2] = {3, 4}, grid[2][2] = {{0}};
    if (rank < last) return lad_bcast(comm, row);
    CHECK_OK(lad_bcast(comm, lad_slice(grid, LAD_ALL, 1)));
    CHECK(grid[0][1] == 3 && grid[1][1] == 4);
    return LAD_OK;
}

/// The last rank joins only after the others have started and tested, so none of that may wait for it.
CORRECT(background_collective_does_not_block) {
    int sum = 0;
    bool done = true;
    if (rank == last) MPI_Barrier(MPI_COMM_WORLD);
    CHECK_OK(lad_allreduce(comm, &rank, &sum, LAD_SUM, .async = &pending));
    if (rank < last) {
        CHECK_OK(lad_test(&pending, &done));
        CHECK(!done);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    CHECK_OK(lad_wait(&pending));
    CHECK(sum == last * (last + 1) / 2);
    return LAD_OK;
}
