#include "race.h"

#include <stdio.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/// The first call is not timed: it brings this contender's data back into the caches.
static double turn(contender *run, void *context, int calls) {
    run(context);
    const double start = MPI_Wtime();
    for (int i = 0; i < calls; i++) run(context);
    return (MPI_Wtime() - start) / calls;
}

void race(MPI_Comm comm, int rounds, int n, contender *const *contenders, void *context, double *seconds) {
    static double samples[MOST_CONTENDERS][MOST_ROUNDS];
    int calls[MOST_CONTENDERS];
    for (int k = 0; k < n; k++) {
        calls[k] = 1;
        for (int pass = 0; pass < 2; pass++) {
            calls[k] = 1 + (int)(1e-3 / (turn(contenders[k], context, calls[k]) + 1e-8));
            MPI_Bcast(&calls[k], 1, MPI_INT, 0, comm);
        }
    }
    for (int round = 0; round < rounds; round++)
        for (int k = 0; k < n; k++) samples[k][round] = turn(contenders[k], context, calls[k]);
    for (int k = 0; k < n; k++) {
        qsort(samples[k], (size_t)rounds, sizeof(double), ascending);
        seconds[k] = samples[k][rounds / 2];
    }
}

void require(bool ok, const char *what) {
    if (ok) return;
    fprintf(stderr, "wrong result: %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

void *filled(size_t size, unsigned seed) {
    uint32_t *words = aligned_alloc(4096, (size / 4096 + 1) * 4096);
    require(words != NULL, "out of memory");
    // The mask keeps floats and doubles finite, so that no loop can change one by moving it.
    for (size_t i = 0; i <= size / 4; i++) words[i] = ((uint32_t)i + seed * 0x9E3779B9U) * 2654435761U & 0xBFFFFFFF;
    return words;
}
