/* A group watches one request for each operation: the first that has not completed. */
#include "exec/group.h"

#include "base/warning.h"
#include "bridge/lifetime.h"
#include "exec/cycle.h"
#include "exec/wait.h"

#include <stdlib.h>

/// In one allocation.
typedef struct {
    lad_operation **ops; ///< NULL where the operation has moved to the queue
    lad_request_set set;
} slots;

typedef struct lad_group_state {
    slots slot;
    size_t first, end, cap;        ///< the slots in use lie from first to end - 1
    size_t watched, pending;       ///< operations in slots; and those plus the queue
    lad_operation *queue, *newest; ///< those that are ready to be finished
} state;

enum { OLDEST_FEW = 32 };

/// Moves the live slots to the start of new arrays, or of the present ones.
static void compact(state *s, slots to) {
    size_t n = 0;
    for (size_t i = s->first; i < s->end; i++) {
        if (!s->slot.ops[i]) continue;
        to.ops[n] = s->slot.ops[i];
        to.set.requests[n] = s->slot.set.requests[i];
        to.set.handles[n++] = s->slot.set.handles[i];
    }
    if (to.ops != s->slot.ops) free(s->slot.ops);
    s->slot = to;
    s->first = 0;
    s->end = n;
}

static lad_err grow(state *s) {
    const size_t cap = 2 * s->watched + 8;
    LAD_REQUIRE(cap <= INT32_MAX, LAD_ERR_LIMIT, "a group holds at most 2^30 operations");
    const size_t each =
        sizeof(lad_operation *) + sizeof(lad_request *) + sizeof(MPI_Request) + sizeof(MPI_Status) + sizeof(int);
    slots to = {.ops = lad_reallocate(NULL, cap, each)};
    LAD_GOT(to.ops);
    to.set.requests = (lad_request **)(void *)(to.ops + cap);
    to.set.handles = (MPI_Request *)(void *)(to.set.requests + cap);
    to.set.statuses = (MPI_Status *)(void *)(to.set.handles + cap);
    to.set.indices = (int *)(void *)(to.set.statuses + cap);
    compact(s, to);
    s->cap = cap;
    return LAD_OK;
}

lad_err lad_group_reserve(lad_group *group) {
    if (!group->state) LAD_GOT(group->state = lad_allocate(1, sizeof(state)));
    const lad_err err = group->state->end < group->state->cap ? LAD_OK : grow(group->state);
    if (err) lad_group_trim(group);
    return err;
}

void lad_group_trim(lad_group *group) {
    if (!group->state || group->state->pending) return;
    free(group->state->slot.ops);
    free(group->state);
    group->state = NULL;
}

static void move_to_queue(state *s, size_t i) {
    lad_operation *op = s->slot.ops[i];
    op->next = NULL;
    *(s->queue ? &s->newest->next : &s->queue) = op;
    s->newest = op;
    s->slot.ops[i] = NULL;
    s->watched--;
}

/// Has a slot watch its operation's next request, if there is one.
static void watch_next(state *s, size_t i) {
    lad_operation *op = s->slot.ops[i];
    lad_request *request = s->slot.set.requests[i] = lad_pending_request(&op->posts);
    s->slot.set.handles[i] = request ? request->handle : MPI_REQUEST_NULL;
    if (!request && !(op->checks && op->checks->agreement)) move_to_queue(s, i);
}

static void tidy(state *s) {
    while (s->first < s->end && !s->slot.ops[s->first]) s->first++;
    if (s->end - s->first > 2 * s->watched) compact(s, s->slot);
}

void lad_group_adopt(lad_group *group, lad_operation *op) {
    state *s = group->state;
    if (op->checks) lad_watch_buffers(op);
    s->pending++;
    s->watched++;
    s->slot.ops[s->end] = op;
    watch_next(s, s->end);
    if (s->slot.ops[s->end]) s->end++;
}

/// Looks at the first n slots, and returns how many requests completed.
static int harvest(state *s, size_t n, bool wait) {
    const lad_request_set *all = &s->slot.set;
    const lad_request_set set = {all->requests + s->first, all->handles + s->first, all->statuses, all->indices};
    const int done = lad_complete_some(set, (int)n, wait);
    for (int k = 0; k < done; k++) watch_next(s, s->first + (size_t)set.indices[k]);
    tidy(s);
    return done;
}

typedef enum { NO_WAIT, WAIT_ANY, WAIT_OLDEST } wait_mode;

