#ifndef TESTS_TREES_SCRATCH_H
#define TESTS_TREES_SCRATCH_H

#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

/// A file in the working directory that goes when it is closed. An error on it ends the job.
static inline MPI_File scratch_open(void) {
    char name[64];
    MPI_File file;
    snprintf(name, sizeof name, "trees-%ld.scratch", (long)getpid());
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    return file;
}

#endif
