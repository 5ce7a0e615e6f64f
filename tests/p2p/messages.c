/* Matching, statuses, awkward types, and messages of the wrong length. */
#include "ring.h"

TEST(small_forms) {
    int one = -1, grid[2][3] = {{0}};
    const int mine[2][3] = {{rank, 1, 2}, {3, 4, 5}};
    char text[5], bytes[3];
    CHECK_OK(lad_sendrecv(comm, lad_value(rank + 7), next, &one, prev));
    CHECK(one == prev + 7);
    CHECK_OK(lad_sendrecv(comm, mine, next, grid, prev));
    CHECK_VALUES(int, grid, prev, 1, 2, 3, 4, 5);
    CHECK_OK(lad_sendrecv(comm, "hello", next, text, prev));
    CHECK(memcmp(text, "hello", 5) == 0);
    CHECK_OK(lad_sendrecv(comm, lad_bytes(text + 1, 3), next, lad_bytes(bytes, 3), prev));
    CHECK(memcmp(bytes, "ell", 3) == 0);

    const int n = 3 + size;
    int variable[n];
    fill(variable, (size_t)n, rank);
    CHECK_OK(lad_sendrecv(comm, variable, next, variable, prev));
    CHECK(counts_up(variable, (size_t)n, prev));
}

/// Without options, arrays of a built-in type take a path of their own.
TEST(plain_arrays) {
    static int in[10000], out[10000];
    for (size_t n = 1; n <= 10000; n *= 100) {
        fill(in, n, rank);
        POST(lad_span(in, n), next);
        CHECK_OK(lad_recv(comm, lad_span(out, n), prev));
        CHECK_OK(lad_wait(&sends));
        CHECK(counts_up(out, n, prev));

        CHECK_OK(lad_recv(comm, lad_span(out, n), next, .tag = 3, .async = &sends));
        CHECK_OK(lad_send(comm, lad_span(in, n), prev, .tag = 3));
        CHECK_OK(lad_wait(&sends));
        CHECK(counts_up(out, n, next));
    }
}

TEST(tags_select) {
    int first = 0, second = 0;
    lad_status status;
    POST(lad_value(10), next, .tag = 1);
    POST(lad_value(20), next, .tag = 32767);
    CHECK_OK(lad_recv(comm, &second, prev, .tag = 32767));
    CHECK_OK(lad_recv(comm, &first, prev, .tag = 1));
    CHECK(first == 10 && second == 20);

    CHECK_OK(lad_sendrecv(comm, LAD_NONE, next, LAD_NONE, prev, .send_tag = 40 + rank, .recv_tag = MPI_ANY_TAG,
                          .status = &status));
    CHECK(status.source == prev && status.tag == 40 + prev && status.bytes == 0 && status.count == 0);
}

TEST(wildcards) {
    POST(lad_value(100 + rank), 0, .tag = rank + 1);
    unsigned seen = 0;
    for (int i = 0, value = 0; rank == 0 && i < size; i++) {
        lad_status status;
        CHECK_OK(lad_recv(comm, &value, MPI_ANY_SOURCE, .tag = MPI_ANY_TAG, .status = &status));
        CHECK(value == 100 + status.source && status.tag == status.source + 1);
        CHECK(status.count == 1 && status.bytes == sizeof value && status.error == LAD_OK);
        seen |= 1U << status.source;
    }
    CHECK(rank != 0 || seen == (1U << size) - 1);
}

TEST(probing_leaves_the_message) {
    static const phasor three[3] = {{1, 2}, {3, 4}, {5, 6}};
    phasor got[3] = {{0}};
    lad_status status;
    POST(three, next, .tag = 6);
    for (int i = 0; i < 2; i++) {
        CHECK_OK(lad_probe(comm, MPI_ANY_SOURCE, &status, .tag = MPI_ANY_TAG));
        CHECK(status.source == prev && status.tag == 6 && status.bytes == 3 * (1 + sizeof(double complex)));
        CHECK(lad_status_count(&status, lad_type_of(phasor)) == 3);
    }
    bool arrived = true;
    CHECK_OK(lad_try_recv(comm, got, prev, &arrived, .tag = 5));
    CHECK(!arrived && got[2].sign == 0);
    CHECK_OK(lad_try_recv(comm, got, prev, &arrived, .tag = 6, .status = &status));
    CHECK(arrived && got[2].sign == 5 && status.count == 3);
}

TEST(synchronous_send_waits) {
    bool done = true;
    int got = -1;
    POST(&rank, next, .synchronous = true);
    MPI_Barrier(comm);
    CHECK_OK(lad_test(&sends, &done));
    CHECK(!done);
    MPI_Barrier(comm);
    CHECK_OK(lad_recv(comm, &got, prev));
    CHECK(got == prev);
}

