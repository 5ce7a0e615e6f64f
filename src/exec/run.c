#include "exec/run.h"

#include "check/watchdog.h"
#include "context/private.h"
#include "exec/cycle.h"
#include "exec/group.h"
#include "profile/report.h"

#include <stdlib.h>

static bool is_inter(MPI_Comm comm) {
    int inter = 0;
    MPI_Comm_test_inter(comm, &inter);
    return inter;
}

/// For a call that has no operation.
static lad_err refuse(const lad_kind *kind, const lad_call *call, lad_err err) {
    if (err == LAD_ERR_NO_MEMORY && kind->all_or_none && !lad_settings.check && !is_inter(call->comm))
        err = lad_share_error(call->comm, err);
    if (call->status)
        *call->status = (lad_status){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG, .id = call->id, .error = err};
    return lad_raise(err, err == LAD_ERR_COMM ? MPI_COMM_NULL : call->comm, call->site, call->name);
}

static inline MPI_Errhandler uncover_errors(MPI_Comm comm) {
    return lad_hides_errors(comm) ? lad_suspend_handler(comm) : MPI_ERRHANDLER_NULL;
}

static inline void restore_handler(MPI_Comm comm, MPI_Errhandler handler) {
    if (handler != MPI_ERRHANDLER_NULL) lad_restore_handler(comm, handler);
}

static inline lad_err complete(lad_operation *op) {
    const lad_err timeout = lad_operation_wait(op);
    if (timeout) lad_operation_give_up(op, timeout);
    return lad_operation_finish(op);
}

/// For an operation that may outlive its call: one in the background, or a checked one that is given up.
static lad_err run_on_heap(const lad_kind *kind, const lad_call *call, lad_context *context) {
    char *memory = lad_reallocate(NULL, kind->size + sizeof(lad_checks), 1);
    const lad_err no_room = !memory ? LAD_ERR_NO_MEMORY : call->async ? lad_group_reserve(call->async) : LAD_OK;
    if (no_room) {
        free(memory);
        return refuse(kind, call, no_room);
    }
    lad_operation *op = (lad_operation *)(void *)memory;
    lad_arena_init(&op->arena);
    lad_operation_init(op, kind, call, lad_context_retain(context), (lad_checks *)(void *)(memory + kind->size));

    const MPI_Errhandler handler = uncover_errors(call->comm);
    const bool deferred = lad_operation_begin(op, call) == LAD_OK && call->async;
    const lad_err err = deferred ? LAD_OK : complete(op);
    restore_handler(call->comm, handler);
    if (deferred) {
        lad_group_adopt(call->async, op);
        return LAD_OK;
    }
    if (call->async) lad_group_trim(call->async);
    return lad_operation_retire(op, err);
}

static lad_err run(const lad_kind *kind, const lad_call *call, lad_context *context, lad_operation *room) {
    if (call->async || lad_may_give_up()) return run_on_heap(kind, call, context);

    lad_scratch scratch;
    lad_checks checks;
    lad_arena_init_on(&room->arena, &scratch);
    lad_operation_init(room, kind, call, context, &checks);
    const MPI_Errhandler handler = uncover_errors(call->comm);
    lad_operation_begin(room, call);
    const lad_err err = complete(room);
    restore_handler(call->comm, handler);
    return err ? lad_raise(err, call->comm, call->site, call->name) : LAD_OK;
}

lad_err lad_run(const lad_kind *kind, const lad_call *call, lad_operation *room) {
    lad_context *context;
    const lad_err err = lad_context_of(call->comm, &context);
    if (err) return refuse(kind, call, err);
    if (lad_is_profiling() && kind->collective) lad_report_with(call->comm);
    return LAD_PROFILED(run(kind, call, context, room), call->site, call->name);
}

lad_err lad_run_together(lad_err (*step)(lad_operation *op, const lad_call *call), const lad_call *call) {
    const lad_kind kind = {sizeof(lad_operation), step, .collective = true, .all_or_none = true};
    lad_operation room;
    return lad_run(&kind, call, &room);
}

lad_err lad_begin_together(lad_operation *op) {
    LAD_TRY(lad_check_collective(op, 0, LAD_FIT));
    LAD_TRY(lad_agree(op));
    return lad_enter_private(op->context);
}
