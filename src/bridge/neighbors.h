/* Neighbourhood exchanges. All are MPI_Neighbor_alltoallw, whose displacements are wide enough for any size. */
#ifndef LAD_BRIDGE_NEIGHBORS_H
#define LAD_BRIDGE_NEIGHBORS_H

#include "bridge/posts.h"
#include "bridge/wire.h"

typedef struct {
    size_t sources, targets;
    const int *cartesian; ///< the neighbours' ranks, MPI_PROC_NULL at an edge; NULL for a graph
} lad_neighbors;

lad_err lad_neighbors_of(const lad_posts *posts, lad_neighbors *out);

/* MPICH 4.0's forms with int counts mix up the numbers of sources and targets, and lose blocks wherever those
 * differ. Its large-count forms are right. */
#if MPI_VERSION >= 4
typedef MPI_Count lad_neighbor_count;
#else
typedef int lad_neighbor_count;
#endif

typedef struct {
    void *address;
    lad_neighbor_count *counts;
    MPI_Aint *offsets;
    MPI_Datatype *types;
} lad_neighbor_side;

typedef struct {
    lad_neighbor_side in, out;
} lad_neighbor_exchange;

lad_err lad_prepare_neighbors(const lad_posts *posts, lad_neighbor_exchange *x, const lad_neighbors *neighbors,
                              const lad_wire_blocks *in, const lad_wire_blocks *out);
lad_err lad_post_neighbors(lad_posts *posts, const lad_neighbor_exchange *x, lad_request *request);

#endif
