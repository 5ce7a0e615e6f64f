/* The same contiguous send three ways, for callgrind to count. MPI_Send is replaced, so only the way to it counts. */
#include <lading.h>

static volatile int sends;
static double data[64];

__attribute__((noinline)) int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                                       MPI_Comm comm) {
    sends += buf == data && count == 64 && datatype == MPI_DOUBLE && dest == 0 && tag == 1 && comm == MPI_COMM_WORLD;
    return MPI_SUCCESS;
}

int send_by_mpi(MPI_Comm comm, int to, int n), send_array(MPI_Comm comm, int to, int n),
    send_span(MPI_Comm comm, int to, int n);

int send_by_mpi(MPI_Comm comm, int to, int n) { return MPI_Send(data, n, MPI_DOUBLE, to, 1, comm); }
int send_array(MPI_Comm comm, int to, int n) { return (void)n, lad_send(comm, data, to, .tag = 1); }
int send_span(MPI_Comm comm, int to, int n) { return lad_send(comm, lad_span(data, n), to, .tag = 1); }

int main(int argc, char **argv) {
    int (*volatile ways[])(MPI_Comm, int, int) = {send_by_mpi, send_array, send_span};
    lad_init(&argc, &argv);
    lad_barrier(MPI_COMM_WORLD); // the first call on a communicator looks it up
    for (int i = 0; i < 3; i++) ways[i](MPI_COMM_WORLD, 0, 64);
    lad_finalize();
    return sends != 3;
}
