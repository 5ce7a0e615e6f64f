/* A group watches one request for each task: the first that has not completed. */
#include "comm/group.h"

#include "comm/checked.h"

#include <stdlib.h>
#include <string.h>

/// Arrays as MPI_Waitsome wants them, in one allocation.
typedef struct {
    lad_task **tasks; ///< NULL where the task has moved to the queue
    MPI_Request *requests;
    MPI_Status *statuses;
    int *indices;
} slots;

typedef struct lad_group_state {
    slots slot;
    size_t first, end, cap;   ///< the slots in use lie from first to end - 1
    size_t watched, pending;  ///< tasks in slots; and those plus the queue
    lad_task *queue, *newest; ///< tasks whose requests have all completed
} state;

enum { OLDEST_FEW = 32 };

/// Moves the live slots to the start of new arrays, or of the present ones.
static void compact(state *s, slots to) {
    size_t n = 0;
    for (size_t i = s->first; i < s->end; i++) {
        if (!s->slot.tasks[i]) continue;
        to.tasks[n] = s->slot.tasks[i];
        to.requests[n++] = s->slot.requests[i];
    }
    if (to.tasks != s->slot.tasks) free(s->slot.tasks);
    s->slot = to;
    s->first = 0;
    s->end = n;
}

static lad_err grow(state *s) {
    const size_t cap = 2 * s->watched + 8;
    LAD_REQUIRE(cap <= INT32_MAX, LAD_ERR_LIMIT, "a group holds at most 2^30 operations");
    slots to = {.tasks = lad_reallocate(NULL, cap,
                                        sizeof(lad_task *) + sizeof(MPI_Status) + sizeof(MPI_Request) + sizeof(int))};
    LAD_GOT(to.tasks);
    to.requests = (MPI_Request *)(void *)(to.tasks + cap);
    to.statuses = (MPI_Status *)(void *)(to.requests + cap);
    to.indices = (int *)(void *)(to.statuses + cap);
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
    free(group->state->slot.tasks);
    free(group->state);
    group->state = NULL;
}

static void enqueue(state *s, lad_task *task) {
    task->next = NULL;
    *(s->queue ? &s->newest->next : &s->queue) = task;
    s->newest = task;
}

void lad_group_adopt(lad_group *group, lad_task *task) {
    state *s = group->state;
    s->pending++;
    if (!task->posts.count && !task->checks.agreement) {
        enqueue(s, task);
        return;
    }
    s->watched++;
    s->slot.tasks[s->end] = task;
    s->slot.requests[s->end++] = lad_checking() ? MPI_REQUEST_NULL : task->posts.requests[0];
}

static void retire(state *s, size_t i) {
    enqueue(s, s->slot.tasks[i]);
    s->slot.tasks[i] = NULL;
    s->slot.requests[i] = MPI_REQUEST_NULL;
    s->watched--;
}

static void tidy(state *s) {
    while (s->first < s->end && !s->slot.tasks[s->first]) s->first++;
    if (s->end - s->first > 2 * s->watched) compact(s, s->slot);
}

static void on_completion(state *s, size_t i, int mpi_code, const MPI_Status *status) {
    lad_task *task = s->slot.tasks[i];
    lad_task_advance(task, mpi_code, status);
    if (task->completed < task->posts.count)
        s->slot.requests[i] = task->posts.requests[task->completed];
    else
        retire(s, i);
}

/// Looks at the first n slots, and returns how many requests completed.
static int harvest(state *s, size_t n, bool wait) {
    int done = 0;
    MPI_Request *requests = s->slot.requests + s->first;
    lad_guard = LAD_INSIDE;
    const int code =
        lad_mpi_code((wait ? MPI_Waitsome : MPI_Testsome)((int)n, requests, &done, s->slot.indices, s->slot.statuses));
    int error_class = MPI_SUCCESS;
    if (code != MPI_SUCCESS) MPI_Error_class(code, &error_class);
    if (code != MPI_SUCCESS && error_class != MPI_ERR_IN_STATUS) { // no request is named, so the oldest takes the blame
        done = 1;
        s->slot.indices[0] = 0;
        s->slot.statuses[0].MPI_ERROR = code;
    }
    for (int k = 0; k < done; k++)
        on_completion(s, s->first + (size_t)s->slot.indices[k], code ? s->slot.statuses[k].MPI_ERROR : MPI_SUCCESS,
                      &s->slot.statuses[k]);
    lad_guard = LAD_OUTSIDE;
    tidy(s);
    return done;
}

