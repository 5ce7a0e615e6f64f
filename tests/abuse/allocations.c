/* Fails each of Lading's allocations in turn. The scenarios are for one rank. The cases of this file are for any
 * number: in their calls, one rank's failure must become that of all. */
#include "allocator.h"
#include "scene.h"

#include "base/settings.h"
#include "support/handles.h"
#include "support/job.h"
#include "transport/shared.h"

enum { N = 400 }; // enough for staging to leave the arena, and for tables to grow

static scene stage;
static long doomed; ///< the number of the allocation that fails
static bool for_good;

static void doom(void) { fail_allocation(doomed, for_good); }

static bool on_any_rank(bool truth) {
    MPI_Allreduce(MPI_IN_PLACE, &truth, 1, MPI_C_BOOL, MPI_LOR, comm);
    return truth;
}

/// Idle shared memory is given back first, since a commit that lacks memory does that too.
static long things_alive(void) {
    MPI_Barrier(comm); // the other ranks have let go of theirs
    lad_shared_trim_mappings();
    lad_shared_trim_segments();
    long things = blocks_alive;
    for (int kind = 0; kind < HANDLE_KINDS; kind++) things += handles_alive[kind];
    return things;
}

/// Repeats an attempt with each allocation doomed, until it has made them all, and so works.
/// An attempt may leave something in a cache, which renumbers the allocations, so the sweep starts again.
/// A cache fills once, but a leak comes back every time.
static void sweep(void (*attempt)(const void *), const void *what) {
    doomed = 1;
    for (int restarts = 0; CHECK(restarts < 40);) {
        check_context("allocation %ld%s", doomed, for_good ? " and all after it" : "");
        const long before = things_alive();
        attempt(what);
        const bool has_kept = on_any_rank(things_alive() != before);
        if (!has_kept && !on_any_rank(allocation_failed)) return;
        restarts += has_kept;
        doomed = has_kept ? 1 : doomed + 1;
    }
}

/// A commit may succeed after a failed allocation, since it can do without shared memory.
static void check_outcome(lad_err err, bool commits) {
    const bool failed = on_any_rank(allocation_failed) && (!commits || on_any_rank(err));
    const char *cause = size == 1 ? "cannot allocate" : ""; // another rank may know only the code
    CHECK_FAILS(err, failed ? LAD_ERR_NO_MEMORY : LAD_OK, failed ? cause : "");
}

static void check_no_message_is_left(MPI_Comm on) {
    int is_left = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, on, &is_left, MPI_STATUS_IGNORE);
    if (!CHECK(!is_left)) MPI_Abort(comm, 1); // it would spoil all that follows
}

static void attempt_scenario(const void *what) {
    lad_err err;
    const char *complaint = play(what, &stage, N, &err);
    check_that(!complaint, __FILE__, __LINE__, complaint, "");
    check_outcome(err, strcmp(test_file(), "plans") == 0);
    check_no_message_is_left(stage.comm);
}

void try_scenario(const scenario *what) {
    for (int pass = 0; pass < 2; pass++) {
        for_good = pass;
        sweep(attempt_scenario, what);
    }
}

/// Makes a set-up call with an allocation doomed on one rank; and once more, on what that left, if it failed.
#define SET_UP(victim, commits, call)                             \
    do {                                                          \
        fail_allocation(rank == (victim) ? doomed : 0, for_good); \
        const lad_err first = (call);                             \
        stop_failing();                                           \
        check_outcome(first, commits);                            \
        if (first) CHECK_OK(call);                                \
    } while (0)

/// On a new communicator, so that its private copy is part of the call.
static void attempt_commit(const void *victim) {
    static scene fresh;
    lad_plan plan = {0};
    fresh.n = N;
    scene_open(&fresh, comm);
    memset(fresh.cells, 0, sizeof fresh.cells);
    CHECK_OK(lad_sendrecv(fresh.comm, column(&fresh), fresh.next, into_cells(&fresh), fresh.prev, .plan = &plan));
    lad_vec(int) ranks = {0};
    int sum = 0;
    CHECK_OK(lad_allgatherv(fresh.comm, &rank, &ranks, .plan = &plan));
    CHECK_OK(lad_allreduce(fresh.comm, &size, &sum, LAD_SUM, .plan = &plan));
    SET_UP(*(const int *)victim, true, lad_commit(fresh.comm, &plan));
    const bool commit_met_a_failure = allocation_failed;
    fail_allocation(1, true);
    CHECK_OK(lad_execute(&plan));
    stop_failing();
    CHECK(!allocation_failed); // a round allocates nothing
    allocation_failed = commit_met_a_failure;
    CHECK_OK(lad_plan_free(&plan));
    CHECK(fresh.cells[N - 1][1] == N - 1 && ranks.data[size - 1] == size - 1 && sum == size * size);
    lad_vec_free(&ranks);
    scene_close(&fresh);
}

