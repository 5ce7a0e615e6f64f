/* lad_commit takes all the memory that a plan will need, so it is the one call that can fail for lack of it. */
#include "context/private.h"
#include "exec/run.h"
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

static lad_err make_replay(const lad_operation *op, const commit_call *c, lad_replay **out) {
    lad_plan_state *plan;
    LAD_TRY(c->call.refusal);
    LAD_TRY(lad_plan_open(c->plan, op, &plan));
    LAD_TRY(read_vectors(plan));
    return lad_replay_make(plan, &c->call, out);
}

/// Its result is the same on all ranks.
static lad_err attempt(lad_operation *op, const commit_call *c, bool share_memory) {
    lad_replay *replay = NULL;
    const lad_err local = make_replay(op, c, &replay);
    lad_err err = lad_schedule_pair(op, replay ? &replay->schedule : NULL, share_memory, local);
    if (!err) err = local;
    if (!err) err = lad_share_error(op->context->private_comm, lad_schedule_prepare(&replay->schedule));
    if (err)
        lad_replay_free(replay);
    else
        c->plan->state->replay = replay;
    return err;
}

/// Under a limit on its address space, a rank may have room for staging only without shared memory.
static lad_err prepare(lad_operation *op, const lad_call *call) {
    const commit_call *c = (const commit_call *)call;
    LAD_TRY(lad_check_collective(op, 0, LAD_FIT));
    LAD_TRY(lad_agree(op));
    LAD_TRY(lad_make_private(op->context));
    lad_saved_error before;
    lad_save_error(&before);
    lad_find_machine(op->context);
    // Shared memory is free again only once both ends have freed their plan.
    if (op->context->machine.known) LAD_TRY_MPI(MPI_Barrier(op->context->private_comm));
    lad_err err = attempt(op, c, true);
    if (err == LAD_ERR_NO_MEMORY && op->context->machine.known) {
        lad_shared_trim_mappings();
        lad_shared_trim_segments();
        err = attempt(op, c, false);
    }
    if (!err) lad_restore_error(&before);
    return err;
}

lad_err lad_commit(MPI_Comm comm, lad_plan *plan, const lad_plan_opts *opts) {
    static const lad_kind committing = {sizeof(lad_operation), prepare, .collective = true, .all_or_none = true};
    LAD_OPTIONS(lad_plan_opts, o, opts);
    const commit_call c = {{LAD_CALL(comm)}, plan};
    lad_operation room;
    return lad_run(&committing, &c.call, &room);
}
