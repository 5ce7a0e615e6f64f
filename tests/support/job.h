/* The start and the end of a test that runs on several ranks. */
#ifndef TESTS_SUPPORT_JOB_H
#define TESTS_SUPPORT_JOB_H

#include "support/check.h"

#include <lading.h>

static MPI_Comm comm; ///< all ranks, with MPI_ERRORS_RETURN
static int rank, size;

__attribute__((unused)) static void job_begin(int *argc, char ***argv, int threads) {
    lad_init(argc, argv, .threads = threads);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    rank = lad_rank(comm);
    size = lad_size(comm);
    (void)snprintf(check_context, sizeof check_context, "rank %d of %d", rank, size);
}

/// Returns the exit status.
__attribute__((unused)) static int job_end(void) {
    MPI_Comm_free(&comm);
    lad_finalize();
    return check_failures != 0;
}

#endif
