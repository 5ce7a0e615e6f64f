/* With ranks-per-machine=N, MPI must have placed that many on this rank's machine. */
#include "support/job.h"

TEST(ranks_are_placed_as_asked) {
    const size_t expected = test_number("ranks-per-machine", 0);
    MPI_Comm machine;
    MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    if (expected) CHECK((size_t)lad_size(machine) == expected);
    MPI_Comm_free(&machine);
}
