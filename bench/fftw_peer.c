#include "peers.h"

#include <fftw3-mpi.h>

void start_fftw(void) { fftw_mpi_init(); }

static void run(void *plan) { fftw_execute(plan); }
static void destroy(void *plan) { fftw_destroy_plan(plan); }

peer fftw_transposition(ptrdiff_t ny, ptrdiff_t nx, double *in, double *out) {
    return (peer){run, destroy, fftw_mpi_plan_transpose(ny, nx, in, out, MPI_COMM_WORLD, FFTW_PATIENT)};
}