typedef struct {
    state *s;
    size_t end;
} stretch;

/// Stops at the first that is ready: an error is the thread's last until that operation is finished.
static bool poll_stretch(void *context) {
    const stretch *range = context;
    state *s = range->s;
    for (size_t i = s->first; i < range->end && !s->queue; i++)
        if (s->slot.ops[i] && lad_operation_progress(s->slot.ops[i], false)) move_to_queue(s, i);
    return s->queue != NULL;
}

/// Checked operations are polled one by one. The oldest takes the blame for a wait that is too long.
static void poll_checked(state *s, wait_mode how) {
    lad_operation *oldest = s->slot.ops[s->first];
    stretch range = {s, how == WAIT_OLDEST ? lad_min_size(s->end, s->first + OLDEST_FEW) : s->end};
    const lad_err timeout =
        poll_stretch(&range) || how == NO_WAIT ? LAD_OK : lad_wait_until(poll_stretch, &range, oldest, lad_awaited_by);
    if (timeout) {
        lad_operation_give_up(oldest, timeout);
        move_to_queue(s, s->first);
    }
    tidy(s);
}

/// The oldest are tried first, so draining in order is linear.
static void fill_queue(state *s, wait_mode how) {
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
    state *s = group ? group->state : NULL;
    if (s && !s->queue && s->watched) fill_queue(s, how);
    lad_operation *op = s ? s->queue : NULL;
    if (!op) return NULL;
    s->queue = op->next;
    s->pending--;
    lad_group_trim(group);
    return op;
}

/// Work that is still pending when MPI ends cannot be completed.
static lad_err check_running(const lad_group *group, const char *call) {
    const lad_err err = lad_pending(group) ? lad_library_ready() : LAD_OK;
    return err ? lad_raise(err, MPI_COMM_NULL, NULL, call) : LAD_OK;
}

static lad_err finish(lad_operation *op, lad_status *status) {
    const lad_err err = lad_operation_finish(op);
    if (status) *status = op->status;
    return lad_operation_retire(op, err);
}

/// Returns the first error, and leaves that one as the thread's last.
static lad_err finish_all(lad_group *group, wait_mode how, const char *call) {
    LAD_TRY(check_running(group, call));
    lad_saved_error first;
    bool failed = false;
    for (lad_operation *op; (op = next_ready(group, how));) {
        if (finish(op, NULL) == LAD_OK || failed) continue;
        lad_save_error(&first);
        failed = true;
    }
    return failed ? lad_restore_error(&first) : LAD_OK;
}

static bool finish_one(lad_group *group, wait_mode how, lad_status *status, const char *call) {
    lad_operation *op = check_running(group, call) ? NULL : next_ready(group, how);
    if (!op) return false;
    finish(op, status);
    return true;
}

lad_err lad_group_wait(lad_group *group) { return finish_all(group, WAIT_OLDEST, "lad_wait"); }

void lad_tell_done(bool *done, bool value, const char *site) {
    if (done)
        *done = value;
    else if (lad_warns())
        lad_warn(site, "lad_test", -1, "with NULL for 'done', nothing tells whether the buffers may be used again");
}

lad_err lad_group_test_(lad_group *group, bool *done, const char *site) {
    if (!group && lad_warns()) lad_warn(site, "lad_test", -1, "the group is NULL, so this does nothing");
    const lad_err err = finish_all(group, NO_WAIT, "lad_test");
    lad_tell_done(done, !lad_pending(group), site);
    return err;
}

lad_err lad_group_test(lad_group *group, bool *done) { return lad_group_test_(group, done, NULL); }

bool lad_wait_any(lad_group *group, lad_status *status) { return finish_one(group, WAIT_ANY, status, __func__); }

bool lad_test_any(lad_group *group, lad_status *status) { return finish_one(group, NO_WAIT, status, __func__); }

size_t lad_pending(const lad_group *group) { return group && group->state ? group->state->pending : 0; }

lad_err lad_cancel(lad_group *group) {
    LAD_TRY(check_running(group, __func__));
    const state *s = group ? group->state : NULL;
    for (size_t i = s ? s->first : 0; s && i < s->end; i++) {
        lad_operation *op = s->slot.ops[i];
        const lad_err err = op ? lad_cancel_posts(&op->posts) : LAD_OK;
        if (err) return lad_raise_on_context(err, op->context, op->site, __func__);
    }
    return LAD_OK;
}
