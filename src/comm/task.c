#include "comm/task.h"

#include "comm/checked.h"
#include "comm/group.h"
#include "comm/p2p.h"
#include "comm/stage.h"
#include "view/fit.h"

#include <stdlib.h>

lad_err lad_check_comm(MPI_Comm comm) {
    LAD_REQUIRE(comm != MPI_COMM_NULL, LAD_ERR_COMM, "the communicator is MPI_COMM_NULL");
    return LAD_OK;
}

static lad_err read_comm(MPI_Comm comm, int *rank, int *size, bool *inter) {
    *rank = lad_library.world_rank;
    *size = (int)lad_library.world_size;
    *inter = false;
    if (comm == MPI_COMM_WORLD) return LAD_OK;
    int is_inter;
    LAD_TRY(lad_check_comm(comm));
    LAD_TRY_MPI(MPI_Comm_test_inter(comm, &is_inter));
    LAD_TRY_MPI(MPI_Comm_rank(comm, rank));
    *inter = is_inter;
    return LAD_MPI(is_inter ? MPI_Comm_remote_size(comm, size) : MPI_Comm_size(comm, size));
}

lad_err lad_check_rank(const lad_task *task, int rank, const char *role) {
    LAD_REQUIRE(rank >= 0 && rank < task->posts.size, LAD_ERR_RANK, "the %s is %d, but the ranks are 0 to %d", role,
                rank, task->posts.size - 1);
    return LAD_OK;
}

lad_err lad_check_collective(lad_task *task) {
    LAD_REQUIRE(!task->inter, LAD_ERR_COMM,
                "this collective does not take an intercommunicator: join its groups with MPI_Intercomm_merge");
    task->collective = true;
    LAD_TRY(lad_check_policy(task->call.resize));
    return lad_check_rank(task, task->call.root, "root");
}

static void init_side(lad_side *side) {
    side->used = side->is_object = side->staged = side->wire_on_device = false;
    side->wire = (char *)side; // not NULL, and not the other side's, which some libraries insist on
    side->blocks.n = 0;
    side->wire_offset = NULL;
}

/// Sets only what is read before it is written: a task is large, and this is every call's path.
static lad_err begin(lad_task *task, const lad_call *call, lad_describer *describe) {
    task->call = *call;
    task->posts = (lad_posts){.arena = &task->arena,
                              .comm = call->comm,
                              .root = call->root,
                              .background = call->async != NULL,
                              .requests = task->posts.pair};
    task->completed = task->arrived = 0;
    task->awaits_match = task->cancelled = task->collective = task->abandoned = task->host_only = false;
    task->terms = (lad_terms){0};
    task->status = (lad_status){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG, .id = call->id};
    task->deferred = LAD_OK;
    task->failure = MPI_SUCCESS;
    if (lad_checking() || call->async) task->checks = (lad_task_checks){0};
    init_side(&task->in);
    init_side(&task->out);
    LAD_TRY(read_comm(call->comm, &task->posts.rank, &task->posts.size, &task->inter));
    if (!lad_checking()) return describe(task);
    lad_watch_finalize();
    LAD_TRY(lad_check_state_of(call->comm, &task->checks.state));
    const lad_err err = describe(task);
    return err ? lad_checked_agree(task, err) : LAD_OK;
}

void lad_task_advance(lad_task *task, int mpi_code, const MPI_Status *status) {
    if (++task->completed == task->posts.count) task->received = *status;
    if (mpi_code == MPI_SUCCESS || task->failure) return;
    task->failure = mpi_code;
    task->failure_handled = lad_guard != LAD_CAUGHT;
}

static lad_err conclude(lad_task *task) {
    if (lad_checking()) LAD_TRY(lad_checked_finish(task));
    LAD_TRY(task->deferred);
    if (task->failure) {
        lad_mpi_handled = task->failure_handled;
        return lad_explain_failure(task, lad_mpi_failure(task->failure));
    }
    if (task->awaits_match)
        LAD_TRY(lad_check_received(task));
    else if (lad_checking() && task->checks.unexpected)
        LAD_TRY(lad_checked_arrival(task));
    return lad_deliver(task);
}

lad_err lad_task_finish(lad_task *task) {
    const lad_call *call = &task->call;
    const lad_err err = task->status.error = conclude(task);
    if (!task->abandoned) lad_arena_free(&task->arena);
    if (call->status) *call->status = task->status;
    if (err == LAD_OK || err == LAD_ERR_CANCELLED) return LAD_OK;
    return lad_raise(err, call->comm, call->site, call->name);
}

void lad_task_free(lad_task *task) {
    static _Atomic(lad_task *) abandoned; // kept within reach, for leak checkers
    if (task->abandoned)
        task->next = atomic_exchange(&abandoned, task);
    else
        free(task);
}

static lad_err complete_now(lad_task *task) {
    for (lad_watchdog watchdog = {0};
         lad_checking() && !lad_checked_poll(task) && !lad_checked_give_up(task, &watchdog);) {
    }
    while (task->completed < task->posts.count && !task->abandoned) {
        MPI_Status status;
        lad_guard = LAD_INSIDE;
        lad_task_advance(task, lad_mpi_code(MPI_Wait(&task->posts.requests[task->completed], &status)), &status);
        lad_guard = LAD_OUTSIDE;
    }
    return lad_task_finish(task);
}

/// For a task that may outlive its call: one in the background, or a checked one that is given up.
static lad_err run_on_heap(const lad_call *call, lad_describer *describe) {
    lad_task *task = lad_reallocate(NULL, 1, sizeof *task);
    if (!task || (call->async && lad_group_reserve(call->async))) {
        free(task);
        return lad_raise(LAD_ERR_NO_MEMORY, call->comm, call->site, call->name);
    }
    lad_arena_init(&task->arena);
    lad_err err = begin(task, call, describe);
    if (!err && call->async) {
        if (lad_checking()) lad_checked_adopt(task);
        lad_group_adopt(call->async, task);
        return LAD_OK;
    }
    if (err) task->deferred = err;
    if (call->async) lad_group_trim(call->async);
    err = complete_now(task); // whatever was posted before a failure still uses the task's memory
    lad_task_free(task);
    return err;
}

lad_err lad_run(const lad_call *call, lad_describer *describe) {
    const lad_err not_ready = lad_library_ready();
    if (not_ready) return lad_raise(not_ready, call->comm, call->site, call->name);
    if (call->async || (lad_checking() && lad_may_give_up())) return run_on_heap(call, describe);
    lad_task task;
    lad_scratch scratch;
    lad_arena_init_on(&task.arena, &scratch);
    const lad_err err = begin(&task, call, describe);
    if (err) task.deferred = err;
    return complete_now(&task);
}
