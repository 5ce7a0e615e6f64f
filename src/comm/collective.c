/* The public collectives that move data. Each only says which pattern it is, and which options it has. */
#include "comm/checked.h"
#include "comm/exchange.h"

#include <lading/collective.h>

#define ASYNC .async = o.async, .id = o.id
#define KNOWN .counts_known = o.counts_known, .large = o.large
#define RETURNED .recv_counts = (lad_any_vec *)o.recv_counts, .recv_displs = (lad_any_vec *)o.recv_displs
#define EXCHANGE(which, ...) \
    &(lad_call) { __func__, o.site, comm, in, out, .out_arg = 2, .pattern = (which), __VA_ARGS__ }

static lad_err describe_barrier(lad_task *task) {
    lad_posts *posts = &task->posts;
    task->collective = !task->inter;
    LAD_TRY(lad_agree(task));
    return LAD_MPI(posts->background ? MPI_Ibarrier(posts->comm, lad_next_request(posts)) : MPI_Barrier(posts->comm));
}

lad_err lad_barrier(MPI_Comm comm, const lad_barrier_opts *opts) {
    LAD_OPTIONS(lad_barrier_opts, o, opts);
    return lad_run(&(lad_call){__func__, o.site, comm, ASYNC}, describe_barrier);
}

lad_err lad_bcast(MPI_Comm comm, const lad_buf *b, const lad_bcast_opts *opts) {
    LAD_OPTIONS(lad_bcast_opts, o, opts);
    return lad_run(&(lad_call){__func__, o.site, comm, b, b, .out_arg = 1, .pattern = LAD_BCAST, .root = o.root, ASYNC},
                   lad_describe_regular);
}

lad_err lad_bcastv(MPI_Comm comm, const lad_buf *b, const lad_bcastv_opts *opts) {
    LAD_OPTIONS(lad_bcastv_opts, o, opts);
    return lad_run(&(lad_call){__func__, o.site, comm, b, b, .out_arg = 1, .pattern = LAD_BCAST, .root = o.root,
                               .resize = o.resize},
                   lad_describe_varying);
}

lad_err lad_gather(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_gather_opts *opts) {
    LAD_OPTIONS(lad_gather_opts, o, opts);
    return lad_run(EXCHANGE(LAD_GATHER, .root = o.root, .resize = o.resize, ASYNC), lad_describe_regular);
}

lad_err lad_gatherv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_gatherv_opts *opts) {
    LAD_OPTIONS(lad_gatherv_opts, o, opts);
    return lad_run(EXCHANGE(LAD_GATHER, .root = o.root, .resize = o.resize, ASYNC, KNOWN, RETURNED),
                   lad_describe_varying);
}

lad_err lad_allgather(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts) {
    LAD_OPTIONS(lad_allgather_opts, o, opts);
    return lad_run(EXCHANGE(LAD_ALLGATHER, .resize = o.resize, ASYNC), lad_describe_regular);
}

lad_err lad_allgatherv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgatherv_opts *opts) {
    LAD_OPTIONS(lad_allgatherv_opts, o, opts);
    return lad_run(EXCHANGE(LAD_ALLGATHER, .resize = o.resize, ASYNC, KNOWN, RETURNED), lad_describe_varying);
}

lad_err lad_scatter(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_bcast_opts *opts) {
    LAD_OPTIONS(lad_bcast_opts, o, opts);
    return lad_run(EXCHANGE(LAD_SCATTER, .root = o.root, ASYNC), lad_describe_regular);
}

lad_err lad_scatterv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_scatterv_opts *opts) {
    LAD_OPTIONS(lad_scatterv_opts, o, opts);
    return lad_run(EXCHANGE(LAD_SCATTER, .root = o.root, .resize = o.resize, ASYNC, KNOWN), lad_describe_varying);
}

lad_err lad_alltoall(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts) {
    LAD_OPTIONS(lad_allgather_opts, o, opts);
    return lad_run(EXCHANGE(LAD_ALLTOALL, .resize = o.resize, ASYNC), lad_describe_regular);
}

lad_err lad_alltoallv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_alltoallv_opts *opts) {
    LAD_OPTIONS(lad_alltoallv_opts, o, opts);
    return lad_run(EXCHANGE(LAD_ALLTOALL, .resize = o.resize, ASYNC, KNOWN, .sparse = o.sparse, RETURNED),
                   lad_describe_varying);
}

lad_err lad_neighbor_allgather(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts) {
    LAD_OPTIONS(lad_allgather_opts, o, opts);
    return lad_run(EXCHANGE(LAD_NEIGHBOR_ALLGATHER, .resize = o.resize, ASYNC), lad_describe_regular);
}

lad_err lad_neighbor_allgatherv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgatherv_opts *opts) {
    LAD_OPTIONS(lad_allgatherv_opts, o, opts);
    return lad_run(EXCHANGE(LAD_NEIGHBOR_ALLGATHER, .resize = o.resize, ASYNC, KNOWN, RETURNED), lad_describe_varying);
}

lad_err lad_neighbor_alltoall(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts) {
    LAD_OPTIONS(lad_allgather_opts, o, opts);
    return lad_run(EXCHANGE(LAD_NEIGHBOR_ALLTOALL, .resize = o.resize, ASYNC), lad_describe_regular);
}

lad_err lad_neighbor_alltoallv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgatherv_opts *opts) {
    LAD_OPTIONS(lad_allgatherv_opts, o, opts);
    return lad_run(EXCHANGE(LAD_NEIGHBOR_ALLTOALL, .resize = o.resize, ASYNC, KNOWN, RETURNED), lad_describe_varying);
}

lad_err lad_shuffle(MPI_Comm comm, const lad_buf *items, const lad_buf *ranks, const lad_buf *out,
                    const lad_shuffle_opts *opts) {
    LAD_OPTIONS(lad_shuffle_opts, o, opts);
    return lad_run(&(lad_call){__func__, o.site, comm, items, out, ranks, .out_arg = 3, .pattern = LAD_ALLTOALL,
                               .resize = o.resize, .sparse = o.sparse, RETURNED},
                   lad_describe_shuffle);
}
