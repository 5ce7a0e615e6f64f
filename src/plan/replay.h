/* A committed plan: an operation that is prepared, and is started again and again. */
#ifndef LAD_PLAN_REPLAY_H
#define LAD_PLAN_REPLAY_H

#include "exec/checks.h"
#include "plan/schedule.h"

typedef struct lad_replay {
    lad_schedule schedule; ///< the operation's site is that of the present round's start
    bool running, has_run;
    int tag; ///< of its sends, or 0
    lad_checks checks;
    lad_arena memory;  ///< of the streams; the operation's own arena lasts only for a round
    lad_arena staging; ///< and all else that depends on the messages' layouts
} lad_replay;

static inline bool lad_is_running(const lad_plan *plan) {
    return plan && plan->state && plan->state->replay && plan->state->replay->running;
}

/// Local. The replay has its streams, but is not yet paired or prepared. Free it even after a failure.
lad_err lad_replay_make(const lad_plan_state *plan, const lad_call *commit, lad_replay **out);

/// Local, and takes NULL.
void lad_replay_free(lad_replay *replay);

/// lad_execute within another call, which raises the failure.
lad_err lad_run_plan(const lad_plan *plan, const char *site, const char *call);

/// Local. Gives a committed plan the messages of `fresh`, which differ only in their layout, and empties that. After a
/// failure the plan must not run until this has succeeded.
lad_err lad_replace_messages(lad_plan *plan, lad_plan *fresh);

/// Hands a failure to the handler of the plan's communicator, and returns `err`.
lad_err lad_raise_on_plan(lad_err err, const lad_plan *plan, const char *site, const char *call);

#endif
