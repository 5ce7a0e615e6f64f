/* What the examples share: complaining, finishing, and repeatable random numbers. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <lading.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/// Prints a line to stderr, and returns false.
__attribute__((format(printf, 1, 2))) static inline bool complain(const char *format, ...) {
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    return false;
}

/// Collective. Ends MPI, and returns the exit status, which is success only if every rank is `ok`.
static inline int finish(bool ok) {
    ok = lad_all(MPI_COMM_WORLD, ok);
    lad_finalize();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

/// The i-th of a fixed sequence of numbers that look random. Any rank can compute any of them.
static inline uint64_t scramble(uint64_t i) {
    for (int round = 0; round < 3; round++) i = ((i ^ i >> 29) + 1) * 0x9E3779B97F4A7C15U;
    return i;
}

#endif
