/* The life of a plan: commit, start, wait, rebind, free. */
#include "pack/space.h"
#include "plan/schedule.h"

#include <lading/plan.h>

/// A buffer that is a whole vector takes the address and the length that this has now.
static lad_err read_vector(lad_data *data) {
    LAD_TRY(lad_data_set_span(data, data->vec->data, data->vec->len, data->element));
    data->origin = data->base;
    return LAD_OK;
}

static lad_err fix_buffers(lad_plan_state *plan) {
    for (size_t i = 0; i < plan->messages.len; i++) {
        const lad_message *m = &lad_messages(plan)[i];
        if (m->data->vec) LAD_TRY(read_vector(m->data));
        if (m->peer != MPI_PROC_NULL) LAD_TRY(lad_engine_prepare(m->data, m->receive, &plan->arena));
    }
    return LAD_OK;
}

static lad_err describe_commit(lad_task *task) {
    lad_plan_state *plan = NULL;
    lad_schedule *schedule = NULL;
    lad_private *private;
    LAD_TRY(lad_check_collective(task));
    LAD_TRY(lad_agree(task));
    LAD_TRY(lad_private_of(task->call.comm, &private));
    LAD_TRY(lad_find_machine(private));

    lad_err local = lad_plan_open(task->call.plan, task->call.comm, task->call.site, &plan);
    if (!local) local = fix_buffers(plan);
    if (!local) local = lad_schedule_make(task, plan, &schedule);
    const size_t bytes = local ? 0 : lad_shared_lay_out(&private->machine, schedule);
    const lad_err err = lad_schedule_pair(task, schedule, local);
    if (err || local) return err ? err : local;

    schedule->private_comm = private->private_comm;
    schedule->tag =
        LAD_FIRST_PLAN_TAG + (int)(private->plans++ % (unsigned)(lad_library.largest_tag - LAD_FIRST_PLAN_TAG));
    LAD_TRY(lad_shared_connect(&private->machine, schedule, bytes));
    plan->schedule = schedule;
    return LAD_OK;
}

lad_err lad_commit(MPI_Comm comm, lad_plan *plan, const lad_plan_opts *opts) {
    LAD_OPTIONS(lad_plan_opts, o, opts);
    return lad_run(&(lad_call){__func__, o.site, comm, .plan = plan}, describe_commit);
}

static lad_err raise_on_plan(lad_err err, const lad_plan *plan, const char *site, const char *call) {
    return err ? lad_raise(err, plan && plan->state ? plan->state->comm : MPI_COMM_NULL, site, call) : LAD_OK;
}

static lad_err check_unmoved(const lad_watch *w) {
    LAD_REQUIRE(w->vec->data == w->data && w->vec->len == w->len, LAD_ERR_STATE,
                "a vector in %s at %s has moved or changed its length: make the plan again", lad_arg_name(w->arg).text,
                lad_site_place(w->arg.site).text);
    return LAD_OK;
}

static lad_err check_buffers(const lad_plan_state *plan) {
    for (size_t i = 0; i < plan->watches.len; i++) LAD_TRY(check_unmoved(&lad_watches(plan)[i]));
    for (size_t i = 0; i < plan->messages.len; i++) {
        const lad_data *data = lad_messages(plan)[i].data;
        if (data->vec) LAD_TRY(check_unmoved(&(lad_watch){data->vec, data->base, data->count, data->arg}));
        const lad_err err = lad_check_indices(data); // a pick's list is the user's, and may have changed
        if (err)
            return lad_blame(err,
                             lad_phrase_of("%.60s at %.60s", LAD_NAME(data), lad_site_place(data->arg.site).text).text);
    }
    return LAD_OK;
}

static bool is_running(const lad_plan *plan) {
    return plan && plan->state && plan->state->schedule && plan->state->schedule->running;
}

static lad_err start(lad_plan *plan, const char *site) {
    LAD_TRY(lad_library_ready());
    LAD_REQUIRE(plan && plan->state && plan->state->schedule, LAD_ERR_STATE,
                "the plan is not committed: call lad_commit first");
    LAD_REQUIRE(!is_running(plan), LAD_ERR_STATE, "the plan is still running since %s: call lad_wait first",
                lad_site_place(plan->state->schedule->site).text);
    LAD_TRY(check_buffers(plan->state));
    plan->state->schedule->site = site;
    return lad_schedule_start(plan->state);
}

lad_err lad_start(lad_plan *plan, const lad_plan_opts *opts) {
    LAD_OPTIONS(lad_plan_opts, o, opts);
    return raise_on_plan(start(plan, o.site), plan, o.site, __func__);
}

static lad_err progress(lad_plan *plan, bool wait, const char *call) {
    if (!is_running(plan)) return LAD_OK;
    lad_err err = lad_library_ready();
    if (!err) err = lad_schedule_progress(plan->state, wait);
    return raise_on_plan(err, plan, plan->state->schedule->site, call);
}

lad_err lad_plan_wait(lad_plan *plan) { return progress(plan, true, "lad_wait"); }

lad_err lad_plan_test(lad_plan *plan, bool *done) {
    const lad_err err = progress(plan, false, "lad_test");
    if (done) *done = !is_running(plan);
    return err;
}

static lad_err rebind(lad_plan *plan, const char *from, const char *to) {
    LAD_REQUIRE(plan && plan->state, LAD_ERR_STATE, "the plan is empty");
    LAD_REQUIRE(!is_running(plan), LAD_ERR_STATE, "the plan is running: call lad_wait first");
    LAD_REQUIRE(to || !from, LAD_ERR_BUFFER, "the new address is NULL");
    const lad_plan_state *state = plan->state;
    for (size_t i = 0; i < state->messages.len; i++)
        LAD_TRY(lad_space_check_move(lad_messages(state)[i].data, from, to));
    bool found = false;
    for (size_t i = 0; i < state->messages.len; i++) found |= lad_data_rebind(lad_messages(state)[i].data, from, to);
    for (size_t i = 0; found && i < state->watches.len; i++)
        if (lad_watches(state)[i].data == from) lad_watches(state)[i].data = to;
    LAD_REQUIRE(found, LAD_ERR_ARG, "no view in the plan was made from the address %p", (const void *)from);
    return LAD_OK;
}

lad_err lad_rebind(lad_plan *plan, const void *from, const void *to, const lad_plan_opts *opts) {
    LAD_OPTIONS(lad_plan_opts, o, opts);
    return raise_on_plan(rebind(plan, from, to), plan, o.site, __func__);
}

static lad_err describe_free(lad_task *task) {
    LAD_TRY(lad_check_collective(task));
    return lad_agree(task);
}

lad_err lad_plan_free(lad_plan *plan) {
    if (!plan || !plan->state) return LAD_OK;
    lad_err err = LAD_OK;
    if (plan->state->schedule) {
        LAD_TRY(raise_on_plan(lad_library_ready(), plan, NULL, __func__));
        err = progress(plan, true, __func__);
        if (lad_checking()) LAD_TRY(lad_run(&(lad_call){__func__, .comm = plan->state->comm}, describe_free));
        lad_schedule_free(plan->state->schedule);
    }
    lad_plan_discard(plan);
    return err;
}
