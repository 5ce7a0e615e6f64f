/* The same sends by hand and by Lading, for callgrind to count. MPI_Send is replaced, so only the way to it counts. */
#include <lading.h>

static volatile int sends;
static double data[64], grid[64][64];

__attribute__((noinline)) int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                                       MPI_Comm comm) {
    const double *numbers = buf;
    sends +=
        numbers[63] == 7 && count == 64 && datatype == MPI_DOUBLE && dest == 0 && tag == 1 && comm == MPI_COMM_WORLD;
    return MPI_SUCCESS;
}

typedef int way(MPI_Comm comm, int to, int n);
way send_by_mpi, send_array, send_span, send_column_by_hand, send_column;

int send_by_mpi(MPI_Comm comm, int to, int n) { return MPI_Send(data, n, MPI_DOUBLE, to, 1, comm); }
int send_array(MPI_Comm comm, int to, int n) { return (void)n, lad_send(comm, data, to, .tag = 1); }
int send_span(MPI_Comm comm, int to, int n) { return lad_send(comm, lad_span(data, n), to, .tag = 1); }

int send_column_by_hand(MPI_Comm comm, int to, int n) {
    double packed[64];
    for (int i = 0; i < 64; i++) packed[i] = grid[i][n - 2];
    return MPI_Send(packed, 64, MPI_DOUBLE, to, 1, comm);
}

int send_column(MPI_Comm comm, int to, int n) { return lad_send(comm, lad_slice(grid, LAD_ALL, n - 2), to, .tag = 1); }

int main(int argc, char **argv) {
    way *volatile ways[] = {send_by_mpi, send_array, send_span, send_column_by_hand, send_column};
    lad_init(&argc, &argv);
    data[63] = grid[63][62] = 7;
    // The first call looks the communicator up, and the second remembers the view.
    for (int i = 0; i < 2; i++) lad_send(MPI_COMM_WORLD, lad_slice(grid, LAD_ALL, 62), 0, .tag = 1);
    for (int i = 0; i < 5; i++) ways[i](MPI_COMM_WORLD, 0, 64);
    lad_finalize();
    return sends != 7;
}
