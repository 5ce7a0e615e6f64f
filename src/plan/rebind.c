/* lad_rebind. An index by address keeps its cost to that of the views which move. */
#include "base/options.h"
#include "pack/space.h"
#include "plan/replay.h"

#include <lading/plan.h>

/// A view that is no join, or a watch.
typedef struct user {
    struct user *next; ///< of the same address
    lad_data *view;    ///< NULL for a watch
    size_t number;     ///< of its message, or of the watch
} user;

static uint64_t key_of(const void *address) { return (uint64_t)(uintptr_t)address; }

static user *users_of(const lad_plan_state *plan, const void *address) {
    return (user *)lad_map_get(&plan->origins.lists, key_of(address));
}

static lad_err add_user(lad_plan_state *plan, const void *address, lad_data *view, size_t number) {
    user *added = lad_arena_alloc(&plan->arena, 1, sizeof *added);
    LAD_GOT(added);
    *added = (user){users_of(plan, address), view, number};
    return lad_map_put(&plan->origins.lists, key_of(address), (uintptr_t)added);
}

static lad_err add_views(lad_plan_state *plan, lad_data *data, size_t number) {
    for (size_t i = 0; data->is_list && i < data->nmembers; i++) LAD_TRY(add_views(plan, &data->members[i], number));
    return data->is_list || data->is_value ? LAD_OK : add_user(plan, data->origin, data, number);
}

static lad_err extend_index(lad_plan_state *plan) {
    lad_origins *seen = &plan->origins;
    for (; seen->messages < plan->messages.len; seen->messages++)
        LAD_TRY(add_views(plan, lad_messages(plan)[seen->messages].data, seen->messages));
    for (; seen->watches < plan->watches.len; seen->watches++)
        LAD_TRY(add_user(plan, lad_watches(plan)[seen->watches].data, NULL, seen->watches));
    return LAD_OK;
}

static ptrdiff_t distance(const char *from, const char *to) { return (ptrdiff_t)((uintptr_t)to - (uintptr_t)from); }

static lad_err check_move(const user *users, const char *from, const char *to) {
    bool found = false;
    for (const user *u = users; u; u = u->next) {
        found |= u->view != NULL;
        if (u->view && u->view->on_device) LAD_TRY(lad_space_check_move(u->view, distance(from, to)));
    }
    LAD_REQUIRE(found, LAD_ERR_ARG, "no view in the plan was made from the address %p", (const void *)from);
    return LAD_OK;
}

/// Returns the last of them.
static user *move(const lad_plan_state *plan, user *users, const char *from, const char *to) {
    for (user *u = users;; u = u->next) {
        if (u->view) {
            lad_data_move(u->view, distance(from, to));
            u->view->origin = to;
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
