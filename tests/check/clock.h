/* A clock for LADING_TIMEOUT that does not depend on the machine's load. It takes the place of MPI_Wtime, and stands
 * still, so a correct call may take as long as it needs. It runs only in a call that is marked as stuck. */
#ifndef TESTS_CHECK_CLOCK_H
#define TESTS_CHECK_CLOCK_H

#include <lading.h>

/// Makes a call that must wait for ever, and passes its result on.
#define STUCK(...) STUCK_ONCE(NULL, __VA_ARGS__)

/// The same, but the clock starts only when the function `is_ready` has returned true.
#define STUCK_ONCE(is_ready, ...) (clock_start(is_ready), clock_stop(__VA_ARGS__))

void clock_start(bool (*is_ready)(void));

/// Checks that a timeout came neither early nor late.
lad_err clock_stop(lad_err err);

#endif
