/* Usage: test-check-half-ported two_receivers [room=N] [plain=1] [init=0]
 * A program that sends with Lading, and receives in part with plain MPI. Only line 100 lacks .plain. */
#include "support/job.h"

static double numbers[1000] = {42};

static void send_both(bool plain) {
    CHECK_OK(lad_send(MPI_COMM_WORLD, lad_span(numbers, 10), 1));
    // clang-format off
#line 100
    for (int i = 0; i < 3; i++) CHECK_OK(lad_send(MPI_COMM_WORLD, lad_span(numbers, 10), 1, .plain = plain));
    // clang-format on
}

static void receive_both(int room) {
    CHECK_OK(lad_recv(MPI_COMM_WORLD, lad_span(numbers, 10), 0));
    for (int i = 0; i < 2; i++) {
        numbers[0] = 0;
        MPI_Recv(numbers, room, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        CHECK(numbers[0] == 42);
    }
    CHECK_OK(lad_recv(MPI_COMM_WORLD, lad_span(numbers, 10), 0));
}

TEST_ALONE(two_receivers) {
    const bool plain = test_number("plain", 0);
    const int room = (int)test_number("room", 1000);
    MPI_Init(NULL, NULL);
    if (test_number("init", 1)) lad_init(NULL, NULL);
    job_find_rank();
    if (rank == 0) send_both(plain);
    if (rank == 1) receive_both(room);
    MPI_Finalize();
}

TEST_ALONE(a_record_that_is_cut_off) {
    lad_group group = {0};
    lad_init(NULL, NULL);
    job_find_rank();
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    if (rank == 0) CHECK_OK(lad_send(MPI_COMM_WORLD, lad_span(numbers, 200), 1));
    if (rank == 1) CHECK_OK(lad_recv(MPI_COMM_WORLD, lad_span(numbers, 10), 0, .async = &group));
    CHECK(lad_wait(&group) == (rank ? LAD_ERR_TRUNCATE : LAD_OK));
    lad_finalize();
}