TEST(no_peer) {
    int kept[3] = {1, 2, 3};
    bool arrived = false;
    lad_status status[4];
    memset(status, UNTOUCHED, sizeof status);
    CHECK_OK(lad_send(comm, kept, MPI_PROC_NULL));
    CHECK_OK(lad_recv(comm, kept, MPI_PROC_NULL));
    CHECK_OK(lad_recv(comm, lad_slice(kept, lad_step(0, 3, 2)), MPI_PROC_NULL, .status = &status[0]));
    CHECK_OK(lad_sendrecv(comm, kept, MPI_PROC_NULL, kept, MPI_PROC_NULL, .status = &status[1], .async = &sends));
    CHECK_OK(lad_try_recv(comm, kept, MPI_PROC_NULL, &arrived, .status = &status[2]));
    CHECK_OK(lad_probe(comm, MPI_PROC_NULL, &status[3]));
    CHECK_OK(lad_wait(&sends));
    CHECK(arrived && counts_up(kept, 3, 1));
    for (int i = 0; i < 4; i++)
        CHECK(status[i].source == MPI_PROC_NULL && status[i].tag == MPI_ANY_TAG && status[i].bytes == 0);

    int shifted = rank;
    CHECK_OK(lad_sendrecv(comm, &shifted, next ? next : MPI_PROC_NULL, &shifted, rank ? prev : MPI_PROC_NULL));
    CHECK(shifted == (rank ? prev : 0));
}

/// Rank 0 is one group and the others are the other, so peers are checked against the remote size.
TEST(intercommunicator) {
    if (size == 1) return;
    MPI_Comm local, inter;
    MPI_Comm_split(comm, rank == 0, rank, &local);
    MPI_Intercomm_create(local, 0, comm, rank == 0, 0, &inter);
    MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN);
    const int peers = rank == 0 ? size - 1 : 1, mine[] = {rank, -1, 7};
    for (int peer = 0; peer < peers; peer++) {
        lad_vec(int) got = {0};
        CHECK_OK(lad_sendrecv(inter, lad_slice(mine, lad_step(0, 3, 2)), peer, &got, peer));
        if (CHECK(got.len == 2)) CHECK_VALUES(int, got.data, rank == 0 ? peer + 1 : 0, 7);
        lad_vec_free(&got);
    }
    CHECK_FAILS(lad_send(inter, mine, peers), LAD_ERR_RANK, "lad_send");
    MPI_Comm_free(&inter);
    MPI_Comm_free(&local);
}

TEST(padded_structs) {
    enum { MOST = 3000 };
    static padded pads[2][MOST];
    static phasor phasors[2][MOST];
    for (int i = 0; i < MOST; i++) {
        pads[0][i] = (padded){(char)(i % 100), rank + i / 4.0L, 'z'};
        phasors[0][i] = (phasor){(int8_t)(-i % 100), rank + i * (double complex)I};
    }
    for (int n = 3; n <= MOST; n *= 1000) {
        memset(pads[1], UNTOUCHED, sizeof pads[1]);
        memset(phasors[1], UNTOUCHED, sizeof phasors[1]);
        CHECK_OK(lad_sendrecv(comm, lad_span(pads[0], n), next, lad_span(pads[1], n), prev, .async = &sends));
        CHECK_OK(lad_sendrecv(comm, lad_span(phasors[0], n), next, lad_span(phasors[1], n), prev, .tag = 1));
        CHECK_OK(lad_wait(&sends));
        for (int i = 0; i < n; i++) {
            const padded *w = &pads[1][i];
            const phasor *p = &phasors[1][i];
            CHECK(w->before == i % 100 && w->value == prev + i / 4.0L && w->after == 'z');
            CHECK(p->sign == -i % 100 && p->value == prev + i * (double complex)I);
            CHECK(untouched((const char *)w + 1, offsetof(padded, value) - 1));
            CHECK(untouched((const char *)p + 1, offsetof(phasor, value) - 1));
        }
    }
}

/// Open MPI packs a vector type with a stride of -1 byte forwards.
TEST(reversed_text) {
    const char word[] = {'d', 'r', 'a', 'w', 'e', 'r'};
    char got[6];
    CHECK_OK(lad_sendrecv(comm, lad_slice(word, lad_step(5, -1, -1)), next, got, prev));
    CHECK(memcmp(got, "reward", 6) == 0);
    CHECK_OK(lad_sendrecv(comm, "redips", next, lad_slice(got, lad_step(5, -1, -1)), prev));
    CHECK(memcmp(got, "spider", 6) == 0);
}

