/* FFTW's and PETSc's own ways to do what the benchmarks of distributed arrays measure. Without LADING_BENCH_PEERS
 * they are left out. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "race.h"

/// A prepared exchange.
typedef struct {
    contender *run, *free;
    void *state;
} peer;

void start_fftw(void);
void start_petsc(void);
void end_petsc(void);

/// The ranks have equal shares of the rows of an ny by nx matrix. Planning overwrites both arrays.
peer fftw_transposition(ptrdiff_t ny, ptrdiff_t nx, double *in, double *out);

/// Updates in place the faces of a periodic grid that is cut along its slowest axis, with n^3 cells on each rank.
peer petsc_halo(int n, int width, double *local);

/// Updates the ghosts that follow the owned rows, or adds them to their owners.
peer petsc_forest(int owned, int ghosts, const int *ghost_ids, int components, double *rows, bool reverse);

#endif
