/* Errors that come back: their messages, and the calls to a user's error handler. */
#include "ring.h"

TEST(message_names_the_call) {
    static const double three[3];
    double five[5];
    char expected[200];
    POST(three, next);
    const int line = __LINE__ + 1;
    const lad_err err = lad_recv(comm, five, prev);
    (void)snprintf(expected, sizeof expected, "errors.c:%d: lad_recv on rank %d: 'five' holds 5 double", line, rank);
    CHECK_FAILS(err, LAD_ERR_SIZE, expected);

    CHECK_OK(lad_wait(&sends)); // success leaves the last error alone
    const lad_error *last = lad_last_error();
    CHECK(last->code == LAD_ERR_SIZE && last->mpi_code == 0 && last->line == line && strcmp(last->file, __FILE__) == 0);
    CHECK(strncmp(last->message, expected, strlen(expected)) == 0);
}

TEST(background_error_names_the_posting_line) {
    int pair[2];
    const int line = __LINE__ + 1;
    CHECK_OK(lad_recv(comm, lad_span(pair, 2), prev, .async = &sends));
    POST(&rank, next);
    CHECK_FAILS(lad_wait(&sends), LAD_ERR_SIZE, "'lad_span(pair, 2)' holds 2 int");
    CHECK(lad_last_error()->line == line);
}

TEST(bad_arguments) {
    int a[4] = {1, 2, 3, 4}, *nowhere = NULL;
    const lad_buf constant = lad_value(1);
    lad_status status;
    CHECK_FAILS(lad_send(comm, a, size), LAD_ERR_RANK, "the destination is");
    CHECK_FAILS(lad_send(comm, a, MPI_ANY_SOURCE), LAD_ERR_RANK, "the destination is");
    CHECK_FAILS(lad_recv(comm, a, -77), LAD_ERR_RANK, "the source is -77");
    CHECK_FAILS(lad_probe(comm, size, &status), LAD_ERR_RANK, "lad_probe");
    CHECK_FAILS(lad_send(comm, a, next, .tag = MPI_ANY_TAG), LAD_ERR_TAG, "tags are 0 to");
    CHECK_FAILS(lad_recv(comm, a, prev, .tag = -77), LAD_ERR_TAG, "the tag is -77");
    CHECK_FAILS(lad_sendrecv(comm, a, next, a, prev, .tag = 1, .recv_tag = 2), LAD_ERR_ARG, "either .tag");
    CHECK_FAILS(lad_try_recv(comm, a, prev, NULL), LAD_ERR_ARG, "nowhere");
    CHECK_FAILS(lad_recv(comm, a, prev, .resize = (lad_resize_policy)9, .partial = true), LAD_ERR_ARG, ".resize is 9");
    CHECK_FAILS(lad_send(comm, lad_span(nowhere, 2), next), LAD_ERR_BUFFER, "'lad_span(nowhere, 2)'");
    CHECK_FAILS(lad_send(comm, lad_slice(a, 4), next), LAD_ERR_INDEX, "'lad_slice(a, 4)'");
    CHECK_FAILS(lad_send(comm, LAD_IN_PLACE, next), LAD_ERR_BUFFER, "LAD_IN_PLACE");
    CHECK_FAILS(lad_send(comm, lad_parts(a, a), next), LAD_ERR_BUFFER, "lad_parts is only for");
    CHECK_FAILS(lad_recv(comm, constant, prev), LAD_ERR_BUFFER, "'constant'");
    CHECK_FAILS(lad_sendrecv(comm, lad_span(a, 3), next, lad_span(a + 1, 3), prev), LAD_ERR_OVERLAP, "overlap");

    bool arrived = true;
    MPI_Barrier(comm);
    CHECK_OK(lad_try_recv(comm, a, MPI_ANY_SOURCE, &arrived, .tag = MPI_ANY_TAG));
    CHECK(!arrived && counts_up(a, 4, 1));
}

static int handled, handled_class;

static void count_call(const int *mpi_code) {
    handled++;
    MPI_Error_class(*mpi_code, &handled_class);
}
static void on_comm_error(MPI_Comm *where, int *mpi_code, ...) { (void)where, count_call(mpi_code); }
static void on_window_error(MPI_Win *where, int *mpi_code, ...) { (void)where, count_call(mpi_code); }

static void count_errors_on(MPI_Comm c) {
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_comm_error, &handler);
    MPI_Comm_set_errhandler(c, handler);
    MPI_Errhandler_free(&handler);
}

static bool handled_once(lad_err got, lad_err expected) {
    const int calls = handled;
    handled = 0;
    check_context("code %d, %d calls with class %d", got, calls, handled_class);
    return got == expected && calls == 1 && handled_class == lad_error_class(expected);
}

