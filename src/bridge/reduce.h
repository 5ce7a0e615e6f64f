/* MPI's reductions over packed data, at any size. */
#ifndef LAD_BRIDGE_REDUCE_H
#define LAD_BRIDGE_REDUCE_H

#include "bridge/operation.h"
#include "bridge/posts.h"

typedef enum { LAD_REDUCE, LAD_ALLREDUCE, LAD_SCAN, LAD_EXSCAN, LAD_REDUCE_SCATTER } lad_reduce_kind;

/// Any kind but the last. `in` may be MPI_IN_PLACE.
lad_err lad_post_reduce(lad_posts *posts, lad_reduce_kind kind, const lad_reduction *how, const void *in, void *out,
                        size_t size);

/// `in` has a block for each rank, one after the other, of these sizes in bytes.
lad_err lad_post_reduce_scatter(lad_posts *posts, const lad_reduction *how, const char *in, char *out,
                                const size_t *sizes);

#endif
