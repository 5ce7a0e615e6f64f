/* lad_put, lad_get and the atomic calls. They only start a transfer, which MPI's own synchronization completes. */
#include "base/options.h"
#include "bridge/lifetime.h"
#include "bridge/remote.h"
#include "profile/calls.h"
#include "rma/window.h"
#include "view/overlap.h"

#include <lading/window.h>

typedef enum { PUT, GET, ACCUMULATE, GET_ACCUMULATE, FETCH_OP, COMPARE_SWAP } access_kind;

typedef struct {
    const char *name;
    access_kind kind;
    MPI_Win win;
    const lad_buf *origin;
    int rank;
    lad_place at;
    const lad_op *op;
    const lad_buf *result, *expected;
} access_call;

static bool only_reads(const access_call *c) {
    const lad_buf *b = c->origin;
    return (c->kind == GET_ACCUMULATE || c->kind == FETCH_OP) && b && !b->data && b->type == &lad_builtin_byte &&
           !lad_buf_is_bad(b);
}

static lad_err open_local(lad_data *data, const lad_buf *b, unsigned use, lad_arg arg, lad_arena *arena) {
    LAD_TRY(lad_data_open(data, b, use | LAD_UNSTAGED, arg, arena));
    return lad_check_on_host(data);
}

/// The target as data whose addresses count from the start of the window.
static lad_err open_target(const access_call *c, const lad_window *w, const lad_data *origin, lad_data *target,
                           lad_arena *arena) {
    target->arg = (lad_arg){origin->arg.site, 3 + (c->kind >= GET_ACCUMULATE) + (c->kind == COMPARE_SWAP)};
    target->vec = NULL;
    const ptrdiff_t extent = lad_extent(w->element);
    if (!c->at.view) {
        const size_t count = origin->size / w->element->size;
        LAD_REQUIRE(c->at.index >= 0 && (uint64_t)c->at.index <= w->ranks[c->rank].count &&
                        count <= w->ranks[c->rank].count - (uint64_t)c->at.index,
                    LAD_ERR_INDEX, "%zu %s from element %td do not fit rank %d's window of %zu", count,
                    w->element->name, c->at.index, c->rank, (size_t)w->ranks[c->rank].count);
        return lad_data_set_span(target, lad_address(NULL, c->at.index * extent), count, w->element);
    }
    LAD_TRY(
        lad_data_open(target, c->at.view,
                      (unsigned)(c->kind == GET || only_reads(c) ? LAD_READ : LAD_WRITE) | LAD_REMOTE | LAD_UNSTAGED,
                      target->arg, arena));
    LAD_TRY(lad_check_on_host(target));
    lad_data_move(target, -(ptrdiff_t)(uintptr_t)w->base);
    const ptrdiff_t end = (ptrdiff_t)w->ranks[c->rank].count * extent;
    const bool elsewhere = target->reach.high <= 0 || target->reach.low > end;
    LAD_REQUIRE(!target->size || (target->reach.low >= 0 && target->reach.high <= end), LAD_ERR_INDEX,
                "%s covers bytes %td to %td of the window, but rank %d's has %td%s", LAD_NAME(target),
                target->reach.low, target->reach.high, c->rank, end,
                elsewhere ? ": is it a view of this rank's window memory?" : "");
    return LAD_OK;
}

/// The origin must match the target, and a view must be made of what the window holds.
static lad_err check_ends(const lad_window *w, const lad_data *origin, const lad_data *target) {
    LAD_REQUIRE(target->size || !origin->size || origin->basic == target->basic, LAD_ERR_TYPE,
                "%s holds %s, but the window holds %s", LAD_NAME(origin), lad_amount(origin, origin->size).text,
                w->element->name);
    LAD_REQUIRE(!lad_check_types(origin, target) && origin->size == target->size,
                origin->basic == target->basic ? LAD_ERR_SIZE : LAD_ERR_TYPE,
                "%s holds %s, but the target in the window holds %s", LAD_NAME(origin),
                lad_amount(origin, origin->size).text, lad_amount(target, target->size).text);
    LAD_REQUIRE(!target->size || !target->element || !(target->element->basics & ~w->element->basics), LAD_ERR_TYPE,
                "%s is a view of %s, but the window holds %s", LAD_NAME(target), lad_element_name(target),
                w->element->name);
    return LAD_OK;
}

