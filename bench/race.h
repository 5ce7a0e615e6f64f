/* Timing contenders that take turns within one run. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include <lading.h>

enum { MOST_CONTENDERS = 5, MOST_ROUNDS = 201 };

typedef void contender(void *context);

/// Collective. Gives each contender's median seconds a call, on rank 0, over `rounds` turns of about a millisecond.
void race(MPI_Comm comm, int rounds, int n, contender *const *contenders, void *context, double *seconds);

/// Ends the job unless `ok`: a contender that gives wrong bytes has no time.
void require(bool ok, const char *what);

/// malloc that does not fail, on a page of its own, with bytes that depend on `seed`.
void *filled(size_t size, unsigned seed);

#endif
