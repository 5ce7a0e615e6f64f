#include "exec/cycle.h"

#include "context/private.h"
#include "exec/wait.h"

#include <stdlib.h>

lad_err lad_operation_begin(lad_operation *op, const lad_call *call) {
    const lad_kind *kind = op->kind;
    lad_err err = kind->all_or_none ? LAD_OK : call->refusal;
    if (!err && kind->prepare) err = kind->prepare(op, call);
    if (!err && kind->start) err = kind->start(op);
    if (err) op->error = op->checks ? lad_agree_on_call(op, err) : err;
    return err;
}

void lad_operation_give_up(lad_operation *op, lad_err err) {
    op->error = err;
    op->abandoned = lad_pending_request(&op->posts) != NULL;
    lad_cancel_posts(&op->posts);
}

bool lad_operation_progress(lad_operation *op, bool may_block) {
    bool done = true;
    const lad_err disagreement = op->checks ? lad_poll_agreement(op, &done) : LAD_OK;
    if (disagreement) {
        lad_operation_give_up(op, disagreement);
        return true;
    }
    if (done && op->kind->progress && !op->error) op->error = op->kind->progress(op, may_block, &done);
    return (done || op->error) && lad_complete_posts(&op->posts, may_block);
}

/// A wait inside MPI is seen by no watchdog, and on a private copy it would not notice a revocation.
static bool poll(void *state) {
    lad_operation *op = state;
    return lad_operation_progress(op, !op->checks && !lad_library.fault_tolerant);
}

lad_err lad_operation_wait(lad_operation *op) {
    return poll(op) ? LAD_OK : lad_wait_until(poll, op, op, lad_awaited_by);
}

static lad_err conclude(lad_operation *op) {
    if (op->checks) LAD_TRY(lad_end_checks(op));
    LAD_TRY(op->error);
    return op->kind->finish ? op->kind->finish(op) : lad_posts_result(&op->posts);
}

lad_err lad_operation_finish(lad_operation *op) {
    const lad_err err = op->status.error = conclude(op);
    if (err && (op->kind->collective || op->posts.comm != op->context->comm)) lad_spread_failure(op->context, err);
    if (!op->abandoned) lad_arena_free(&op->arena);
    if (op->status_out) *op->status_out = op->status;
    return err == LAD_ERR_CANCELLED ? LAD_OK : err;
}

lad_err lad_operation_retire(lad_operation *op, lad_err err) {
    static _Atomic(lad_operation *) abandoned; // kept within reach, for leak checkers
    lad_context *context = op->context;
    const bool borrowed = op->borrowed; // an error handler may use the group, and so that memory
    if (err) lad_raise_on_context(err, context, op->site, op->name);
    lad_context_release(context);
    if (borrowed) return err;
    if (op->abandoned)
        op->next = atomic_exchange(&abandoned, op);
    else
        free(op);
    return err;
}