typedef enum { NO_WAIT, WAIT_ANY, WAIT_OLDEST } wait_mode;

/// Checked tasks are polled one by one, and only up to the first that is ready: an error is the thread's last
/// until that task is finished. The oldest takes the blame for a wait that is too long.
static void poll_checked(state *s, wait_mode how) {
    lad_watchdog clock = {0};
    do {
        const size_t end = how == WAIT_OLDEST ? lad_min_size(s->end, s->first + OLDEST_FEW) : s->end;
        for (size_t i = s->first; i < end && !s->queue; i++)
            if (s->slot.tasks[i] && lad_checked_poll(s->slot.tasks[i])) retire(s, i);
        if (!s->queue && how != NO_WAIT && lad_checked_give_up(s->slot.tasks[s->first], &clock)) retire(s, s->first);
    } while (!s->queue && how != NO_WAIT);
    tidy(s);
}

/// Work that is still pending when MPI ends cannot be completed.
static lad_err check_running(const lad_group *group, const char *call) {
    const lad_err err = lad_pending(group) ? lad_library_ready() : LAD_OK;
    return err ? lad_raise(err, MPI_COMM_NULL, NULL, call) : LAD_OK;
}

/// A task whose requests have completed, or NULL. The oldest are tried first, so draining in order is linear.
static lad_task *next_ready(lad_group *group, wait_mode how) {
    state *s = group ? group->state : NULL;
    if (s && !s->queue && s->watched && lad_checking()) poll_checked(s, how);
    while (s && !s->queue && s->watched && !lad_checking()) {
        const size_t n = s->end - s->first;
        if (n > OLDEST_FEW && harvest(s, OLDEST_FEW, how == WAIT_OLDEST)) continue;
        if (!harvest(s, n, how != NO_WAIT)) return NULL;
    }
    lad_task *task = s ? s->queue : NULL;
    if (!task) return NULL;
    s->queue = task->next;
    s->pending--;
    lad_group_trim(group);
    return task;
}

static lad_err finish(lad_task *task, lad_status *status) {
    const lad_err err = lad_task_finish(task);
    if (status) *status = task->status;
    lad_task_free(task);
    return err;
}

/// Returns the first error, and leaves that one as the thread's last.
static lad_err finish_all(lad_group *group, wait_mode how, const char *call) {
    LAD_TRY(check_running(group, call));
    lad_saved_error first;
    bool failed = false;
    for (lad_task *task; (task = next_ready(group, how));) {
        if (finish(task, NULL) == LAD_OK || failed) continue;
        lad_save_error(&first);
        failed = true;
    }
    return failed ? lad_restore_error(&first) : LAD_OK;
}

static bool finish_one(lad_group *group, wait_mode how, lad_status *status, const char *call) {
    lad_task *task = check_running(group, call) ? NULL : next_ready(group, how);
    if (!task) return false;
    finish(task, status);
    return true;
}

lad_err lad_group_wait(lad_group *group) { return finish_all(group, WAIT_OLDEST, "lad_wait"); }

lad_err lad_group_test(lad_group *group, bool *done) {
    const lad_err err = finish_all(group, NO_WAIT, "lad_test");
    if (done) *done = !lad_pending(group);
    return err;
}

bool lad_wait_any(lad_group *group, lad_status *status) { return finish_one(group, WAIT_ANY, status, __func__); }

bool lad_test_any(lad_group *group, lad_status *status) { return finish_one(group, NO_WAIT, status, __func__); }

size_t lad_pending(const lad_group *group) { return group && group->state ? group->state->pending : 0; }

lad_err lad_cancel(lad_group *group) {
    LAD_TRY(check_running(group, __func__));
    const state *s = group ? group->state : NULL;
    for (size_t i = s ? s->first : 0; s && i < s->end; i++) {
        lad_task *task = s->slot.tasks[i];
        if (!task || !task->awaits_match || task->cancelled) continue;
        task->cancelled = true;
        const lad_err err = LAD_MPI(MPI_Cancel(&task->posts.requests[task->posts.count - 1]));
        if (err) return lad_raise(err, task->call.comm, task->call.site, "lad_cancel");
    }
    return LAD_OK;
}