static lad_err access_window(const access_call *c, const char *site, lad_arena *arena) {
    const lad_window *w;
    LAD_TRY(lad_window_of(c->win, &w));

    const bool fetches = c->kind >= GET_ACCUMULATE, compares = c->kind == COMPARE_SWAP;
    lad_data given, result, expected, target;
    const lad_data *origin = only_reads(c) ? &result : &given;
    LAD_TRY(open_local(&given, c->origin, c->kind == GET ? LAD_WRITE : LAD_READ, (lad_arg){site, 1}, arena));
    if (compares) LAD_TRY(open_local(&expected, c->expected, LAD_READ, (lad_arg){site, 2}, arena));
    if (fetches) LAD_TRY(open_local(&result, c->result, LAD_WRITE, (lad_arg){site, 2 + compares}, arena));
    if (fetches) LAD_TRY(lad_check_apart(&given, &result));
    if (compares) LAD_TRY(lad_check_apart(&expected, &result));
    LAD_REQUIRE(c->kind != FETCH_OP || origin->count == 1, LAD_ERR_SIZE,
                "%s holds %s, but this call takes one element: call lad_get_accumulate", LAD_NAME(origin),
                lad_amount(origin, origin->size).text);
    if (c->rank == MPI_PROC_NULL) return LAD_OK;
    LAD_REQUIRE(c->rank >= 0 && c->rank < w->size, LAD_ERR_RANK, "the target is %d, but the ranks are 0 to %d", c->rank,
                w->size - 1);
    LAD_TRY(open_target(c, w, origin, &target, arena));
    LAD_TRY(check_ends(w, origin, &target));
    if (fetches) LAD_TRY(check_ends(w, &result, &target));
    if (compares) LAD_TRY(check_ends(w, &expected, &target));
    if (!origin->size) return LAD_OK;
    lad_note(origin->size, 0);
    lad_data_move(&target, (ptrdiff_t)w->ranks[c->rank].lead);
    const lad_remote_access access = {
        arena, c->win, c->rank, (ptrdiff_t)w->ranks[c->rank].disp_unit, origin, &target, fetches ? &result : NULL};
    if (compares) return lad_remote_compare_swap(&access, &expected, w->emulated);
    return c->kind == PUT   ? lad_remote_put(&access)
           : c->kind == GET ? lad_remote_get(&access)
                            : lad_remote_accumulate(&access, only_reads(c) ? LAD_REPLACE : c->op);
}

static lad_err run_access(const access_call *c, const lad_win_opts *opts) {
    LAD_OPTIONS(lad_win_opts, o, opts);
    lad_err err = o_error ? o_error : lad_library_ready();
    if (!err) err = lad_check_window(c->win);
    if (!err) {
        const MPI_Errhandler handler = lad_suspend_window_handler(c->win);
        lad_arena arena;
        lad_arena_init(&arena);
        err = LAD_PROFILED(access_window(c, o.site, &arena), o.site, c->name);
        lad_arena_free(&arena);
        lad_restore_window_handler(c->win, handler);
    }
    return err ? lad_raise_on_window(err, c->win, o.site, c->name) : LAD_OK;
}

lad_err lad_put(MPI_Win win, const lad_buf *in, int rank, lad_place at, const lad_win_opts *opts) {
    return run_access(&(access_call){__func__, PUT, win, in, rank, at, .op = NULL}, opts);
}

lad_err lad_get(MPI_Win win, const lad_buf *out, int rank, lad_place at, const lad_win_opts *opts) {
    return run_access(&(access_call){__func__, GET, win, out, rank, at, .op = NULL}, opts);
}

lad_err lad_accumulate(MPI_Win win, const lad_buf *in, int rank, lad_place at, const lad_op *op,
                       const lad_win_opts *opts) {
    return run_access(&(access_call){__func__, ACCUMULATE, win, in, rank, at, .op = op}, opts);
}

lad_err lad_get_accumulate(MPI_Win win, const lad_buf *in, const lad_buf *out, int rank, lad_place at, const lad_op *op,
                           const lad_win_opts *opts) {
    return run_access(&(access_call){__func__, GET_ACCUMULATE, win, in, rank, at, op, out, NULL}, opts);
}

lad_err lad_fetch_op(MPI_Win win, const lad_buf *in, const lad_buf *out, int rank, lad_place at, const lad_op *op,
                     const lad_win_opts *opts) {
    return run_access(&(access_call){__func__, FETCH_OP, win, in, rank, at, op, out, NULL}, opts);
}

lad_err lad_compare_swap(MPI_Win win, const lad_buf *in, const lad_buf *expected, const lad_buf *out, int rank,
                         lad_place at, const lad_win_opts *opts) {
    return run_access(&(access_call){__func__, COMPARE_SWAP, win, in, rank, at, NULL, out, expected}, opts);
}
