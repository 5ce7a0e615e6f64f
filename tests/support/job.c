#include "support/job.h"

#include <stdlib.h>

MPI_Comm comm;
int rank, size;

void job_find_rank(void) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    (void)snprintf(check_rank, sizeof check_rank, " on rank %d of %d", rank, size);
}

void job_begin(int threads) {
    lad_init(NULL, NULL, .threads = threads);
    job_find_rank();
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    CHECK(lad_rank(comm) == rank && lad_size(comm) == size);
}

void job_end(void) {
    MPI_Comm_free(&comm);
    CHECK_OK(lad_finalize());
}

void job_went_on(void) {
    int started = 0, ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (started && !ended) MPI_Barrier(MPI_COMM_WORLD);
    puts("the job went on");
    (void)fflush(stdout);
}

int job_main(int argc, char **argv, int threads) {
    const bool alone = tests_select(argc, argv);
    if (!alone) job_begin(threads);
    tests_run();
    if (alone)
        job_went_on();
    else
        job_end();
    return tests_status();
}

int job_any_source(int sender) {
#if defined(OPEN_MPI) || (defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 40300000)
    const bool hangs = false;
#else
    const bool hangs = getenv("HOSTS") != NULL;
#endif
    return hangs ? sender : MPI_ANY_SOURCE;
}
