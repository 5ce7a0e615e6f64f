/* Cases that need a job of their own, because they start MPI themselves or must end it. */
#include "support/job.h"

#include <stdlib.h>

static int two[2];
static const int three[3];

TEST_ALONE(own_init) {
    const lad_type *type = NULL;
    MPI_Datatype datatype;
    int finalized = 1;
    MPI_Init(NULL, NULL);
    job_find_rank();
    two[0] = rank;
    if (rank == 0) CHECK_OK(lad_send(MPI_COMM_WORLD, lad_value(41), 1));
    if (rank == 1) CHECK_OK(lad_recv(MPI_COMM_WORLD, lad_span(two, 1), 0));
    CHECK(lad_sum(MPI_COMM_WORLD, two[0]) == 41);
    CHECK_OK(lad_type_vector(2, 1, 2, lad_type_of(int), &type));
    CHECK_OK(lad_type_to_mpi(type, &datatype));

    char name[MPI_MAX_PROCESSOR_NAME];
    MPI_Get_processor_name(name, &(int){0});
    CHECK(strcmp(lad_processor_name(), name) == 0 && (lad_rank)(MPI_COMM_WORLD) == rank);

    CHECK_OK(lad_init(NULL, NULL));
    CHECK_OK(lad_finalize());
    MPI_Finalized(&finalized);
    CHECK(!finalized);
    MPI_Finalize();

    CHECK_OK(lad_copy(lad_typed(three, 1, type), two));
    CHECK(two[0] == 0);
    lad_type_free(&type);
}

/// A handler that was set before Lading's first call stays.
TEST_ALONE(own_handler) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SINGLE, &provided);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    CHECK_FAILS(lad_send(MPI_COMM_WORLD, three, 5), LAD_ERR_RANK, "the destination is 5");
    CHECK(MPI_Send(three, 3, MPI_INT, 5, 0, MPI_COMM_WORLD) != MPI_SUCCESS);
    CHECK_FAILS(lad_init(NULL, NULL, .threads = 77), LAD_ERR_ARG, ".threads is 77");
    if (provided != MPI_THREAD_MULTIPLE)
        CHECK_FAILS(lad_init(NULL, NULL, .threads = MPI_THREAD_MULTIPLE), LAD_ERR_UNSUPPORTED, "thread level");
    MPI_Finalize();
}

TEST_ALONE(different_settings) {
    MPI_Init(NULL, NULL);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    job_find_rank();
    setenv("LADING_SHARED_RANKS", rank ? "4" : "2", 1); // NOLINT(concurrency-mt-unsafe): nothing reads it meanwhile
    CHECK_FAILS(lad_init(NULL, NULL), LAD_ERR_SETTING, "LADING_SHARED_RANKS is 4 on rank 1 but 2 on rank 0");
    MPI_Finalize();
}

TEST_ALONE(bad_rank) {
    job_begin(MPI_THREAD_SINGLE);
    if (rank == 1) lad_send(MPI_COMM_WORLD, three, 2);
}

TEST_ALONE(too_long) {
    job_begin(MPI_THREAD_SINGLE);
    if (rank == 0) lad_send(MPI_COMM_WORLD, three, 1);
    if (rank == 1) lad_recv(MPI_COMM_WORLD, two, 0);
}

TEST_ALONE(too_long_in_group) {
    job_begin(MPI_THREAD_SINGLE);
    lad_group group = {0};
    MPI_Comm fatal;
    MPI_Comm_dup(MPI_COMM_WORLD, &fatal);
    lad_sendrecv(fatal, three, 0, LAD_NONE, MPI_PROC_NULL, .async = &group);
    lad_recv(fatal, two, 0, .async = &group);
    lad_wait(&group);
}

TEST_ALONE(null_comm) {
    job_begin(MPI_THREAD_SINGLE);
    lad_barrier(MPI_COMM_NULL);
}

TEST_ALONE(outside_window) {
    job_begin(MPI_THREAD_SINGLE);
    MPI_Win win;
    lad_win_create(MPI_COMM_WORLD, two, &win);
    lad_put(win, three, 0, 0);
}

TEST_ALONE(plain_mpi) {
    job_begin(MPI_THREAD_SINGLE);
    MPI_Send(three, 3, MPI_INT, 5, 0, MPI_COMM_WORLD);
}

TEST_ALONE(after_finalize) {
    lad_init(NULL, NULL);
    lad_finalize();
    lad_send(MPI_COMM_WORLD, three, 0);
}

/// Debian turns off the one component of Open MPI 4 that can do it.
TEST_ALONE(no_component_for_one_rank) {
    MPI_Win win;
    job_begin(MPI_THREAD_SINGLE);
    CHECK_FAILS(lad_win_create(comm, two, &win), LAD_ERR_UNSUPPORTED, "start it with OMPI_MCA_osc=sm,rdma,pt2pt");
    job_end();
}
