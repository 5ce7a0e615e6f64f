/* The public collectives that move data. Each only says which pattern it is, and which options it has. */
#include "coll/regular.h"
#include "coll/small.h"
#include "coll/varying.h"

#include <lading/collective.h>

#define ASYNC_CALL \
    { LAD_CALL(comm), .async = o.async, .id = o.id }
#define KNOWN .counts_known = o.counts_known, .large = o.large
#define EXCHANGE(...)                                            \
    &(lad_exchange_call) {                                       \
        {ASYNC_CALL, o.plan, in, out}, 2, .how = { __VA_ARGS__ } \
    }

static lad_err run_varying(const lad_exchange_call *c) {
    lad_exchange room;
    return lad_run_or_add(&lad_varying_exchange, &c->base, &room.op);
}

/// Objects differ in size, whatever the call.
__attribute__((noinline)) static lad_err run_regular(const lad_exchange_call *c) {
    const lad_exchange_options *how = &c->how;
    const lad_call *call = &c->base.call;
    if (lad_is_blocking(&c->base) && !how->resize && how->pattern <= LAD_ALLTOALL)
        LAD_TRY_SMALL(lad_exchange_small(false, how->pattern, call->comm, c->base.in, c->base.out, how->root),
                      call->comm, call->site, call->name);
    lad_exchange room;
    return lad_run_or_add(lad_moves_objects(c) ? &lad_varying_exchange : &lad_regular_exchange, &c->base, &room.op);
}

lad_err lad_bcast(MPI_Comm comm, const lad_buf *b, const lad_bcast_opts *opts) {
    if (LAD_IS_BLOCKING(opts))
        LAD_TRY_FLAT(lad_exchange_small(true, LAD_BCAST, comm, b, b, opts->root), comm, opts->site, __func__);
    LAD_OPTIONS(lad_bcast_opts, o, opts);
    return run_regular(&(lad_exchange_call){{ASYNC_CALL, o.plan, b, b}, 1, .how = {LAD_BCAST, .root = o.root}});
}

lad_err lad_bcastv(MPI_Comm comm, const lad_buf *b, const lad_bcastv_opts *opts) {
    LAD_OPTIONS(lad_bcastv_opts, o, opts);
    return run_varying(&(lad_exchange_call){
        {{LAD_CALL(comm)}, o.plan, b, b}, 1, .how = {LAD_BCAST, .root = o.root, .resize = o.resize}});
}

lad_err lad_gather(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_gather_opts *opts) {
    if (LAD_IS_BLOCKING(opts) && !opts->resize)
        LAD_TRY_FLAT(lad_exchange_small(true, LAD_GATHER, comm, in, out, opts->root), comm, opts->site, __func__);
    LAD_OPTIONS(lad_gather_opts, o, opts);
    return run_regular(EXCHANGE(LAD_GATHER, .root = o.root, .resize = o.resize));
}

lad_err lad_gatherv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_gatherv_opts *opts) {
    LAD_OPTIONS(lad_gatherv_opts, o, opts);
    return run_varying(EXCHANGE(LAD_GATHER, .root = o.root, .resize = o.resize, KNOWN, LAD_RETURNED_BLOCKS));
}

lad_err lad_allgather(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts) {
    if (LAD_IS_BLOCKING(opts) && !opts->resize)
        LAD_TRY_FLAT(lad_exchange_small(true, LAD_ALLGATHER, comm, in, out, 0), comm, opts->site, __func__);
    LAD_OPTIONS(lad_allgather_opts, o, opts);
    return run_regular(EXCHANGE(LAD_ALLGATHER, .resize = o.resize));
}

lad_err lad_allgatherv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgatherv_opts *opts) {
    LAD_OPTIONS(lad_allgatherv_opts, o, opts);
    return run_varying(EXCHANGE(LAD_ALLGATHER, .resize = o.resize, KNOWN, LAD_RETURNED_BLOCKS));
}

lad_err lad_scatter(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_bcast_opts *opts) {
    if (LAD_IS_BLOCKING(opts))
        LAD_TRY_FLAT(lad_exchange_small(true, LAD_SCATTER, comm, in, out, opts->root), comm, opts->site, __func__);
    LAD_OPTIONS(lad_bcast_opts, o, opts);
    return run_regular(EXCHANGE(LAD_SCATTER, .root = o.root));
}

lad_err lad_scatterv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_scatterv_opts *opts) {
    LAD_OPTIONS(lad_scatterv_opts, o, opts);
    return run_varying(EXCHANGE(LAD_SCATTER, .root = o.root, .resize = o.resize, KNOWN));
}

lad_err lad_alltoall(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts) {
    if (LAD_IS_BLOCKING(opts) && !opts->resize)
        LAD_TRY_FLAT(lad_exchange_small(true, LAD_ALLTOALL, comm, in, out, 0), comm, opts->site, __func__);
    LAD_OPTIONS(lad_allgather_opts, o, opts);
    return run_regular(EXCHANGE(LAD_ALLTOALL, .resize = o.resize));
}

lad_err lad_alltoallv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_alltoallv_opts *opts) {
    LAD_OPTIONS(lad_alltoallv_opts, o, opts);
    return run_varying(EXCHANGE(LAD_ALLTOALL, .resize = o.resize, KNOWN, .sparse = o.sparse, LAD_RETURNED_BLOCKS));
}

lad_err lad_neighbor_allgather(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts) {
    LAD_OPTIONS(lad_allgather_opts, o, opts);
    return run_regular(EXCHANGE(LAD_NEIGHBOR_ALLGATHER, .resize = o.resize));
}

lad_err lad_neighbor_allgatherv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgatherv_opts *opts) {
    LAD_OPTIONS(lad_allgatherv_opts, o, opts);
    return run_varying(EXCHANGE(LAD_NEIGHBOR_ALLGATHER, .resize = o.resize, KNOWN, LAD_RETURNED_BLOCKS));
}

lad_err lad_neighbor_alltoall(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts) {
    LAD_OPTIONS(lad_allgather_opts, o, opts);
    return run_regular(EXCHANGE(LAD_NEIGHBOR_ALLTOALL, .resize = o.resize));
}

lad_err lad_neighbor_alltoallv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgatherv_opts *opts) {
    LAD_OPTIONS(lad_allgatherv_opts, o, opts);
    return run_varying(EXCHANGE(LAD_NEIGHBOR_ALLTOALL, .resize = o.resize, KNOWN, LAD_RETURNED_BLOCKS));
}
