#ifndef TESTS_TREES_SCRATCH_H
#define TESTS_TREES_SCRATCH_H

#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>

/// A file in the working directory that goes when it is closed. An error on it ends the job.
static inline MPI_File scratch_open(void) {
    char name[] = "trees-scratch-XXXXXX"; // a process id is unique only on its host
    MPI_File file;
    close(mkstemp(name));
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    return file;
}

#endif
