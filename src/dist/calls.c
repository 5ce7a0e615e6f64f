/* The calls that move cells of a distributed array. */
#include "base/warning.h"
#include "dist/cartesian.h"
#include "dist/history.h"
#include "exec/checks.h"
#include "exec/run.h"

#include <lading/distributed.h>

static bool is_collective(const lad_movement_call *c) {
    const lad_distribution *d = lad_distribution_of(c->local);
    return !c->plan || (d && d->kind->moves_collectively && !lad_is_halo(c->kind));
}

static lad_err record(lad_plan_state *plan, const lad_movement *m, const lad_routes *routes) {
    LAD_TRY(lad_watch_inside(plan, m->call->local, false, m->local->arg));
    if (m->other && m->other != m->local) LAD_TRY(lad_watch_inside(plan, m->call->other, false, m->other->arg));
    return lad_record_movement(plan, m, routes);
}

static lad_err add_to_plan(lad_operation *op, const lad_movement_call *c) {
    lad_plan_state *plan = NULL;
    lad_movement m;
    lad_routes routes;
    lad_err err = lad_plan_open(c->plan, op, &plan);
    if (!err) err = lad_open_movement(&m, c, op->context, &plan->arena);
    if (is_collective(c)) LAD_TRY(lad_compare_movements(op, &m, err));
    LAD_TRY(err);
    LAD_TRY(lad_find_routes(op, &m, &plan->arena, &routes));
    LAD_TRY(lad_fit_global_array(&m, &plan->arena));

    const lad_plan_mark mark = lad_mark_plan(plan);
    LAD_TRY(lad_undo_on_failure(plan, mark, record(plan, &m, &routes)));
    for (size_t i = mark.messages; op->checks && i < plan->messages.len; i++)
        if (!lad_messages(plan)[i].receive) lad_warn_of_forwarding(plan, i, op->name);
    return LAD_OK;
}

static bool lacks_ghosts(const lad_distribution *d) {
    bool lacks = d->kind->has_widths;
    for (int k = 0; lacks && k < d->local.ndim; k++) lacks = !d->local.before[k];
    return lacks;
}

/// A rank that knows the distribution can tell the others of any further fault.
static lad_err prepare(lad_operation *op, const lad_call *call) {
    const lad_movement_call *c = (const lad_movement_call *)call;
    LAD_TRY(lad_check_collective(op, 0, LAD_FIT));
    if (!lad_distribution_of(c->local))
        return lad_check_is_on(c->local, (lad_arg){call->site, c->kind == LAD_DISTRIBUTE ? 2 : 1});
    if (lad_is_halo(c->kind) && lacks_ghosts(lad_distribution_of(c->local)) && lad_warns())
        lad_warn(call->site, call->name, -1, "the grid has no ghosts, so nothing moves: give .width when you make it");
    LAD_TRY(lad_agree(op));
    return c->plan ? add_to_plan(op, c) : lad_move_now(op, c);
}

static lad_err run(lad_movement_call *c) {
    static const lad_kind local = {sizeof(lad_operation), .prepare = prepare},
                          collective = {sizeof(lad_operation), prepare, .collective = true};
    LAD_TRY_SMALL(lad_repeat_movement(c), c->call.comm, c->call.site, c->call.name);
    if (lad_distribution_of(c->local)) c->fault = c->call.refusal, c->call.refusal = LAD_OK;
    lad_operation room;
    return lad_run(is_collective(c) ? &collective : &local, &c->call, &room);
}

static lad_err run_halo(lad_call call, lad_movement_kind kind, const lad_buf *b, const lad_op *op,
                        const lad_halo_opts *o) {
    if (!call.refusal && kind == LAD_HALO_REDUCE && !op)
        call.refusal = LAD_FAIL(LAD_ERR_OP, "the operation is neither predefined nor made by LAD_OP");
    if (!b || !(b->flags & LAD_BUF_ON_)) return lad_cartesian_halo(&call, b, op, o);
    bool has_widths = o->width;
    for (int k = 0; k < LAD_MAX_AXES; k++) has_widths |= o->widths[k] != 0;
    if (has_widths && !call.refusal)
        call.refusal = LAD_FAIL(LAD_ERR_ARG, "a distribution has its own ghosts: give .width to lad_grid_create");
    return run(&(lad_movement_call){call, kind, b, .op = op, .corners = o->corners, .plan = o->plan});
}

lad_err lad_halo(MPI_Comm comm, const lad_buf *b, const lad_halo_opts *opts) {
    LAD_OPTIONS(lad_halo_opts, o, opts);
    return run_halo((lad_call){LAD_CALL(comm)}, LAD_HALO, b, NULL, &o);
}

lad_err lad_halo_reduce(MPI_Comm comm, const lad_buf *b, const lad_op *op, const lad_halo_opts *opts) {
    LAD_OPTIONS(lad_halo_opts, o, opts);
    return run_halo((lad_call){LAD_CALL(comm)}, LAD_HALO_REDUCE, b, op, &o);
}

lad_err lad_redistribute(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_redistribute_opts *opts) {
    LAD_OPTIONS(lad_redistribute_opts, o, opts);
    return run(&(lad_movement_call){{LAD_CALL(comm)}, LAD_REDISTRIBUTE, in, out, .plan = o.plan});
}

lad_err lad_collect(MPI_Comm comm, const lad_buf *in, const lad_buf *whole, const lad_collect_opts *opts) {
    LAD_OPTIONS(lad_collect_opts, o, opts);
    return run(&(lad_movement_call){{LAD_CALL(comm)}, LAD_COLLECT, in, whole, .root = o.root, .plan = o.plan});
}

lad_err lad_distribute(MPI_Comm comm, const lad_buf *whole, const lad_buf *out, const lad_collect_opts *opts) {
    LAD_OPTIONS(lad_collect_opts, o, opts);
    return run(&(lad_movement_call){{LAD_CALL(comm)}, LAD_DISTRIBUTE, out, whole, .root = o.root, .plan = o.plan});
}
