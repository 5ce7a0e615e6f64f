/* The life cycle. A blocking call takes an operation through all of it, a group defers the last two steps, and a plan
 * prepares once and repeats the rest. */
#ifndef LAD_EXEC_CYCLE_H
#define LAD_EXEC_CYCLE_H

#include "base/settings.h"
#include "exec/checks.h"
#include "exec/leftovers.h"

/// Sets all but the arena. This is where an operation is given the checks, or is not: `checks` is room for them.
/// It is NULL on a short path, which they rule out.
static inline void lad_operation_init(lad_operation *op, const lad_kind *kind, const lad_call *call,
                                      lad_context *context, lad_checks *checks) {
    op->kind = kind;
    op->name = call->name;
    op->site = call->site;
    op->context = context;
    op->transport = &lad_mpi_transport;
    op->checks = NULL;
    op->in = op->out = NULL;
    op->posts = (lad_posts){&op->arena,
                            context->comm,
                            context->rank,
                            context->size,
                            .background = call->async != NULL,
                            .inter = context->inter};
    op->error = LAD_OK;
    op->abandoned = op->borrowed = op->planned = op->unsettled = false;
    op->status = (lad_status){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG, .id = call->id};
    op->status_out = call->status;
    if (!checks || __builtin_expect(!lad_settings.check, 1)) return;
    op->transport = &lad_checked_transport;
    op->checks = checks;
    *checks = (lad_checks){0};
    lad_watch_leftovers();
}

/// Prepares and starts it. After a failure it must still be waited for, since what was posted uses its memory.
lad_err lad_operation_begin(lad_operation *op, const lad_call *call);

/// Returns whether it is ready to be finished.
bool lad_operation_progress(lad_operation *op, bool may_block);

/// Returns once it is, or fails after LADING_TIMEOUT.
lad_err lad_operation_wait(lad_operation *op);

/// Makes it ready to be finished with this error.
void lad_operation_give_up(lad_operation *op, lad_err err);

/// Delivers the output and the status, and frees the arena. The error is yet to be raised.
lad_err lad_operation_finish(lad_operation *op);

/// For a finished operation on the heap, which has retained its context. Raises `err`, and frees the operation.
lad_err lad_operation_retire(lad_operation *op, lad_err err);

#endif
