/* From a public function to its operation. */
#ifndef LAD_EXEC_RUN_H
#define LAD_EXEC_RUN_H

#include "base/options.h"
#include "exec/operation.h"

/// Runs a call, and hands any failure to the communicator's error handler. `room` is the kind's struct, not
/// initialised; an operation that may outlive the call goes on the heap instead.
lad_err lad_run(const lad_kind *kind, const lad_call *call, lad_operation *room);

/// Runs a blocking collective that does all its work in one step, and fails on all ranks or on none: see lad_kind.
lad_err lad_run_together(lad_err (*step)(lad_operation *op, const lad_call *call), const lad_call *call);

/// The usual first words of such a step: it refuses an intercommunicator, has LADING_CHECK compare the call, and makes
/// the private communicator.
lad_err lad_begin_together(lad_operation *op);

/// The lad_call of a public function that has read its options into `o`. More members may follow.
#define LAD_CALL(comm) __func__, o.site, comm, .refusal = o_error

#endif
