/* Plans of sends and receives. */
#include "support/job.h"

#include <time.h>

typedef struct {
    double x;
    char kind;
} atom;
LAD_STRUCT(atom, x, kind);

static int next_rank(void) { return (rank + 1) % size; }
static int previous_rank(void) { return (rank + size - 1) % size; }

/// Messages of several pieces and kinds, received in another order than they are sent.
TEST(streams_carry_every_round) {
    enum { N = 200 };
    static float grid[N][N], turned[N][N];
    atom atoms[9] = {0}, picked[3];
    int indices[3] = {0}, stamp = 0, got = 0;
    lad_plan plan = {0};
    CHECK_OK(lad_send(comm, grid, next_rank(), .tag = 1, .plan = &plan));
    CHECK_OK(lad_send(comm, LAD_NONE, next_rank(), .tag = 3, .plan = &plan));
    CHECK_OK(lad_send(comm, lad_pick(atoms, indices), next_rank(), .tag = 2, .plan = &plan));
    CHECK_OK(lad_recv(comm, picked, previous_rank(), .tag = 2, .plan = &plan));
    CHECK_OK(lad_recv(comm, lad_transpose(turned), previous_rank(), .tag = 1, .plan = &plan));
    CHECK_OK(lad_recv(comm, LAD_NONE, previous_rank(), .tag = 3, .plan = &plan));
    CHECK_OK(lad_sendrecv(comm, &stamp, previous_rank(), &got, next_rank(), .tag = 1, .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    for (int round = 0; round < 6; round++) {
        for (int i = 0; i < N * N; i++) grid[i / N][i % N] = (float)(i + round + 7 * rank);
        for (int i = 0; i < 9; i++) atoms[i] = (atom){i + rank, (char)round};
        for (int i = 0; i < 3; i++) indices[i] = (round + 4 * i) % 9;
        stamp = 100 * round + rank;
        CHECK_OK(lad_start(&plan));
        for (bool done = round % 2; !done;) CHECK_OK(lad_test(&plan, &done));
        CHECK_OK(lad_wait(&plan));
        int wrong = 0;
        for (int i = 0; i < N * N; i++) wrong += turned[i % N][i / N] != (float)(i + round + 7 * previous_rank());
        for (int i = 0; i < 3; i++) wrong += picked[i].x != indices[i] + previous_rank() || picked[i].kind != round;
        CHECK(wrong == 0 && got == 100 * round + next_rank());
    }
    indices[1] = 9;
    CHECK_FAILS(lad_start(&plan), LAD_ERR_INDEX, "index number 1 is 9");
    CHECK_OK(lad_plan_free(&plan));
    CHECK(!plan.state);
}

/// Rank 0 only sends, so it runs ahead; and it blocks in plain MPI before its wait, as MPI_Isend would allow.
TEST(completes_where_isend_would) {
    static int data[100000];
    lad_plan plan = {0};
    if (rank == 0 && size > 1) CHECK_OK(lad_send(comm, data, 1, .plan = &plan));
    if (rank == 1) CHECK_OK(lad_recv(comm, data, 0, .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    for (int round = 1; round <= 20 && size > 1; round++) {
        if (rank == 0) data[0] = data[99999] = round;
        CHECK_OK(lad_start(&plan));
        if (rank == 0 && round % 5 == 0) MPI_Recv(NULL, 0, MPI_INT, 1, 0, comm, MPI_STATUS_IGNORE);
        CHECK_OK(lad_wait(&plan));
        if (rank == 1) CHECK(data[0] == round && data[99999] == round);
        if (rank == 1 && round % 5 == 0) MPI_Send(NULL, 0, MPI_INT, 0, 0, comm);
    }
    CHECK_OK(lad_plan_free(&plan));
}

/// The lengths lie around those at which a short stream's slots grow, and at which it is no longer short.
TEST(a_sender_never_laps_a_late_receiver) {
    const int lengths[] = {1, 120, 121, 128, 2047, 2048, 2049};
    for (size_t k = 0; k < sizeof lengths / sizeof *lengths && size > 1; k++) {
        char bytes[2049], expected[2049];
        lad_plan plan = {0};
        if (rank == 0) CHECK_OK(lad_send(comm, lad_span(bytes, lengths[k]), 1, .plan = &plan));
        if (rank == 1) CHECK_OK(lad_recv(comm, lad_span(bytes, lengths[k]), 0, .plan = &plan));
        CHECK_OK(lad_commit(comm, &plan));
        for (int round = 0; round < 40; round++) {
            memset(rank ? expected : bytes, 100 - round, sizeof bytes);
            if (rank == 1 && round % 19 == 0) nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
            CHECK_OK(lad_start(&plan));
            CHECK_OK(lad_wait(&plan));
            if (rank == 1) CHECK(memcmp(bytes, expected, (size_t)lengths[k]) == 0);
        }
        CHECK_OK(lad_plan_free(&plan));
    }
}

/// Rank 1 cannot start the plan before rank 0's MPI has taken a long message. Rank 2 is a round ahead meanwhile, so a
/// probe for the plan's messages would find one, and would drive nothing.
TEST(a_waiting_rank_drives_mpi) {
    static double bulk[1 << 18];
    int got[3] = {0};
    lad_plan plan = {0};
    lad_group group = {0};
    if (rank == 1 || rank == 2) CHECK_OK(lad_send(comm, &rank, 0, .plan = &plan));
    for (int from = 1; rank == 0 && from < size && from < 3; from++)
        CHECK_OK(lad_recv(comm, lad_span(got + from, 1), from, .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    if (rank == 0 && size > 1) CHECK_OK(lad_recv(comm, bulk, 1, .async = &group));
    if (rank == 1) {
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        CHECK_OK(lad_send(comm, bulk, 0));
    }
    for (int round = 0; round < 2; round++) CHECK_OK(lad_execute(&plan));
    CHECK_OK(lad_wait(&group));
    if (rank == 0) CHECK_VALUES(int, got, 0, size > 1, size > 2 ? 2 : 0);
    CHECK_OK(lad_plan_free(&plan));
}

/// In a transpose the picked axis is the inner one, and a short one is unrolled.
TEST(indices_are_read_in_every_round) {
    enum { ROWS = 12, COLUMNS = 5 };
    int in[ROWS][COLUMNS], out[ROWS][COLUMNS], rows[ROWS] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    for (int i = 0; i < ROWS * COLUMNS; i++) in[i / COLUMNS][i % COLUMNS] = i + 1;
    for (int n = 1; n <= 9; n++) {
        lad_plan plan = {0};
        CHECK_OK(lad_sendrecv(comm, lad_transpose(lad_pick(in, lad_span(rows, n))), next_rank(),
                              lad_transpose(lad_pick(out, lad_span(rows, n))), previous_rank(), .plan = &plan));
        CHECK_OK(lad_commit(comm, &plan));
        for (int i = 0; i < ROWS; i++) rows[i] = (n + 5 * i) % ROWS;
        memset(out, 0, sizeof out);
        CHECK_OK(lad_execute(&plan));
        for (int i = 0; i < ROWS; i++) CHECK(out[rows[i]][COLUMNS - 1] == (i < n ? in[rows[i]][COLUMNS - 1] : 0));
        CHECK_OK(lad_plan_free(&plan));
    }
}

TEST(a_plan_outlives_its_communicator) {
    MPI_Comm copy;
    int got = -1;
    lad_plan plan = {0};
    MPI_Comm_dup(comm, &copy);
    CHECK_OK(lad_sendrecv(copy, &rank, next_rank(), &got, previous_rank(), .plan = &plan));
    CHECK_OK(lad_commit(copy, &plan));
    MPI_Comm_free(&copy);
    CHECK_OK(lad_start(&plan));
    CHECK_FAILS(lad_execute(&plan), LAD_ERR_STATE, "still running"); // by the handler that the communicator had
    CHECK_OK(lad_plan_free(&plan));
    CHECK(got == previous_rank());
}

TEST(a_partial_overlap_is_refused_as_without_a_plan) {
    int line[4] = {0};
    lad_plan plan = {0};
    lad_plan *const ways[] = {NULL, &plan};
    for (int i = 0; i < 2; i++)
        CHECK_FAILS(lad_sendrecv(comm, lad_span(line, 3), rank, lad_span(line + 1, 3), rank, .plan = ways[i]),
                    LAD_ERR_OVERLAP, "overlap");
    CHECK_OK(lad_plan_free(&plan));
}

/// The receive moves onto the send, so MPI can no longer take either where it lies.
TEST(rebinding_may_make_a_shift_in_place) {
    enum { N = 50000 };
    static int a[N], b[N];
    lad_plan plan = {0};
    CHECK_OK(lad_sendrecv(comm, a, next_rank(), b, previous_rank(), .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    CHECK_OK(lad_rebind(&plan, b, a));
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < N; i++) a[i] = i + rank;
        CHECK_OK(lad_execute(&plan));
        int wrong = 0;
        for (int i = 0; i < N; i++) wrong += a[i] != i + previous_rank();
        CHECK(wrong == 0);
    }
    CHECK_OK(lad_plan_free(&plan));
}

TEST(an_empty_plan_takes_any_rebinding) {
    int a = 0, b = 0;
    lad_plan plan = {0};
    CHECK_OK(lad_rebind(&plan, &a, &b));
    CHECK_OK(lad_commit(comm, &plan));
    CHECK_OK(lad_execute(&plan));
    CHECK_OK(lad_rebind(&plan, &a, &b));
    CHECK_OK(lad_plan_free(&plan));
}

TEST(rebinding_follows_swaps) {
    int a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8}, got[2];
    lad_vec(int) v = {0};
    lad_plan plan = {0};
    CHECK_OK(lad_send(comm, lad_slice(a, lad_range(2, 4)), next_rank(), .plan = &plan));
    CHECK_OK(lad_recv(comm, &v, previous_rank(), .plan = &plan));
    lad_resize(&v, 2); // the length counts as it is at commit
    CHECK_OK(lad_commit(comm, &plan));
    for (int round = 0; round < 3; round++) {
        CHECK_OK(lad_start(&plan));
        CHECK_FAILS(lad_start(&plan), LAD_ERR_STATE, "still running");
        CHECK_FAILS(lad_rebind(&plan, a, b), LAD_ERR_STATE, "running");
        CHECK_OK(lad_wait(&plan));
        CHECK(v.data[0] == (round % 2 ? 7 : 3) && v.data[1] == (round % 2 ? 8 : 4));
        CHECK_OK(round % 2 ? lad_rebind(&plan, b, a) : lad_rebind(&plan, a, b));
    }
    CHECK_FAILS(lad_rebind(&plan, got, a), LAD_ERR_ARG, "no view");
    CHECK_FAILS(lad_send(comm, a, 0, .plan = &plan), LAD_ERR_STATE, "committed");
    lad_resize(&v, 1000);
    CHECK_FAILS(lad_start(&plan), LAD_ERR_STATE, "'&v'");
    CHECK_OK(lad_plan_free(&plan));
    lad_vec_free(&v);
}

TEST(rebinding_moves_a_member_of_a_join) {
    int first[2] = {1, 2}, second[2] = {3, 4}, last = 5, got[3] = {0};
    const lad_buf members[] = {lad_buf_of(first), lad_buf_of(&last)};
    lad_plan plan = {0};
    CHECK_OK(lad_sendrecv(comm, lad_join(members, 2), next_rank(), got, previous_rank(), .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    CHECK_OK(lad_rebind(&plan, first, second));
    CHECK_OK(lad_start(&plan));
    CHECK_OK(lad_plan_free(&plan));
    CHECK_VALUES(int, got, 3, 4, 5);
}

/// `in` has the vector {1, 0} inside it, and gives those numbers.
static void watches_the_vector_in(lad_buf in, lad_vec(int) *v) {
    int got[2] = {0}, elsewhere[2] = {1, 0}, *const home = v->data;
    lad_plan plan = {0};
    CHECK_OK(lad_sendrecv(comm, in, next_rank(), got, previous_rank(), .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    v->len--;
    CHECK_FAILS(lad_start(&plan), LAD_ERR_STATE, "a vector in 'in' at messages.c");
    v->len++;
    v->data = elsewhere;
    CHECK_FAILS(lad_start(&plan), LAD_ERR_STATE, "has moved");
    v->data = home;
    CHECK_OK(lad_start(&plan));
    CHECK_OK(lad_plan_free(&plan));
    CHECK_VALUES(int, got, 1, 0);
}

TEST(vectors_inside_views_must_stay) {
    int numbers[] = {1, 0};
    const int in_order[] = {0, 1};
    lad_vec(int) v = {numbers, 2, 2};
    const lad_buf members[] = {LAD_NONE, lad_buf_of(&v)};
    watches_the_vector_in(lad_join(members, 2), &v);
    watches_the_vector_in(lad_pick(&v, in_order), &v);
    watches_the_vector_in(lad_pick(in_order, &v), &v);
}

/// The last rank sends 3 int with tag 1 to rank 0, which has `out`, or nothing, with `tag`.
static void commit_fails(const lad_buf *out, int tag, lad_err code, const char *words) {
    const int ints[3] = {0};
    lad_plan plan = {0};
    char place[64];
    snprintf(place, sizeof place, "messages.c:%d", __LINE__ + 1);
    if (rank == size - 1) CHECK_OK(lad_send(comm, ints, 0, .tag = 1, .plan = &plan));
    if (rank == 0 && out) CHECK_OK(lad_recv(comm, *out, size - 1, .tag = tag, .plan = &plan));
    CHECK_FAILS(lad_commit(comm, &plan), code, words);
    CHECK(strstr(lad_last_error()->message, place));
    CHECK_FAILS(lad_start(&plan), LAD_ERR_STATE, "not committed");
    CHECK_OK(lad_plan_free(&plan));
}

TEST(faults_are_reported_everywhere) {
    int ints[3], fewer[2];
    float floats[3];
    commit_fails(NULL, 1, LAD_ERR_MISMATCH, "rank 0 has no receive");
    commit_fails((lad_buf[]){lad_buf_of(ints)}, 2, LAD_ERR_MISMATCH, "rank 0 receives tag 2 at messages.c");
    commit_fails((lad_buf[]){lad_buf_of(floats)}, 1, LAD_ERR_TYPE, "rank 0 expects 3 float at messages.c");
    commit_fails((lad_buf[]){lad_buf_of(fewer)}, 1, LAD_ERR_SIZE, "sends 3 int");

    lad_plan plan = {0};
    CHECK_FAILS(lad_sendrecv(comm, ints, 0, floats, MPI_ANY_SOURCE, .plan = &plan), LAD_ERR_ARG, "wildcards");
    CHECK_FAILS(lad_recv(comm, ints, 0, .partial = true, .plan = &plan), LAD_ERR_ARG, "only other options");
    CHECK_OK(lad_commit(comm, &plan)); // the refused calls left nothing in it
    CHECK_OK(lad_plan_free(&plan));
    if (rank == 0) CHECK_OK(lad_recv(comm, ints, size - 1, .plan = &plan));
    CHECK_FAILS(lad_commit(comm, &plan), LAD_ERR_MISMATCH, "has no send");
    CHECK_OK(lad_plan_free(&plan));
}
