#include "dist/distribution.h"

#include "base/warning.h"
#include "context/private.h"
#include "dist/partition.h"
#include "exec/checks.h"
#include "exec/run.h"

#include <lading/distributed.h>

#include <stdlib.h>

lad_err lad_check_made(const lad_distribution *d) {
    LAD_REQUIRE(d, LAD_ERR_STATE, LAD_NO_DISTRIBUTION);
    return LAD_OK;
}

lad_err lad_check_is_on(const lad_buf *b, lad_arg arg) {
    LAD_REQUIRE(!b || !lad_buf_is_bad(b), lad_buf_error(b), "%s: %s", lad_arg_name(arg).text, b->error.text);
    LAD_REQUIRE(lad_distribution_of(b) && !(b->flags & LAD_BUF_PICK_), LAD_ERR_BUFFER,
                "%s is no distributed array: write lad_on(&distribution, u), with any slice or transpose inside it",
                lad_arg_name(arg).text);
    return LAD_OK;
}

lad_err lad_raise_on_distribution(lad_err err, const lad_distribution *d, const char *site, const char *call) {
    if (!err) return LAD_OK;
    return d ? lad_raise_on_context(err, d->context, site, call) : lad_raise(err, MPI_COMM_NULL, site, call);
}

lad_err lad_run_creation(lad_err (*create)(lad_operation *, const lad_call *), const lad_call *call, void *grid_or_map,
                         size_t size) {
    const lad_err err = lad_run_together(create, call);
    if (err && grid_or_map) memset(grid_or_map, 0, size);
    return err;
}

lad_err lad_begin_creating(lad_operation *op) {
    LAD_TRY(lad_begin_together(op));
    op->context->distributions++;
    return LAD_OK;
}

lad_distribution *lad_distribution_retain(lad_distribution *d) {
    d->users++;
    return d;
}

void lad_distribution_release(lad_distribution *d) {
    if (!d || --d->users) return;
    lad_arena_free(&d->arena);
    lad_context_release(d->context);
    free(d);
}

static void release_erased(void *d) { lad_distribution_release(d); }

lad_err lad_hold_distribution(lad_arena *arena, lad_distribution *d) {
    return lad_arena_defer(arena, release_erased, lad_distribution_retain(d));
}

lad_err lad_distribution_make(lad_operation *op, const lad_distribution_kind *kind, lad_distribution **out) {
    lad_distribution *d = lad_allocate(1, kind->size);
    LAD_GOT(d);
    d->kind = kind;
    d->context = lad_context_retain(op->context);
    d->number = op->context->distributions;
    LAD_TRY(lad_hold_distribution(&op->arena, d));
    *out = d;
    return LAD_OK;
}

lad_err lad_check_same_ranks(const lad_distribution *d, const lad_context *context) {
    int likeness = MPI_CONGRUENT;
    if (d->context == context) return LAD_OK;
    LAD_TRY_MPI(MPI_Comm_compare(d->context->private_comm, context->comm, &likeness));
    LAD_REQUIRE(likeness == MPI_CONGRUENT, LAD_ERR_COMM,
                "the %s was made on a communicator with other ranks, or with them in another order", d->kind->name);
    return LAD_OK;
}

lad_buf *lad_on_(const void *distribution, lad_buf *b) {
    const lad_distribution *d = lad_state_of(distribution);
    lad_put_on(b, d ? &d->local : NULL, 0);
    return b;
}

lad_buf lad_on(const void *distribution, lad_buf b) { return *lad_on_(distribution, &b); }

lad_share_range lad_share(ptrdiff_t n, ptrdiff_t parts, ptrdiff_t i) {
    if (n >= 0 && i >= 0 && i < parts)
        return (lad_share_range){lad_share_start(n, parts, i), n / parts + (i < n % parts)};
    lad_report_local(LAD_FAIL(LAD_ERR_ARG, "there is no part %td of %td things in %td parts", i, n, parts), NULL,
                     __func__);
    return (lad_share_range){0, 0};
}
