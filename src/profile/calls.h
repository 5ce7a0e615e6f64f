/* Timing a public call for LADING_PROFILE and LADING_TRACE. */
#ifndef LAD_PROFILE_CALLS_H
#define LAD_PROFILE_CALLS_H

#include "profile/rows.h"

#include <mpi.h>

void lad_enter_call(void);

/// Returns `outcome`. A call that was declined is not counted.
lad_err lad_leave_call(lad_err outcome, const char *site, const char *name);

/// The same, for a collective on a communicator that is valid unless the call was declined.
lad_err lad_leave_collective(lad_err outcome, MPI_Comm comm, const char *site, const char *name);

/// Counts a call or a timer that ends now. `row` may be NULL.
void lad_count_call(lad_row *row, const lad_usage *usage);

/* The value of `call`. It is written twice, so that all it costs when profiling is off is one test. */
#define LAD_PROFILED(call, site, name) \
    (lad_is_profiling() ? lad_leave_call((lad_enter_call(), (call)), site, name) : (call))
#define LAD_PROFILED_COLLECTIVE(call, comm, site, name) \
    (lad_is_profiling() ? lad_leave_collective((lad_enter_call(), (call)), comm, site, name) : (call))

#endif
