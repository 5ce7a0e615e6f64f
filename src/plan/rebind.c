/* lad_rebind. An index by address keeps its cost to that of the views which move. */
#include "base/options.h"
#include "pack/space.h"
#include "plan/origins.h"
#include "plan/replay.h"

#include <lading/plan.h>

static lad_err check_move(const lad_plan_user *users, const char *from, const char *to) {
    bool found = false;
    for (const lad_plan_user *u = users; u; u = u->next) {
        found |= u->view != NULL;
        if (u->view && u->view->on_device) LAD_TRY(lad_space_check_move(u->view, lad_distance(from, to)));
    }
    LAD_REQUIRE(
        found, LAD_ERR_ARG,
        "no view in the plan was made from the address %p: give the old pointer first, and for a vector its .data",
        (const void *)from);
    return LAD_OK;
}

/// Returns the last of them.
static lad_plan_user *move(const lad_plan_state *plan, lad_plan_user *users, const char *from, const char *to) {
    for (lad_plan_user *u = users;; u = u->next) {
        if (u->view) {
            lad_data_move(u->view, lad_distance(from, to));
            u->view->origin = to;
            for (const lad_plan_user *join = u->join; join && u->view->size; join = join->join)
                join->view->reach = lad_interval_hull(join->view->reach, u->view->reach);
        } else {
            lad_watches(plan)[u->number].data = to;
        }
        if (!u->next) return u;
    }
}

static lad_err follow(const lad_plan_state *plan, const lad_plan_user *users) {
    if (!plan->replay) return LAD_OK;
    lad_schedule *s = &plan->replay->schedule;
    for (const lad_plan_user *u = users; u; u = u->next)
        if (u->view) LAD_TRY(lad_schedule_follow(s, &lad_messages(plan)[u->number], u->view));
    return lad_shield_own_parts(plan, s->own, s->nown, s->op.posts.arena);
}

/// A failure moves nothing.
static lad_err move_all(lad_plan_state *plan, const char *from, const char *to, const char *site) {
    lad_plan_user *users = lad_users_of(plan, from);
    LAD_TRY(check_move(users, from, to));
    if (from == to) return LAD_OK;
    lad_plan_user *last = move(plan, users, from, to), *there = lad_users_of(plan, to);
    lad_err err = follow(plan, users);
    if (!err) err = lad_map_put(&plan->origins.lists, lad_address_key(to), (uintptr_t)users);
    if (err) {
        move(plan, users, to, from);
        return err;
    }
    for (lad_plan_user *u = users; u; u = u->next) u->site = site;
    plan->origins.moved = true;
    last->next = there;
    lad_map_remove(&plan->origins.lists, lad_address_key(from));
    return LAD_OK;
}

static lad_err rebind(const lad_plan *plan, const char *from, const char *to, const char *site) {
    LAD_REQUIRE(plan, LAD_ERR_STATE, "the plan is NULL");
    LAD_REQUIRE(!lad_is_running(plan), LAD_ERR_STATE, "the plan is running: call lad_wait first");
    LAD_REQUIRE(to || !from, LAD_ERR_BUFFER, "the new address is NULL");
    if (!plan->state || !plan->state->messages.len) return LAD_OK;
    const lad_err err = lad_index_origins(plan->state);
    if (err) lad_forget_origins(plan->state); // it may have half of a join
    return err ? err : move_all(plan->state, from, to, site);
}

lad_err lad_rebind(lad_plan *plan, const void *from, const void *to, const lad_plan_opts *opts) {
    LAD_OPTIONS(lad_plan_opts, o, opts);
    return lad_raise_on_plan(o_error ? o_error : rebind(plan, from, to, o.site), plan, o.site, __func__);
}
