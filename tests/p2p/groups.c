/* Operations in the background: completing, cancelling, failing, and what the group keeps alive. */
#include "ring.h"

TEST(empty_group) {
    lad_group group = {0};
    bool done = false;
    CHECK_OK(lad_wait(&group));
    CHECK_OK(lad_test(&group, &done));
    CHECK_OK(lad_cancel(&group));
    CHECK(done && !lad_wait_any(&group, NULL) && !lad_test_any(&group, NULL) && lad_pending(&group) == 0);
}

TEST(testing_does_not_wait) {
    lad_group group = {0};
    int got[3] = {0};
    bool done = true;
    CHECK_OK(lad_recv(comm, lad_slice(got, lad_step(0, 3, 2)), prev, .async = &group));
    CHECK_OK(lad_test(&group, &done));
    CHECK(!done && !lad_test_any(&group, NULL) && lad_pending(&group) == 1);
    MPI_Barrier(comm);
    static const int two[] = {4, 5};
    POST(two, next);
    for (bool sent = false; !(done && sent);)
        if (!CHECK_OK(lad_test(&group, &done)) || !CHECK_OK(lad_test(&sends, &sent))) break;
    CHECK_VALUES(int, got, 4, 0, 5);
    CHECK(group.state == NULL);
}

/// Each rank sends to itself, and so decides which receive completes next.
TEST(any_returns_what_is_ready) {
    enum { N = 100 };
    lad_group group = {0};
    int got[2 * N] = {0};
    for (int i = 0; i < N; i++)
        CHECK_OK(lad_recv(comm, lad_slice(got, lad_step(i, 2 * N, N)), rank, .tag = i, .id = -i, .async = &group));
    for (int k = 0; k < N; k++) {
        const int i = (37 * k + 99) % N, pair[] = {i, k};
        lad_status status = {0};
        CHECK_OK(lad_send(comm, pair, rank, .tag = i));
        if (k % 2) CHECK(lad_wait_any(&group, &status));
        while (k % 2 == 0 && !lad_test_any(&group, &status)) continue;
        CHECK(status.id == -i && status.tag == i && status.source == rank && status.count == 2 && !status.error);
        CHECK(got[i] == i && got[N + i] == k && lad_pending(&group) == (size_t)(N - 1 - k));
    }
    CHECK(group.state == NULL);
}

TEST(posting_while_draining) {
    enum { SEND = 1, RECEIVE };
    const int laps = messages_are_slow() ? 4 : 60;
    lad_group group = {0};
    int token = 0, posted = 1, completed[3] = {0};
    CHECK_OK(lad_send(comm, lad_value(rank), next, .id = SEND, .async = &group));
    CHECK_OK(lad_recv(comm, &token, prev, .id = RECEIVE, .async = &group));
    for (lad_status status; lad_wait_any(&group, &status);) {
        if (!CHECK(status.id == SEND || status.id == RECEIVE)) continue;
        completed[status.id]++;
        CHECK(status.source == (status.id == SEND ? MPI_PROC_NULL : prev));
        if (status.id == SEND || posted == laps) continue;
        posted++;
        CHECK_OK(lad_send(comm, lad_value(token + 100), next, .id = SEND, .async = &group));
        CHECK_OK(lad_recv(comm, &token, prev, .id = RECEIVE, .async = &group));
    }
    CHECK(completed[SEND] == laps && completed[RECEIVE] == laps);
    CHECK(token == (rank + laps * (size - 1)) % size + 100 * (laps - 1));
}

TEST(cancelling) {
    lad_group group = {0};
    lad_vec(int) v = {0};
    lad_status status[4];
    int kept[3] = {1, 2, 3}, spare[3], matched = 0, late = 0;
    CHECK_OK(lad_push(&v, 8));
    CHECK_OK(lad_recv(comm, &matched, rank, .tag = 1, .status = &status[0], .async = &group));
    CHECK_OK(lad_recv(comm, lad_slice(kept, lad_step(0, 3, 2)), prev, .status = &status[1], .async = &group));
    CHECK_OK(lad_recv(comm, &v, MPI_ANY_SOURCE, .status = &status[2], .async = &group));
    CHECK_OK(lad_sendrecv(comm, lad_value(6), rank, spare, prev, .send_tag = 2, .status = &status[3], .async = &group));
    CHECK_OK(lad_send(comm, lad_value(5), rank, .tag = 1, .synchronous = true));

    CHECK_OK(lad_cancel(&group));
    CHECK_OK(lad_cancel(&group));
    CHECK_OK(lad_recv(comm, &late, rank, .tag = 2)); // the sending half goes on
    CHECK_OK(lad_wait(&group));
    CHECK(status[0].error == LAD_OK && matched == 5 && late == 6);
    for (int i = 1; i < 4; i++) CHECK(status[i].error == LAD_ERR_CANCELLED && status[i].count == 0);
    CHECK(counts_up(kept, 3, 1) && v.len == 1 && v.data[0] == 8 && group.state == NULL);
    lad_vec_free(&v);
}