static void attempt_window(const void *victim) {
    item cell = {0};
    MPI_Win win = MPI_WIN_NULL;
    SET_UP(*(const int *)victim, false, lad_win_create(comm, &cell, &win));
    MPI_Win_fence(0, win);
    CHECK_OK(lad_put(win, lad_span(items + 7, 1), (rank + 1) % size, 0));
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    CHECK_OK(lad_win_free(&win));
    CHECK(cell.number == 7);
}

/// The last rank has all the rows, so the others' vectors must grow.
static void attempt_rows(int victim, bool sorts) {
    lad_vec(int) ids = {0};
    lad_vec(double) weights = {0};
    const lad_buf both[] = {lad_buf_of(&ids), lad_buf_of(&weights)};
    for (int i = 0; rank == size - 1 && i < N * size; i++) lad_push(&ids, sorts ? -i : i), lad_push(&weights, 1);
    SET_UP(victim, false,
           sorts ? lad_sort_by(comm, lad_zip(both, 2), &ids) : lad_balance_by(comm, lad_zip(both, 2), &weights));
    CHECK(ids.len == N && weights.len == N);
    for (int i = 0; i < N; i++) CHECK(ids.data[i] == rank * N + i + (sorts ? 1 - N * size : 0) && weights.data[i] == 1);
    lad_vec_free(&ids);
    lad_vec_free(&weights);
}

static void attempt_sort(const void *victim) { attempt_rows(*(const int *)victim, true); }
static void attempt_balance(const void *victim) { attempt_rows(*(const int *)victim, false); }

static void sweep_each_rank(void (*attempt)(const void *victim)) {
    for (int victim = size - 1; victim >= 0; victim--) {
        for_good = victim == 0;
        sweep(attempt, &victim);
        CHECK(doomed > 1);
    }
}

/// The message is long enough to wait for its receive, which probes first.
static void attempt_long_receive(const void *unused) {
    (void)unused;
    enum { LONG = 1 << 15 };
    static int sent[LONG], into[LONG][2];
    lad_group sending = {0};
    CHECK_OK(lad_send(comm, sent, (rank + 1) % size, .async = &sending));
    doom();
    const lad_err err = lad_recv(comm, lad_slice(into, LAD_ALL, 0), (rank + size - 1) % size);
    stop_failing();
    CHECK_FAILS(err, allocation_failed ? LAD_ERR_NO_MEMORY : LAD_OK, allocation_failed ? "cannot allocate" : "");
    check_no_message_is_left(comm);
    CHECK_OK(lad_wait(&sending));
}

TEST(a_receive_without_memory_lets_its_sender_finish) {
    if (lad_settings.check) return; // a checked receive takes the message whole before it looks at it
    sweep(attempt_long_receive, NULL);
    CHECK(doomed > 1);
}

TEST(commit_fails_on_all_ranks) { sweep_each_rank(attempt_commit); }
TEST(sort_fails_on_all_ranks) { sweep_each_rank(attempt_sort); }
TEST(balance_fails_on_all_ranks) { sweep_each_rank(attempt_balance); }
TEST(window_fails_on_all_ranks) { sweep_each_rank(attempt_window); }

int main(int argc, char **argv) {
    tests_select(argc, argv);
    job_begin(MPI_THREAD_SINGLE);
    fill_inputs();
    stage.stress = doom;
    stage.relent = stop_failing;
    scene_open(&stage, comm);
    tests_run();
    scene_close(&stage);
    CHECK(allocations_failed > 0);
    printf("rank %d: %ld allocations failed\n", rank, allocations_failed);
    job_end();
    return tests_status();
}
