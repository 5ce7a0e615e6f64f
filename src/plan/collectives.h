/* Collectives in a plan. Each is an operation that is prepared when it is added, and started in the background in every
 * round. Its buffers are also messages for MPI_PROC_NULL, so that lad_rebind moves them and lad_start checks them. */
#ifndef LAD_PLAN_COLLECTIVES_H
#define LAD_PLAN_COLLECTIVES_H

#include "exec/run.h"
#include "plan/record.h"

/// The start of a collective's arguments.
typedef struct {
    lad_call call;
    lad_plan *plan;
    const lad_buf *in, *out;
} lad_collective_call;

lad_err lad_add_collective(const lad_kind *kind, const lad_collective_call *c);

static inline bool lad_is_blocking(const lad_collective_call *c) {
    return !c->call.refusal && !c->call.async && !c->plan;
}

/// lad_run; or with a plan, adds the call to that.
static inline lad_err lad_run_or_add(const lad_kind *kind, const lad_collective_call *c, lad_operation *room) {
    return c->plan ? lad_add_collective(kind, c) : lad_run(kind, &c->call, room);
}

/// Collective, with the same result on all ranks. Compares the plans' collectives, and exchanges their sizes. `plan` is
/// NULL on a rank whose commit is going to fail, and then nothing is done.
lad_err lad_commit_collectives(lad_operation *commit, lad_plan_state *plan);

/// Their requests join `posts`.
lad_err lad_start_collectives(const lad_plan_state *plan, lad_posts *posts);
lad_err lad_finish_collectives(const lad_plan_state *plan);

/// MPI reads and writes a collective's buffers at any time in the round.
lad_err lad_check_collectives_apart(const lad_plan_state *plan);

#endif
