/* From a public function to its operation. */
#ifndef LAD_EXEC_RUN_H
#define LAD_EXEC_RUN_H

#include "base/options.h"
#include "exec/operation.h"

/// Runs a call, and hands any failure to the communicator's error handler. `room` is the kind's struct, not
/// initialised; an operation that may outlive the call goes on the heap instead.
lad_err lad_run(const lad_kind *kind, const lad_call *call, lad_operation *room);

/// The lad_call of a public function that has read its options into `o`. More members may follow.
#define LAD_CALL(comm) __func__, o.site, comm, .refusal = o_error

#endif
