/* Cases that run on several ranks. MPI is running when one begins, unless it is a TEST_ALONE. */
#ifndef TESTS_SUPPORT_JOB_H
#define TESTS_SUPPORT_JOB_H

#include "support/test.h"

#include <lading.h>

extern MPI_Comm comm; ///< all ranks, with MPI_ERRORS_RETURN
extern int rank, size;

/// Starts Lading and MPI, and sets the variables above. MPI_COMM_WORLD keeps the handler that ends the job.
void job_begin(int threads);
void job_end(void);

/// Sets `rank` and `size`, where MPI was started in another way.
void job_find_rank(void);

/// For a background receive: MPI_ANY_SOURCE, or `sender` where that can hang (docs/mpi-libraries.md).
int job_any_source(int sender);

/// Fails a lading_fatal_test, once all ranks have got this far.
void job_went_on(void);

/// The whole of a main. The one that a program gets passes MPI_THREAD_SINGLE.
int job_main(int argc, char **argv, int threads);

#endif
