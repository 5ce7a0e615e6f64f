#include "plan/origins.h"

#include "base/warning.h"

#include <stdlib.h>

static lad_plan_user *make_user(lad_plan_state *plan, lad_plan_user value) {
    lad_plan_user *made = lad_arena_alloc(&plan->arena, 1, sizeof *made);
    if (made) *made = value;
    return made;
}

static lad_err add_user(lad_plan_state *plan, const void *address, lad_plan_user *added) {
    LAD_GOT(added);
    added->next = lad_users_of(plan, address);
    return lad_map_put(&plan->origins.lists, lad_address_key(address), (uintptr_t)added);
}

static lad_err add_view(lad_plan_state *plan, const lad_plan_user *join, lad_data *view, size_t number) {
    if (view->is_value) return LAD_OK;
    lad_plan_user *added = make_user(
        plan,
        (lad_plan_user){.join = join, .view = view, .number = number, .was = view->is_list ? NULL : view->origin});
    if (!view->is_list) return add_user(plan, view->origin, added);
    LAD_GOT(added);
    for (size_t i = 0; i < view->nmembers; i++) LAD_TRY(add_view(plan, added, &view->members[i], number));
    return LAD_OK;
}

static lad_err add_watch(lad_plan_state *plan, size_t number) {
    return add_user(plan, lad_watches(plan)[number].data, make_user(plan, (lad_plan_user){.number = number}));
}

lad_err lad_index_origins(lad_plan_state *plan) {
    lad_origins *seen = &plan->origins;
    for (; seen->messages < plan->messages.len; seen->messages++)
        LAD_TRY(add_view(plan, NULL, lad_messages(plan)[seen->messages].data, seen->messages));
    for (; seen->watches < plan->watches.len; seen->watches++) LAD_TRY(add_watch(plan, seen->watches));
    return LAD_OK;
}

static bool has_moved(const lad_plan_user *u) { return u->view->origin != u->was; }

static ptrdiff_t former_start(const lad_plan_user *u) { return lad_distance(NULL, u->was); }

/// The last address at which another view of the same array could have started.
static ptrdiff_t former_end(const lad_plan_user *u) {
    return u->view->reach.high + lad_distance(u->view->origin, u->was) - u->view->ends_array;
}

static int by_former_start(const void *a, const void *b) {
    const ptrdiff_t x = former_start(a), y = former_start(b);
    return (x > y) - (x < y);
}

static void compare_neighbors(const lad_plan_user *sorted, size_t n, int rank) {
    const lad_plan_user *furthest[2] = {NULL, NULL}; // of those that have stayed, and of those that have moved
    for (const lad_plan_user *u = sorted; u < sorted + n; u++) {
        const bool moved = has_moved(u);
        const lad_plan_user *other = furthest[!moved];
        if (other && former_start(u) <= former_end(other)) {
            const lad_data *left = (moved ? other : u)->view;
            lad_warn((moved ? u : other)->site, "lad_rebind", rank,
                     "%s at %s is left behind in the old array: it was made from another address, so rebind that too",
                     LAD_NAME(left), lad_site_place(left->arg.site).text);
        }
        if (!furthest[moved] || former_end(u) > former_end(furthest[moved])) furthest[moved] = u;
    }
}

/// Counts the views that hold data. Unless `copies` is NULL, it copies them there, and takes them as started.
static size_t list_views(const lad_map *lists, lad_plan_user *copies) {
    size_t n = 0;
    for (size_t i = 0; i < lists->cap; i++) {
        for (lad_plan_user *u = (lad_plan_user *)lists->slots[i].value; u; u = u->next) {
            if (!u->view || !u->view->size) continue;
            if (copies) copies[n] = *u, u->was = u->view->origin;
            n++;
        }
    }
    return n;
}

void lad_warn_of_views_left_behind(lad_plan_state *plan) {
    if (!plan->origins.moved) return;
    plan->origins.moved = false;
    const size_t n = list_views(&plan->origins.lists, NULL);
    lad_plan_user *views = n ? calloc(n, sizeof *views) : NULL;
    if (!views) return;
    qsort(views, list_views(&plan->origins.lists, views), sizeof *views, by_former_start);
    compare_neighbors(views, n, plan->context->rank);
    free(views);
}
