/* Collectives that move data. Every rank of the communicator calls them through Lading. See docs/collectives.md. */
#ifndef LADING_COLLECTIVE_H
#define LADING_COLLECTIVE_H

#include "group.h"

LAD_BEGIN_

/* The options, where a call has them:
 *
 *   async, id      run in the background, in this group; the same on all ranks
 *   plan           add the call to this plan, instead of making it
 *   resize         what happens to the length of a vector as output
 *   counts_known   every rank has its counts, in lad_parts, so none are exchanged; the same on all ranks
 *   large          with known counts: some count or displacement may pass 2^31; the same on all ranks
 *   sparse         messages and memory grow with the partners, not the ranks; the same on all ranks
 *   recv_counts, recv_displs   receive each source's block in the output, in its elements; under LAD_APPEND,
 *                              counted from the old end
 *
 * With known counts, only a rank's block for itself is verified, and lad_scatterv also takes a fixed buffer without
 * lad_parts. Neighbourhood and sparse calls never need `large`. The first sparse call, plan or halo makes a private
 * copy of the communicator, which goes with it. Ranks that pass MPI_PROC_NULL as the root of an object must still wrap
 * their buffer in lad_object. */

typedef struct lad_barrier_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    struct lad_plan *plan;
} lad_barrier_opts;

/// Also for lad_scatter.
typedef struct lad_bcast_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    int root;
    struct lad_plan *plan;
} lad_bcast_opts;

typedef struct lad_bcastv_opts {
    LAD_OPTIONS_HEAD_
    int root;
    lad_resize_policy resize;
    struct lad_plan *plan;
} lad_bcastv_opts;

typedef struct lad_gather_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    int root;
    lad_resize_policy resize;
    struct lad_plan *plan;
} lad_gather_opts;

/// Also for lad_alltoall and the neighbourhood calls without a v.
typedef struct lad_allgather_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    lad_resize_policy resize;
    struct lad_plan *plan;
} lad_allgather_opts;

typedef struct lad_gatherv_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    int root;
    lad_resize_policy resize;
    bool counts_known, large;
    lad_vec(size_t) *recv_counts, *recv_displs;
    struct lad_plan *plan;
} lad_gatherv_opts;

typedef struct lad_scatterv_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    int root;
    lad_resize_policy resize;
    bool counts_known, large;
    struct lad_plan *plan;
} lad_scatterv_opts;

/// Also for the neighbourhood calls with a v.
typedef struct lad_allgatherv_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    lad_resize_policy resize;
    bool counts_known, large;
    lad_vec(size_t) *recv_counts, *recv_displs;
    struct lad_plan *plan;
} lad_allgatherv_opts;

typedef struct lad_alltoallv_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    lad_resize_policy resize;
    bool counts_known, large;
    bool sparse;
    lad_vec(size_t) *recv_counts, *recv_displs;
    struct lad_plan *plan;
} lad_alltoallv_opts;

typedef struct lad_shuffle_opts {
    LAD_OPTIONS_HEAD_
    lad_resize_policy resize;
    bool sparse;
    lad_vec(size_t) *recv_counts, *recv_displs;
} lad_shuffle_opts;

lad_err lad_barrier(MPI_Comm comm, const lad_barrier_opts *opts);

/// Every rank receives the root's `b`, and knows its length.
lad_err lad_bcast(MPI_Comm comm, const lad_buf *b, const lad_bcast_opts *opts);
/// The same where the length travels too.
lad_err lad_bcastv(MPI_Comm comm, const lad_buf *b, const lad_bcastv_opts *opts);

/// The root receives all ranks' `in`, which are equally long, in rank order. Its `in` may be LAD_IN_PLACE.
lad_err lad_gather(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_gather_opts *opts);
/// The same where lengths differ.
lad_err lad_gatherv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_gatherv_opts *opts);

/// Every rank receives all ranks' `in`, which are equally long, in rank order. `in` may be LAD_IN_PLACE.
lad_err lad_allgather(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts);
/// The same where lengths differ.
lad_err lad_allgatherv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgatherv_opts *opts);

/// Rank r receives the r-th equal share of the root's `in`. The root's `out` may be LAD_IN_PLACE.
lad_err lad_scatter(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_bcast_opts *opts);
/// The same by lad_parts or lad_buckets; without them, the first ranks take the remainder.
lad_err lad_scatterv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_scatterv_opts *opts);

/// Rank r receives the r-th equal share of every rank's `in`, which may be LAD_IN_PLACE.
lad_err lad_alltoall(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts);
/// The same, with `in` divided as in lad_scatterv.
lad_err lad_alltoallv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_alltoallv_opts *opts);

/// The four calls above, among the neighbours in a Cartesian or graph communicator.
lad_err lad_neighbor_allgather(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts);
lad_err lad_neighbor_allgatherv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgatherv_opts *opts);
lad_err lad_neighbor_alltoall(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgather_opts *opts);
lad_err lad_neighbor_alltoallv(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_allgatherv_opts *opts);

/// Row i of `items` goes to rank ranks[i], or nowhere for MPI_PROC_NULL. Rows arrive by source rank, then in
/// their old order. `out` may be `items`.
lad_err lad_shuffle(MPI_Comm comm, const lad_buf *items, const lad_buf *ranks, const lad_buf *out,
                    const lad_shuffle_opts *opts);

LAD_END_

#if LAD_MACROS_
#include "detail/collective.h"

#define lad_barrier(...) \
    (lad_barrier)(LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_barrier_opts, #__VA_ARGS__, __VA_ARGS__))
#define lad_bcast(...) LAD_ONE_BUFFER_(lad_bcast, lad_bcast_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_bcastv(...) LAD_ONE_BUFFER_(lad_bcastv, lad_bcastv_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_gather(...) LAD_IN_OUT_(lad_gather, lad_gather_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_gatherv(...) LAD_IN_OUT_(lad_gatherv, lad_gatherv_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_allgather(...) LAD_IN_OUT_(lad_allgather, lad_allgather_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_allgatherv(...) LAD_IN_OUT_(lad_allgatherv, lad_allgatherv_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_scatter(...) LAD_IN_OUT_(lad_scatter, lad_bcast_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_scatterv(...) LAD_IN_OUT_(lad_scatterv, lad_scatterv_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_alltoall(...) LAD_IN_OUT_(lad_alltoall, lad_allgather_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_alltoallv(...) LAD_IN_OUT_(lad_alltoallv, lad_alltoallv_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_neighbor_allgather(...) LAD_IN_OUT_(lad_neighbor_allgather, lad_allgather_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_neighbor_allgatherv(...) \
    LAD_IN_OUT_(lad_neighbor_allgatherv, lad_allgatherv_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_neighbor_alltoall(...) LAD_IN_OUT_(lad_neighbor_alltoall, lad_allgather_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_neighbor_alltoallv(...) LAD_IN_OUT_(lad_neighbor_alltoallv, lad_allgatherv_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_shuffle(...) LAD_IN_IN_OUT_(lad_shuffle, lad_shuffle_opts, #__VA_ARGS__, __VA_ARGS__)
#endif

#endif
