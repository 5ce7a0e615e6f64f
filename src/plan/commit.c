/* lad_commit takes all the memory that a plan will need, so it is the one call that can fail for lack of it. */
#include "plan/commit.h"

#include "context/private.h"
#include "exec/run.h"
#include "plan/collectives.h"
#include "plan/pair.h"
#include "plan/replay.h"

#include <lading/plan.h>

typedef struct {
    lad_call call;
    lad_plan *plan;
} commit_call;

/// A buffer that is a whole vector takes the address and the length that this has now.
static lad_err read_vectors(lad_plan_state *plan) {
    lad_forget_origins(plan);
    for (size_t i = 0; i < plan->messages.len; i++) {
        lad_data *data = lad_messages(plan)[i].data;
        if (!data->vec) continue;
        LAD_TRY(lad_data_set_span(data, data->vec->data, data->vec->len, data->element));
        data->origin = data->base;
    }
    return LAD_OK;
}

static lad_err make_replay(const lad_operation *op, const lad_call *call, lad_plan *given, lad_replay **out) {
    lad_plan_state *plan;
    LAD_TRY(lad_plan_open(given, op, &plan));
    LAD_TRY(read_vectors(plan));
    return lad_replay_make(plan, call, out);
}

/// Its result is the same on all ranks.
static lad_err attempt(lad_operation *op, const lad_call *call, lad_plan *plan, lad_err refuses, bool share_memory) {
    lad_replay *replay = NULL;
    const lad_err local = refuses ? refuses : make_replay(op, call, plan, &replay);
    lad_err err = lad_schedule_pair(op, replay ? &replay->schedule : NULL, share_memory, local);
    if (!err) err = local;
    if (!err) err = lad_share_error(op->context->merged_comm, lad_schedule_prepare(&replay->schedule));
    if (err)
        lad_replay_free(replay);
    else
        plan->state->replay = replay;
    return err;
}

/// Under a limit on its address space, a rank may have room for staging only without shared memory.
lad_err lad_commit_plan(lad_operation *op, const lad_call *call, lad_plan *plan, lad_err refuses) {
    LAD_TRY(lad_enter_private(op->context));
    lad_saved_error before;
    lad_save_error(&before);
    lad_find_machine(op->context);
    // Shared memory is free again only once both ends have freed their plan.
    if (op->context->machine.known) LAD_TRY_MPI(MPI_Barrier(op->context->merged_comm));
    lad_err err = attempt(op, call, plan, refuses, true);
    if (err == LAD_ERR_NO_MEMORY && op->context->machine.known) {
        lad_shared_trim_mappings();
        lad_shared_trim_segments();
        err = attempt(op, call, plan, refuses, false);
    }
    if (!err) lad_restore_error(&before);
    return err;
}

static lad_err prepare(lad_operation *op, const lad_call *call) {
    lad_plan *plan = ((const commit_call *)call)->plan;
    lad_plan_state *state = NULL;
    LAD_TRY(lad_agree(op));
    LAD_TRY(lad_enter_private(op->context));
    const lad_err refuses = call->refusal ? call->refusal : lad_plan_open(plan, op, &state);
    LAD_TRY(lad_commit_collectives(op, refuses ? NULL : state));
    return lad_commit_plan(op, call, plan, refuses);
}

lad_err lad_commit(MPI_Comm comm, lad_plan *plan, const lad_plan_opts *opts) {
    LAD_OPTIONS(lad_plan_opts, o, opts);
    const commit_call c = {{LAD_CALL(comm)}, plan};
    return lad_run_together(prepare, &c.call);
}
