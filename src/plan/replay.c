#include "plan/replay.h"

#include "base/options.h"
#include "base/warning.h"
#include "bridge/lifetime.h"
#include "context/private.h"
#include "exec/cycle.h"
#include "exec/group.h"
#include "plan/origins.h"
#include "plan/round.h"

#include <lading/plan.h>

#include <stdlib.h>

lad_err lad_replay_make(const lad_plan_state *plan, const lad_call *commit, lad_replay **out) {
    static const lad_kind replaying = {sizeof(lad_replay), .start = lad_round_start, .progress = lad_round_progress,
                                       .finish = lad_round_finish, .awaited = lad_round_awaited};
    lad_replay *replay = *out = lad_allocate(1, sizeof *replay);
    LAD_GOT(replay);
    lad_operation *op = &replay->schedule.op;
    lad_operation_init(op, &replaying, commit, plan->context, &replay->checks);
    op->posts.arena = &replay->memory;
    op->posts.comm = plan->context->private_comm;
    LAD_TRY(lad_take_plan_tag(plan->context, &replay->tag));
    return lad_schedule_make(&replay->schedule, plan, replay->tag);
}

void lad_replay_free(lad_replay *replay) {
    if (!replay) return;
    const lad_schedule *s = &replay->schedule;
    for (lad_stream *stream = s->sends; stream != s->end; stream++)
        (stream < s->receives ? lad_shared_withdraw : lad_shared_detach)(&stream->block);
    if (replay->tag) lad_return_plan_tag(s->op.context, replay->tag);
    lad_arena_free(&replay->memory);
    free(replay);
}

lad_err lad_raise_on_plan(lad_err err, const lad_plan *plan, const char *site, const char *call) {
    if (!err) return LAD_OK;
    return plan && plan->state ? lad_raise_on_context(err, plan->state->context, site, call)
                               : lad_raise(err, MPI_COMM_NULL, site, call);
}

static lad_err check_unmoved(const lad_watch *w) {
    LAD_REQUIRE(
        w->vec->data == w->data && w->vec->len == w->len, LAD_ERR_STATE,
        "a vector in %s at %s has moved or changed its length: follow a move with lad_rebind, or make the plan again",
        lad_arg_name(w->arg).text, lad_site_place(w->arg.site).text);
    return LAD_OK;
}

static lad_err check_buffers(const lad_plan_state *plan) {
    for (size_t i = 0; i < plan->watches.len; i++) LAD_TRY(check_unmoved(&lad_watches(plan)[i]));
    for (size_t i = 0; i < plan->messages.len; i++) {
        const lad_data *data = lad_messages(plan)[i].data;
        if (data->vec) LAD_TRY(check_unmoved(&(lad_watch){data->vec, data->base, data->count, data->arg}));
        const lad_err err =
            lad_may_pick(data) ? lad_check_indices(data) : LAD_OK; // the list is the user's, and may have changed
        if (err)
            return lad_blame(err,
                             lad_phrase_of("%.60s at %.60s", LAD_NAME(data), lad_site_place(data->arg.site).text).text);
    }
    return LAD_OK;
}

static lad_err start(const lad_plan *plan, const char *site) {
    LAD_TRY(lad_library_ready());
    LAD_REQUIRE(plan && plan->state && plan->state->replay, LAD_ERR_STATE,
                "the plan is not committed: call lad_commit first");
    lad_replay *replay = plan->state->replay;
    lad_operation *op = &replay->schedule.op;
    LAD_REQUIRE(!replay->running, LAD_ERR_STATE, "the plan is still running since %s: call lad_wait first",
                lad_site_place(op->site).text);
    LAD_TRY(check_buffers(plan->state));
    if (op->checks) lad_warn_of_views_left_behind(plan->state);
    replay->has_run = true;
    op->site = site;
    op->error = op->kind->start(op);
    replay->running = !op->error || lad_pending_request(&op->posts);
    return op->error;
}

/// After a timeout the plan is still running.
static lad_err complete(lad_replay *replay, bool wait) {
    lad_operation *op = &replay->schedule.op;
    LAD_TRY(lad_library_ready());
    if (wait)
        LAD_TRY(lad_operation_wait(op));
    else if (!lad_operation_progress(op, false))
        return LAD_OK;
    replay->running = false;
    return lad_operation_finish(op);
}

static lad_err progress(const lad_plan *plan, bool wait, const char *call) {
    if (!lad_is_running(plan)) return LAD_OK;
    lad_replay *replay = plan->state->replay;
    replay->schedule.op.name = call;
    return lad_raise_on_plan(complete(replay, wait), plan, replay->schedule.op.site, call);
}

static lad_err start_as(const char *call, const lad_plan *plan, const lad_plan_opts *opts) {
    LAD_OPTIONS(lad_plan_opts, o, opts);
    return lad_raise_on_plan(o_error ? o_error : start(plan, o.site), plan, o.site, call);
}

lad_err lad_start(lad_plan *plan, const lad_plan_opts *opts) { return start_as(__func__, plan, opts); }

lad_err lad_execute(lad_plan *plan, const lad_plan_opts *opts) {
    LAD_TRY(start_as(__func__, plan, opts));
    return progress(plan, true, __func__);
}

static void warn_if_never_started(const lad_plan *plan, const char *site, const char *call) {
    if ((!plan || !plan->state || !plan->state->replay || !plan->state->replay->has_run) && lad_warns())
        lad_warn(site, call, -1, "the plan was never started, so this does nothing: call lad_start first");
}

lad_err lad_plan_wait_(lad_plan *plan, const char *site) {
    warn_if_never_started(plan, site, "lad_wait");
    return progress(plan, true, "lad_wait");
}

lad_err lad_plan_test_(lad_plan *plan, bool *done, const char *site) {
    warn_if_never_started(plan, site, "lad_test");
    const lad_err err = progress(plan, false, "lad_test");
    lad_tell_done(done, !lad_is_running(plan), site);
    return err;
}

lad_err lad_plan_wait(lad_plan *plan) { return lad_plan_wait_(plan, NULL); }

lad_err lad_plan_test(lad_plan *plan, bool *done) { return lad_plan_test_(plan, done, NULL); }

lad_err lad_plan_free(lad_plan *plan) {
    if (!plan || !plan->state) return LAD_OK;
    if (plan->state->replay) LAD_TRY(lad_raise_on_plan(lad_library_ready(), plan, NULL, __func__));
    const lad_err err = progress(plan, true, __func__);
    if (lad_is_running(plan)) return err; // MPI may still use its memory
    lad_replay_free(plan->state->replay);
    lad_plan_discard(plan);
    return err;
}
