#include "bridge/persistent.h"
#include "coll/small.h"
#include "exec/checks.h"
#include "plan/collectives.h"

#include <lading/collective.h>

typedef struct {
    lad_operation op;
    lad_request request;
    MPI_Request *persistent; ///< only in a plan
} barrier;

static lad_err start(lad_operation *op) {
    barrier *b = (barrier *)op;
    lad_posts *posts = &op->posts;
    LAD_TRY(lad_agree(op));
    if (op->planned && b->persistent) return lad_start_persistent(posts, &b->request, b->persistent);
    if (!posts->background) return LAD_MPI(MPI_Barrier(posts->comm));
    return LAD_MPI(MPI_Ibarrier(posts->comm, lad_add_request(posts, &b->request)));
}

static lad_err persist(lad_operation *op) {
    barrier *b = (barrier *)op;
    if (!lad_should_persist(&op->posts, 1)) return LAD_OK;
    LAD_TRY(lad_share_error(op->context->merged_comm, lad_renew_persistent(&op->posts, &b->persistent)));
    return lad_persist_barrier(&op->posts, b->persistent);
}

lad_err lad_barrier(MPI_Comm comm, const lad_barrier_opts *opts) {
    static const lad_kind meeting = {sizeof(barrier), .start = start, .persist = persist, .collective = true};
    LAD_OPTIONS(lad_barrier_opts, o, opts);
    if (!o_error && !o.async && !o.plan && lad_short_context(comm, 0))
        LAD_TRY_SMALL(LAD_MPI(MPI_Barrier(comm)), comm, o.site, __func__);
    barrier room;
    return lad_run_or_add(
        &meeting, &(lad_collective_call){{LAD_CALL(comm), .async = o.async, .id = o.id}, .plan = o.plan}, &room.op);
}
