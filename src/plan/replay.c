#include "plan/replay.h"

#include "base/options.h"
#include "base/warning.h"
#include "bridge/lifetime.h"
#include "context/private.h"
#include "exec/cycle.h"
#include "exec/group.h"
#include "plan/collectives.h"
#include "plan/origins.h"
#include "plan/round.h"

#include <lading/plan.h>

#include <stdlib.h>

static lad_err start_round(lad_operation *op) {
    lad_note(0, LAD_WAS_PLANNED);
    LAD_TRY(lad_round_start(op));
    return lad_start_collectives(((lad_schedule *)op)->plan, &op->posts);
}

static lad_err finish_round(lad_operation *op) {
    LAD_TRY(lad_round_finish(op));
    return lad_finish_collectives(((lad_schedule *)op)->plan);
}

lad_err lad_replay_make(const lad_plan_state *plan, const lad_call *commit, lad_replay **out) {
    static const lad_kind replaying = {sizeof(lad_replay), .start = start_round, .progress = lad_round_progress,
                                       .finish = finish_round, .awaited = lad_round_awaited};
    lad_replay *replay = *out = lad_allocate(1, sizeof *replay);
    LAD_GOT(replay);
    lad_operation *op = &replay->schedule.op;
    lad_operation_init(op, &replaying, commit, plan->context, &replay->checks);
    op->posts.arena = &replay->staging;
    op->posts.comm = plan->context->private_comm;
    LAD_TRY(lad_take_plan_tag(plan->context, &replay->tag));
    return lad_schedule_make(&replay->schedule, plan, replay->tag, &replay->memory);
}

void lad_replay_free(lad_replay *replay) {
    if (!replay) return;
    const lad_schedule *s = &replay->schedule;
    for (lad_stream *stream = s->sends; stream != s->end; stream++)
        (stream < s->receives ? lad_shared_withdraw : lad_shared_detach)(&stream->block);
    if (replay->tag) lad_return_plan_tag(s->op.context, replay->tag);
    lad_arena_free(&replay->staging);
    lad_arena_free(&replay->memory);
    free(replay);
}

lad_err lad_replace_messages(lad_plan *plan, lad_plan *fresh) {
    lad_replay *replay = fresh->state->replay = plan->state->replay;
    lad_schedule_adopt(&replay->schedule, fresh->state);
    lad_arena_free(&replay->staging);
    lad_plan_discard(plan);
    *plan = *fresh;
    fresh->state = NULL;
    return lad_schedule_prepare(&replay->schedule);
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
        const bool may_have_changed = lad_may_pick(data) && !lad_messages(plan)[i].call;
        const lad_err err = may_have_changed ? lad_check_indices(data) : LAD_OK;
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
    LAD_REQUIRE(!lad_library.fault_tolerant || !lad_follow_revocation(op->context), LAD_ERR_REVOKED,
                "the communicator is revoked");
    if (op->checks && plan->state->origins.moved) LAD_TRY(lad_check_collectives_apart(plan->state));
    if (op->checks) lad_warn_of_views_left_behind(plan->state);
    replay->has_run = true;
    op->site = site;
    op->error = op->kind->start(op);
    lad_spread_failure(op->context, op->error);
    replay->running = !op->error || lad_pending_request(&op->posts);
    return op->error;
}

/// After a timeout the plan is still running.
static lad_err complete(lad_replay *replay, bool wait) {
    lad_operation *op = &replay->schedule.op;
    LAD_TRY(lad_library_ready());
    if (lad_library.fault_tolerant) lad_follow_revocation(op->context);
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

lad_err lad_run_plan(const lad_plan *plan, const char *site, const char *call) {
    LAD_TRY(start(plan, site));
    plan->state->replay->schedule.op.name = call;
    return complete(plan->state->replay, true);
}

lad_err lad_start(lad_plan *plan, const lad_plan_opts *opts) {
    LAD_OPTIONS(lad_plan_opts, o, opts);
    return lad_raise_on_plan(o_error ? o_error : LAD_PROFILED(start(plan, o.site), o.site, __func__), plan, o.site,
                             __func__);
}

lad_err lad_execute(lad_plan *plan, const lad_plan_opts *opts) {
    LAD_OPTIONS(lad_plan_opts, o, opts);
    return lad_raise_on_plan(o_error ? o_error : LAD_PROFILED(lad_run_plan(plan, o.site, __func__), o.site, __func__),
                             plan, o.site, __func__);
}

static void warn_if_never_started(const lad_plan *plan, const char *site, const char *call) {
    if ((!plan || !plan->state || !plan->state->replay || !plan->state->replay->has_run) && lad_warns())
        lad_warn(site, call, -1, "the plan was never started, so this does nothing: call lad_start first");
}

lad_err lad_plan_wait_(lad_plan *plan, const char *site) {
    warn_if_never_started(plan, site, "lad_wait");
    return LAD_PROFILED(progress(plan, true, "lad_wait"), site, "lad_wait");
}

lad_err lad_plan_test_(lad_plan *plan, bool *done, const char *site) {
    warn_if_never_started(plan, site, "lad_test");
    const lad_err err = LAD_PROFILED(progress(plan, false, "lad_test"), site, "lad_test");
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
