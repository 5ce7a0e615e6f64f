/* The main of a program on MPI. It is in an archive, so the linker takes it only where there is no other. */
#include "support/job.h"

int main(int argc, char **argv) { return job_main(argc, argv, MPI_THREAD_SINGLE); }
