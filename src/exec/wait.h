/* The one loop that polls, with its watchdog. */
#ifndef LAD_EXEC_WAIT_H
#define LAD_EXEC_WAIT_H

#include "exec/operation.h"

/// Calls `poll` until it returns true. Under the checks a wait that is too long is reported as one of `op`, for
/// whatever `awaited` says; with LADING_TIMEOUT it then fails. Without `awaited` it is never too long.
lad_err lad_wait_until(bool (*poll)(void *state), void *state, const lad_operation *op,
                       lad_phrase (*awaited)(const lad_operation *op));

#endif
