#include "coll/small.h"
#include "exec/checks.h"
#include "exec/run.h"

#include <lading/collective.h>

typedef struct {
    lad_operation op;
    lad_request request;
} barrier;

static lad_err start(lad_operation *op) {
    lad_posts *posts = &op->posts;
    LAD_TRY(lad_agree(op));
    if (!posts->background) return LAD_MPI(MPI_Barrier(posts->comm));
    return LAD_MPI(MPI_Ibarrier(posts->comm, lad_add_request(posts, &((barrier *)op)->request)));
}

lad_err lad_barrier(MPI_Comm comm, const lad_barrier_opts *opts) {
    static const lad_kind meeting = {sizeof(barrier), .start = start, .collective = true};
    LAD_OPTIONS(lad_barrier_opts, o, opts);
    if (!o_error && !o.async && lad_short_context(comm, 0))
        LAD_TRY_SMALL(LAD_MPI(MPI_Barrier(comm)), comm, o.site, __func__);
    barrier room;
    return lad_run(&meeting, &(lad_call){LAD_CALL(comm), .async = o.async, .id = o.id}, &room.op);
}
