/* Plans and halos. An argument is the number of ranks that MPI must place on this one's machine. */
#include "support/job.h"

#include "halos.h"
#include "messages.h"

#include <stdlib.h>

static void machine_has(int expected) {
    MPI_Comm machine;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    CHECK(lad_size(machine) == expected);
    MPI_Comm_free(&machine);
}

int main(int argc, char **argv) {
    job_begin(&argc, &argv, MPI_THREAD_SINGLE);
    if (argc > 1) machine_has((int)strtol(argv[1], NULL, 10));
    test_messages();
    test_halos();
    return job_end();
}