TEST(ends_inside_an_element) {
    const phasor whole = {1, 2.5};
    const lad_buf message[] = {lad_buf_of(&whole), lad_value((int8_t)3)};
    for (int background = 0; background < 2; background++) {
        phasor got[3];
        lad_status status;
        memset(got, UNTOUCHED, sizeof got);
        CHECK_OK(lad_sendrecv(comm, lad_join(message, 2), next, got, prev, .partial = true, .status = &status,
                              .async = background ? &sends : NULL));
        CHECK_OK(lad_wait(&sends));
        CHECK(status.count == 1 && status.bytes == 2 + sizeof whole.value);
        CHECK(got[0].sign == 1 && got[0].value == 2.5 && got[1].sign == 3);
        CHECK(untouched((char *)&got[1] + 1, 2 * sizeof(phasor) - 1));
    }
    lad_vec(phasor) all = {0};
    CHECK_FAILS(lad_sendrecv(comm, lad_join(message, 2), next, &all, prev), LAD_ERR_SIZE, "18 bytes arrive");
    CHECK(all.len == 0);
    lad_vec_free(&all);
}

TEST(too_short) {
    static const int two[] = {1, 2};
    int room[6] = {0};
    lad_status status;
    for (int i = 0; i < 3; i++) POST(two, next);
    CHECK_FAILS(lad_recv(comm, room, prev), LAD_ERR_SIZE,
                test_is_checked() ? "sent 2 int; pass .partial = true" : "sent 8 bytes; the types may differ");
    CHECK_FAILS(lad_recv(comm, lad_slice(room, lad_step(0, 6, 2)), prev, .status = &status), LAD_ERR_SIZE, "holds 3");
    CHECK(status.error == LAD_ERR_SIZE);
    memset(room, 0, sizeof room);
    CHECK_OK(lad_recv(comm, room, prev, .partial = true, .status = &status));
    CHECK(status.count == 2);
    CHECK_VALUES(int, room, 1, 2, 0, 0, 0, 0);
}

/// Open MPI itself writes all of 128 KiB into a receive of 64 KiB.
TEST(too_long) {
    enum { LONG = (128 << 10) / sizeof(int), HALF = LONG / 2 };
    static int message[LONG], room[LONG];
    bool arrived = false;
    int last = 0;
    const char *sent = test_is_checked() ? "sent 32768 int" : "sent 131072 bytes";
    memset(room, UNTOUCHED, sizeof room);
    for (int i = 0; i < 4; i++) POST(message, next);
    POST(lad_span(message, 3), next);
    POST(lad_value(9), next);

    CHECK_FAILS(lad_recv(comm, lad_span(room, HALF), prev), LAD_ERR_TRUNCATE, "16384 int");
    CHECK_FAILS(lad_recv(comm, lad_slice(room, lad_step(0, HALF, 2)), prev), LAD_ERR_TRUNCATE, "8192 int");
    CHECK_FAILS(lad_recv(comm, lad_span(room, 2), prev, .partial = true), LAD_ERR_TRUNCATE, sent);
    CHECK_OK(lad_probe(comm, prev, &(lad_status){0}));
    CHECK_FAILS(lad_try_recv(comm, lad_span(room, 2), prev, &arrived), LAD_ERR_TRUNCATE, sent);
    CHECK(untouched(room, sizeof room));
    CHECK_FAILS(lad_recv(comm, lad_span(room, 2), prev), LAD_ERR_TRUNCATE, "2 int");
    CHECK(untouched(room + 2, sizeof room - 2 * sizeof *room));

    CHECK_OK(lad_recv(comm, &last, prev)); // each failed receive took its message
    CHECK(last == 9);
}

/// Open MPI writes a long message whole into contiguous memory, so staging on the stack or the heap would be overrun.
TEST(too_long_for_staging) {
    enum { LONG = 1 << 20, ROWS = 600 };
    static int message[LONG], grid[ROWS][2];
    for (int way = 0; way < 4 && size > 1; way++) {
        const lad_buf column = lad_slice(grid, lad_range(0, way % 2 ? ROWS : 3), 0);
        lad_group group = {0};
        memset(grid, UNTOUCHED, sizeof grid);
        POST(message, next);
        const lad_err err = lad_recv(comm, column, prev, .async = way < 2 ? NULL : &group);
        CHECK_FAILS(err ? err : lad_wait(&group), LAD_ERR_TRUNCATE, "'column'");
        CHECK(untouched(&grid[0][1], sizeof(int)) && untouched(&grid[ROWS - 1][1], sizeof(int)));
    }
}
