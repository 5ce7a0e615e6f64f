/* What a fragment in the manual may use without declaring it. It may also declare any of these names anew. */
#ifndef PRELUDE_H
#define PRELUDE_H

#include <lading.h>

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern MPI_Comm comm, cart;
extern int argc, rank, ranks, east, west, north, south, n, nx, ny, nz, steps;
extern char **argv;
extern double grid[64][64], *p, *u, *u_next, x, residual;

#endif