/// Posts receives of two ints, with ids 1 to 3, for messages of that many. The sends go first: Open MPI cuts a
/// rank's message to itself short without an error if the receive is waiting already.
static void post_misfits(lad_group *group, int got[3][2]) {
    static const int message[] = {7, 8, 9};
    for (int n = 1; n <= 3; n++) {
        POST(lad_span(message, n), next, .tag = n);
        CHECK_OK(lad_recv(comm, lad_span(got[n - 1], 2), prev, .tag = n, .id = n, .async = group));
    }
}

TEST(one_failure_spares_the_others) {
    static const lad_err expected[] = {LAD_ERR_SIZE, LAD_OK, LAD_ERR_TRUNCATE};
    lad_group group = {0};
    int got[2][3][2] = {{{0}}}, completed = 0;
    post_misfits(&group, got[0]);
    for (lad_status status; lad_wait_any(&group, &status); completed++)
        CHECK(status.id >= 1 && status.id <= 3 && status.error == expected[status.id - 1]);
    CHECK(completed == 3 && counts_up(got[0][1], 2, 7));

    post_misfits(&group, got[1]);
    const lad_err err = lad_wait(&group);
    CHECK(err == LAD_ERR_SIZE || err == LAD_ERR_TRUNCATE);
    CHECK(lad_last_error()->code == err);
    CHECK(counts_up(got[1][1], 2, 7) && group.state == NULL);
}

TEST(refused_call_is_not_posted) {
    lad_group group = {0};
    int got = -1;
    CHECK_FAILS(lad_send(comm, &rank, size, .async = &group), LAD_ERR_RANK, "destination");
    CHECK(group.state == NULL);
    CHECK_OK(lad_recv(comm, &got, prev, .async = &group));
    CHECK_FAILS(lad_sendrecv(comm, lad_value(-2), next, &got, size, .async = &group), LAD_ERR_RANK, "source");
    CHECK(lad_pending(&group) == 1);
    CHECK_OK(lad_send(comm, &rank, next));
    CHECK_OK(lad_wait(&group));
    CHECK(got == prev);
}

TEST(owns_its_temporaries) {
    enum { N = 20000, VALUES = 10 };
    static int in[2 * N], out[2 * N];
    const lad_type *evens = NULL;
    fill(in, 2 * N, rank);
    for (int i = 0; i < VALUES; i++) POST(lad_value(i * 0.5), next, .tag = 1, .synchronous = true);
    CHECK_OK(lad_type_vector(N, 1, 2, lad_type_of(int), &evens));
    CHECK_OK(lad_recv(comm, lad_typed(out, 1, evens), prev, .async = &sends));
    lad_buf halves[] = {lad_typed(in, 1, evens), LAD_NONE};
    POST(lad_join(halves, 2), next);
    memset(halves, UNTOUCHED, sizeof halves);
    lad_type_free(&evens);

    for (int i = 0; i < VALUES; i++) {
        double value = -1;
        CHECK_OK(lad_recv(comm, &value, prev, .tag = 1));
        CHECK(value == i * 0.5);
    }
    CHECK_OK(lad_wait(&sends));
    for (int i = 0; i < 2 * N; i++) CHECK(out[i] == (i % 2 ? 0 : prev + i));
}

TEST(mixes_calls_and_communicators) {
    int sum = 0, own = -1, got = -1;
    CHECK_OK(lad_recv(MPI_COMM_SELF, &own, 0, .async = &sends));
    CHECK_OK(lad_allreduce(comm, lad_value(rank + 1), &sum, LAD_SUM, .async = &sends));
    CHECK_OK(lad_sendrecv(comm, &rank, next, &got, prev, .async = &sends));
    CHECK_OK(lad_barrier(comm, .async = &sends));
    CHECK_OK(lad_send(MPI_COMM_SELF, &size, 0, .async = &sends));
    CHECK_OK(lad_wait(&sends));
    CHECK(sum == size * (size + 1) / 2 && own == size && got == prev);
}

/// Rank 0 sends to itself, which keeps MPI's own queues short.
TEST(hundred_thousand_operations) {
    enum { PAIRS = 50000 };
    static int got[PAIRS];
    if (rank != 0 || size > 2) return;
    lad_group group = {0};
    for (int i = 0; i < PAIRS; i++) {
        CHECK_OK(lad_recv(comm, lad_span(got + i, 1), 0, .id = i, .async = &group));
        CHECK_OK(lad_send(comm, lad_value(i + 1), 0, .id = i, .async = &group));
    }
    CHECK(lad_pending(&group) == 2 * (size_t)PAIRS);
    int64_t ids = 0;
    for (lad_status status; lad_wait_any(&group, &status);) ids += status.id;
    CHECK(ids == (int64_t)PAIRS * (PAIRS - 1) && counts_up(got, PAIRS, 1));
}
