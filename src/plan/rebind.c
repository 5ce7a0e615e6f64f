/* lad_rebind. An index by address keeps its cost to that of the views which move. */
#include "base/options.h"
#include "pack/space.h"
#include "plan/replay.h"

#include <lading/plan.h>

/// A view or a watch. A join has no address of its own, so it is in no list.
typedef struct user {
    struct user *next;       ///< of the same address
    const struct user *join; ///< that the view is a member of
    lad_data *view;          ///< NULL for a watch
    size_t number;           ///< of its message, or of the watch
} user;

static uint64_t key_of(const void *address) { return (uint64_t)(uintptr_t)address; }

static user *users_of(const lad_plan_state *plan, const void *address) {
    return (user *)lad_map_get(&plan->origins.lists, key_of(address));
}

static user *make_user(lad_plan_state *plan, user value) {
    user *made = lad_arena_alloc(&plan->arena, 1, sizeof *made);
    if (made) *made = value;
    return made;
}

static lad_err add_user(lad_plan_state *plan, const void *address, user *added) {
    LAD_GOT(added);
    added->next = users_of(plan, address);
    return lad_map_put(&plan->origins.lists, key_of(address), (uintptr_t)added);
}

static lad_err add_view(lad_plan_state *plan, const user *join, lad_data *view, size_t number) {
    if (view->is_value) return LAD_OK;
    user *added = make_user(plan, (user){.join = join, .view = view, .number = number});
    if (!view->is_list) return add_user(plan, view->origin, added);
    LAD_GOT(added);
    for (size_t i = 0; i < view->nmembers; i++) LAD_TRY(add_view(plan, added, &view->members[i], number));
    return LAD_OK;
}

static lad_err add_watch(lad_plan_state *plan, size_t number) {
    return add_user(plan, lad_watches(plan)[number].data, make_user(plan, (user){.number = number}));
}

static lad_err extend_index(lad_plan_state *plan) {
    lad_origins *seen = &plan->origins;
    for (; seen->messages < plan->messages.len; seen->messages++)
        LAD_TRY(add_view(plan, NULL, lad_messages(plan)[seen->messages].data, seen->messages));
    for (; seen->watches < plan->watches.len; seen->watches++) LAD_TRY(add_watch(plan, seen->watches));
    return LAD_OK;
}

static ptrdiff_t distance(const char *from, const char *to) { return (ptrdiff_t)((uintptr_t)to - (uintptr_t)from); }

static lad_err check_move(const user *users, const char *from, const char *to) {
    bool found = false;
    for (const user *u = users; u; u = u->next) {
        found |= u->view != NULL;
        if (u->view && u->view->on_device) LAD_TRY(lad_space_check_move(u->view, distance(from, to)));
    }
    LAD_REQUIRE(
        found, LAD_ERR_ARG,
        "no view in the plan was made from the address %p: give the old pointer first, and for a vector its .data",
        (const void *)from);
    return LAD_OK;
}

/// Returns the last of them.
static user *move(const lad_plan_state *plan, user *users, const char *from, const char *to) {
    for (user *u = users;; u = u->next) {
        if (u->view) {
            lad_data_move(u->view, distance(from, to));
            u->view->origin = to;
            for (const user *join = u->join; join && u->view->size; join = join->join)
                join->view->reach = lad_interval_hull(join->view->reach, u->view->reach);
        } else {
            lad_watches(plan)[u->number].data = to;
        }
        if (!u->next) return u;
    }
}

static lad_err follow(const lad_plan_state *plan, const user *users) {
    for (const user *u = users; u && plan->replay; u = u->next)
        if (u->view) LAD_TRY(lad_schedule_follow(&plan->replay->schedule, &lad_messages(plan)[u->number], u->view));
    return LAD_OK;
}

/// A failure moves nothing.
static lad_err move_all(lad_plan_state *plan, const char *from, const char *to) {
    user *users = users_of(plan, from);
    LAD_TRY(check_move(users, from, to));
    if (from == to) return LAD_OK;
    user *last = move(plan, users, from, to), *there = users_of(plan, to);
    lad_err err = follow(plan, users);
    if (!err) err = lad_map_put(&plan->origins.lists, key_of(to), (uintptr_t)users);
    if (err) {
        move(plan, users, to, from);
        return err;
    }
    last->next = there;
    lad_map_remove(&plan->origins.lists, key_of(from));
    return LAD_OK;
}

static lad_err rebind(const lad_plan *plan, const char *from, const char *to) {
    LAD_REQUIRE(plan, LAD_ERR_STATE, "the plan is NULL");
    LAD_REQUIRE(!lad_is_running(plan), LAD_ERR_STATE, "the plan is running: call lad_wait first");
    LAD_REQUIRE(to || !from, LAD_ERR_BUFFER, "the new address is NULL");
    if (!plan->state || !plan->state->messages.len) return LAD_OK;
    const lad_err err = extend_index(plan->state);
    if (err) lad_forget_origins(plan->state); // it may have half of a join
    return err ? err : move_all(plan->state, from, to);
}

lad_err lad_rebind(lad_plan *plan, const void *from, const void *to, const lad_plan_opts *opts) {
    LAD_OPTIONS(lad_plan_opts, o, opts);
    return lad_raise_on_plan(o_error ? o_error : rebind(plan, from, to), plan, o.site, __func__);
}
