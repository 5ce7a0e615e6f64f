#include "exec/group.h"

#include "base/warning.h"
#include "bridge/lifetime.h"
#include "exec/cycle.h"
#include "exec/light.h"
#include "exec/wait.h"

enum { OLDEST_FEW = 32 };

lad_err lad_group_reserve(lad_group *group) {
    lad_end_lightness(group);
    return lad_slots_reserve(group);
}

void lad_group_adopt(lad_group *group, lad_operation *op) {
    if (op->checks) lad_watch_buffers(op);
    lad_slots_add(group->state, op);
}

/// Looks at the first n slots, and returns how many requests completed.
static int harvest(lad_group_state *s, size_t n, bool wait) {
    const lad_request_set *all = &s->slot.set;
    const lad_request_set set = {all->requests + s->first, all->handles + s->first, all->statuses, all->indices};
    const int done = lad_complete_some(set, (int)n, wait);
    for (int k = 0; k < done; k++) lad_watch_next(s, s->first + (size_t)set.indices[k]);
    lad_tidy_slots(s);
    return done;
}

typedef enum { NO_WAIT, WAIT_ANY, WAIT_OLDEST } wait_mode;

typedef struct {
    lad_group_state *s;
    size_t end;
} stretch;

/// Stops at the first that is ready: an error is the thread's last until that operation is finished.
static bool poll_stretch(void *context) {
    const stretch *range = context;
    lad_group_state *s = range->s;
    for (size_t i = s->first; i < range->end && !s->queue; i++)
        if (s->slot.ops[i] && lad_operation_progress(s->slot.ops[i], false)) lad_move_to_queue(s, i);
    return s->queue != NULL;
}

/// Checked operations are polled one by one. The oldest takes the blame for a wait that is too long.
static void poll_checked(lad_group_state *s, wait_mode how) {
    lad_operation *oldest = s->slot.ops[s->first];
    stretch range = {s, how == WAIT_OLDEST ? lad_min_size(s->end, s->first + OLDEST_FEW) : s->end};
    const lad_err timeout =
        poll_stretch(&range) || how == NO_WAIT ? LAD_OK : lad_wait_until(poll_stretch, &range, oldest, lad_awaited_by);
    if (timeout) {
        lad_operation_give_up(oldest, timeout);
        lad_move_to_queue(s, s->first);
    }
    lad_tidy_slots(s);
}

/// The oldest are tried first, so draining in order is linear.
static void fill_queue(lad_group_state *s, wait_mode how) {
    if (s->slot.ops[s->first]->checks) {
        poll_checked(s, how);
        return;
    }
    while (!s->queue) {
        const size_t n = s->end - s->first;
        if (n > OLDEST_FEW && harvest(s, OLDEST_FEW, how == WAIT_OLDEST)) continue;
        if (!harvest(s, n, how != NO_WAIT)) return;
    }
}

/// An operation that is ready to be finished, or NULL.
static lad_operation *next_ready(lad_group *group, wait_mode how) {
    lad_end_lightness(group); // an error handler may have posted more
    lad_group_state *s = group ? group->state : NULL;
    if (s && !s->queue && s->watched) fill_queue(s, how);
    lad_operation *op = s ? s->queue : NULL;
    if (!op) return NULL;
    s->queue = op->next;
    s->pending--;
    return op;
}

/// Work that is still pending when MPI ends cannot be completed.
static lad_err check_running(lad_group *group, const char *call) {
    lad_end_lightness(group);
    const lad_err err = lad_pending(group) ? lad_library_ready() : LAD_OK;
    return err ? lad_raise(err, MPI_COMM_NULL, NULL, call) : LAD_OK;
}

static lad_err finish(lad_group *group, lad_operation *op, lad_status *status) {
    lad_err err = lad_operation_finish(op);
    if (status) *status = op->status;
    err = lad_operation_retire(op, err);
    lad_group_trim(group);
    return err;
}

/// Returns the first error, and leaves that one as the thread's last.
__attribute__((noinline)) static lad_err finish_all(lad_group *group, wait_mode how, const char *call) {
    LAD_TRY(check_running(group, call));
    lad_saved_error first;
    bool failed = false;
    for (lad_operation *op; (op = next_ready(group, how));) {
        if (finish(group, op, NULL) == LAD_OK || failed) continue;
        lad_save_error(&first);
        failed = true;
    }
    return failed ? lad_restore_error(&first) : LAD_OK;
}

static lad_err finish_next(lad_group *group, wait_mode how, lad_status *status, const char *call, bool *found) {
    LAD_TRY(check_running(group, call));
    lad_operation *op = next_ready(group, how);
    *found = op != NULL;
    return op ? finish(group, op, status) : LAD_OK;
}

static bool finish_one(lad_group *group, wait_mode how, lad_status *status, const char *call) {
    bool found = false;
    (void)LAD_PROFILED(finish_next(group, how, status, call, &found), NULL, call);
    return found;
}

static inline lad_err wait_for_all(lad_group *group) {
    if (group && group->state && group->state->light && lad_library.stage == LAD_RUNNING && lad_may_wait_for_all())
        lad_wait_lightly(group);
    return group && group->state ? finish_all(group, WAIT_OLDEST, "lad_wait") : LAD_OK;
}

lad_err lad_group_wait_(lad_group *group, const char *site) {
    return LAD_PROFILED(wait_for_all(group), site, "lad_wait");
}

lad_err lad_group_wait(lad_group *group) { return lad_group_wait_(group, NULL); }

void lad_tell_done(bool *done, bool value, const char *site) {
    if (done)
        *done = value;
    else if (lad_warns())
        lad_warn(site, "lad_test", -1, "with NULL for 'done', nothing tells whether the buffers may be used again");
}

lad_err lad_group_test_(lad_group *group, bool *done, const char *site) {
    if (!group && lad_warns()) lad_warn(site, "lad_test", -1, "the group is NULL, so this does nothing");
    const lad_err err = LAD_PROFILED(finish_all(group, NO_WAIT, "lad_test"), site, "lad_test");
    lad_tell_done(done, !lad_pending(group), site);
    return err;
}

lad_err lad_group_test(lad_group *group, bool *done) { return lad_group_test_(group, done, NULL); }

bool lad_wait_any(lad_group *group, lad_status *status) { return finish_one(group, WAIT_ANY, status, __func__); }

bool lad_test_any(lad_group *group, lad_status *status) { return finish_one(group, NO_WAIT, status, __func__); }

size_t lad_pending(const lad_group *group) {
    const lad_group_state *s = group ? group->state : NULL;
    return !s ? 0 : s->light ? s->end : s->pending;
}

lad_err lad_cancel(lad_group *group) {
    LAD_TRY(check_running(group, __func__));
    const lad_group_state *s = group ? group->state : NULL;
    for (size_t i = s ? s->first : 0; s && i < s->end; i++) {
        lad_operation *op = s->slot.ops[i];
        const lad_err err = op ? lad_cancel_posts(&op->posts) : LAD_OK;
        if (err) return lad_raise_on_context(err, op->context, op->site, __func__);
    }
    return LAD_OK;
}
