/* Ranks that die, and communicators that are revoked. */
#include "support/job.h"

#include <signal.h>
#include <stdlib.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

TEST(without_ulfm) {
    MPI_Comm survivors = MPI_COMM_NULL;
    CHECK_FAILS(lad_revoke(comm), LAD_ERR_UNSUPPORTED, "--with-ft ulfm");
    CHECK_FAILS(lad_shrink(comm, &survivors), LAD_ERR_UNSUPPORTED, "--with-ft ulfm");
    CHECK(survivors == MPI_COMM_NULL && lad_sum(comm, 1) == size);
}

static bool is_failure(lad_err err) { return err == LAD_ERR_PEER_FAILED || err == LAD_ERR_REVOKED; }

static void let_the_last_rank_die(void) {
    if (rank == size - 1) (void)raise(SIGKILL);
}

static void recover(int expected) {
    MPI_Comm survivors;
    CHECK_OK(lad_shrink(comm, &survivors));
    if (lad_sum(survivors, !check_failures) == expected && rank == 0) puts("the survivors agree");
    (void)fflush(stdout);
    MPI_Comm_free(&survivors);
    job_end();
}

/// Only one rank has the dead one as a peer, and nobody calls lad_revoke.
TEST_ALONE(a_plan_meets_a_dead_peer) {
    job_begin(MPI_THREAD_SINGLE);
    static int in[4096], out[4096];
    int sum;
    lad_plan chain = {0}, total = {0};
    CHECK_OK(lad_sendrecv(comm, in, rank ? rank - 1 : MPI_PROC_NULL, out, rank < size - 1 ? rank + 1 : MPI_PROC_NULL,
                          .plan = &chain));
    CHECK_OK(lad_allreduce(comm, &rank, &sum, LAD_SUM, .plan = &total));
    CHECK(!lad_commit(comm, &chain) && !lad_commit(comm, &total) && !lad_execute(&chain) && !lad_execute(&total));
    let_the_last_rank_die();
    lad_err err = LAD_OK;
    for (int round = 0; round < size && !err; round++) err = lad_execute(&chain);
    CHECK(is_failure(err) && is_failure(lad_execute(&total)));
    CHECK(!lad_plan_free(&chain) && !lad_plan_free(&total));
    recover(size - 1);
}

TEST_ALONE(a_group_meets_a_dead_peer) {
    job_begin(MPI_THREAD_SINGLE);
    int x[3][2] = {{0}};
    lad_vec(int) v = {0};
    lad_group g = {0};
    lad_barrier(comm);
    let_the_last_rank_die();
    lad_recv(comm, x[0], size - 1, .async = &g);
    lad_recv(comm, lad_slice(x, lad_range(1, 3), 0), MPI_ANY_SOURCE, .async = &g);
    CHECK_FAILS(lad_wait(&g), LAD_ERR_PEER_FAILED, "");
    CHECK_FAILS(lad_recv(comm, &v, size - 1), LAD_ERR_PEER_FAILED, "");
    if (rank < 2) CHECK(!lad_sendrecv(comm, &size, !rank, lad_span(x[0], 1), !rank, .tag = 1) && x[0][0] == size);
    CHECK(!lad_pending(&g) && !x[1][0]);
    recover(size - 1);
}

TEST_ALONE(a_grid_meets_a_dead_peer) {
    job_begin(MPI_THREAD_SINGLE);
    lad_grid g, other;
    lad_vec(int) v = {0};
    CHECK_OK(lad_grid_create(comm, lad_shape(40, 40), &g, .width = 1, .ranks = {0, 1}));
    double *u = lad_grid_alloc(&g, sizeof *u);
    lad_err err = LAD_OK;
    for (int step = 0; step < 100 && !err; step++) {
        if (step == 50) let_the_last_rank_die();
        err = lad_halo(comm, lad_on(&g, u));
    }
    CHECK(is_failure(err) && !lad_revoke(comm));
    CHECK(is_failure(lad_save(comm, "never.npy", lad_on(&g, u))) && is_failure(lad_sort(comm, &v)));
    CHECK(is_failure(lad_grid_create(comm, lad_shape(4), &other)) && !lad_grid_free(&g));
    free(u);
    recover(size - 1);
}

/// Rank 0 revokes behind Lading's back, while the others wait in a plan, a sparse exchange and a sort.
TEST_ALONE(a_revocation_ends_every_wait) {
    job_begin(MPI_THREAD_SINGLE);
    int x = 0;
    lad_vec(int) v = {0};
    lad_plan p = {0};
    if (rank < 2) CHECK_OK(rank ? lad_recv(comm, &x, 0, .plan = &p) : lad_send(comm, &x, 1, .plan = &p));
    CHECK_OK(lad_commit(comm, &p));
    if (rank == 0) {
        for (const double start = lad_wtime(); lad_wtime() < start + 0.5;) continue;
#ifdef OMPI_HAVE_MPI_EXT_FTMPI
        MPIX_Comm_revoke(comm);
#endif
    } else {
        CHECK_FAILS(rank == 1   ? lad_execute(&p)
                    : rank == 2 ? lad_shuffle(comm, &v, &v, &v, .sparse = true)
                                : lad_sort(comm, &v),
                    LAD_ERR_REVOKED, "");
    }
    CHECK_FAILS(lad_start(&p), LAD_ERR_REVOKED, "revoked");
    CHECK_OK(lad_plan_free(&p));
    recover(size);
}
