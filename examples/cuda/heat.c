/* ../heat.c with the blocks on GPUs.
 * Usage: heat-cuda [IMAGE.ppm]
 * The calls are the same, with lad_device around the arrays. Lading works in the kernel's stream, so nothing here waits
 * for the GPU. */
#include "../plate.h"
#include "step.h"

static void must(cudaError_t code) {
    if (code == cudaSuccess) return;
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(code));
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static double *copy_to_device(const lad_grid *g, const double *cells, cudaStream_t stream) {
    const size_t size = (size_t)(g->local[0] * g->local[1]) * sizeof *cells;
    void *memory;
    must(cudaMalloc(&memory, size));
    must(cudaMemcpyAsync(memory, cells, size, cudaMemcpyHostToDevice, stream));
    return memory;
}

static void simulate(MPI_Comm comm, double (*plate)[COLUMNS]) {
    lad_grid g;
    lad_grid_create(comm, lad_shape(ROWS, COLUMNS), &g, .width = 1);
    cudaStream_t stream;
    must(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    double *start = initial_cells(&g), *u = copy_to_device(&g, start, stream),
           *next = copy_to_device(&g, start, stream);

    for (int i = 0; i < STEPS; i++) {
        lad_halo(comm, lad_device(lad_on(&g, u), .stream = stream));
        must(launch_step((int)g.count[0], (int)g.count[1], u, next, stream));
        double *old = u;
        u = next;
        next = old;
    }

    lad_collect(comm, lad_device(lad_on(&g, u), .stream = stream), plate);
    lad_grid_free(&g);
    must(cudaStreamDestroy(stream));
    must(cudaFree(u));
    must(cudaFree(next));
    free(start);
}

/// Collective. Returns the exit status.
static int run(const char *path) {
    static double plate[ROWS][COLUMNS];
    simulate(MPI_COMM_WORLD, plate);
    return lad_rank(MPI_COMM_WORLD) == 0 ? report(simulate, plate, path) : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    int devices = 0;
    const cudaError_t code = cudaGetDeviceCount(&devices);
    if (lad_any(MPI_COMM_WORLD, code != cudaSuccess || !devices)) {
        if (lad_rank(MPI_COMM_WORLD) == 0) printf("Skipped: a rank has no GPU (%s)\n", cudaGetErrorString(code));
        return lad_finalize();
    }
    must(cudaSetDevice(lad_rank(MPI_COMM_WORLD) % devices));
    const int status = run(argc > 1 ? argv[1] : "heat.ppm");
    lad_finalize();
    return status;
}