TEST(handler_runs_once) {
    static const int three[3];
    int two[2], four[4];
    count_errors_on(comm);
    for (int i = 0; i < 6; i++) POST(three, next);
    CHECK(handled_once(lad_send(comm, three, size), LAD_ERR_RANK));
    CHECK(handled_once(lad_send(comm, three, next, .tag = -5, .async = &sends), LAD_ERR_TAG));
    CHECK(handled_once(lad_recv(comm, four, prev), LAD_ERR_SIZE));
    CHECK(handled_once(lad_recv(comm, two, prev, .partial = true), LAD_ERR_TRUNCATE));

    // MPI finds these itself.
    CHECK(handled_once(lad_recv(comm, two, prev), LAD_ERR_TRUNCATE));
    CHECK(handled_once(lad_recv(comm, lad_slice(four, lad_step(0, 4, 2)), prev), LAD_ERR_TRUNCATE));
    for (int i = 0; i < 2; i++) {
        lad_group group = {0};
        lad_status status = {0};
        CHECK_OK(lad_recv(comm, two, prev, .async = &group));
        const lad_err err = i ? lad_wait(&group) : (lad_wait_any(&group, &status), status.error);
        CHECK(handled_once(err, LAD_ERR_TRUNCATE));
    }
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
}

/// These take the short paths.
TEST(rank_outside_a_small_communicator) {
    MPI_Comm alone;
    int value = 0;
    MPI_Comm_dup(MPI_COMM_SELF, &alone);
    count_errors_on(alone);
    CHECK(handled_once(lad_send(alone, &value, 1), LAD_ERR_RANK));
    CHECK(handled_once(lad_recv(alone, &value, 1), LAD_ERR_RANK));
    MPI_Comm_free(&alone);
}

TEST(window_handler_runs_once) {
    int *cell;
    MPI_Win win;
    MPI_Errhandler handler;
    MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, comm, &cell, &win);
    CHECK_OK(lad_win_adopt(comm, lad_span(cell, 1), win));
    MPI_Win_create_errhandler(on_window_error, &handler);
    MPI_Win_set_errhandler(win, handler);
    CHECK(handled_once(lad_put(win, &rank, next, 1), LAD_ERR_INDEX));
    const lad_err err = lad_put(win, &rank, next, 0); // outside any epoch, which MPI need not notice
    const int calls = handled;
    CHECK(!err || (err == LAD_ERR_MPI && handled_class == MPI_ERR_RMA_SYNC && lad_last_error()->mpi_code != 0));
    CHECK(calls == (err != LAD_OK));
    handled = 0;
    MPI_Errhandler_free(&handler);
    MPI_Win_free(&win);
}

TEST(null_handles_go_to_the_world) {
    MPI_Errhandler before;
    int value = 0;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &before);
    count_errors_on(MPI_COMM_WORLD);
    CHECK(handled_once(lad_send(MPI_COMM_NULL, &value, 0), LAD_ERR_COMM));
    CHECK(handled_once(lad_recv(MPI_COMM_NULL, &value, 0), LAD_ERR_COMM));
    CHECK(handled_once(lad_recv(MPI_COMM_NULL, &value, 0, .async = &sends), LAD_ERR_COMM));
    CHECK(handled_once(lad_barrier(MPI_COMM_NULL), LAD_ERR_COMM));
    CHECK(handled_once(lad_get(MPI_WIN_NULL, &value, 0, 0), LAD_ERR_COMM));
    CHECK(lad_rank(MPI_COMM_NULL) == -1 && handled_once(lad_last_error()->code, LAD_ERR_COMM));
    CHECK(lad_sum(MPI_COMM_NULL, 5) == 0 && handled_once(lad_last_error()->code, LAD_ERR_COMM));
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, before);
    MPI_Errhandler_free(&before);
}

/// Each pair is refused, and then moved a little so that it only interleaves.
TEST(overlaps_of_joins_and_of_structs_with_gaps) {
    int a[6] = {1, 2, 3, 4, 5, 6};
    const lad_buf ends[] = {lad_span(a, 1), lad_span(a + 5, 1)};
    CHECK_FAILS(lad_sendrecv(comm, lad_join(ends, 2), next, lad_span(a + 4, 2), prev), LAD_ERR_OVERLAP, "overlaps");
    CHECK_FAILS(lad_sendrecv(comm, lad_span(a, 2), next, lad_join(ends, 2), prev), LAD_ERR_OVERLAP, "overlaps");
    CHECK_OK(lad_sendrecv(comm, lad_span(a + 2, 2), next, lad_join(ends, 2), prev));
    CHECK_VALUES(int, a, 3, 2, 3, 4, 5, 4);

    phasor p[4] = {{1, 1}, {2, 2}, {3, 3}, {4, 4}};
    const lad_buf even = lad_slice(p, lad_step(0, 4, 2));
    CHECK_FAILS(lad_sendrecv(comm, even, next, lad_span(p + 1, 2), prev), LAD_ERR_OVERLAP, "overlaps");
    CHECK_OK(lad_sendrecv(comm, even, next, lad_slice(p, lad_step(1, 4, 2)), prev));
    CHECK(p[1].sign == 1 && p[2].sign == 3 && p[3].value == 3);
}
