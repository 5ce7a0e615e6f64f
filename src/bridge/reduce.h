/* MPI's reductions over packed data, at any size. One is prepared once, and can then be posted any number of times. */
#ifndef LAD_BRIDGE_REDUCE_H
#define LAD_BRIDGE_REDUCE_H

#include "bridge/op.h"
#include "bridge/posts.h"
#include "bridge/wire.h"

typedef enum { LAD_REDUCE, LAD_ALLREDUCE, LAD_SCAN, LAD_EXSCAN, LAD_REDUCE_SCATTER } lad_reduce_kind;

typedef struct {
    /* The caller sets these. */
    lad_reduce_kind kind;
    int root;
    lad_reduction how;
    const void *in; ///< may be MPI_IN_PLACE, except in a reduce-scatter
    void *out;
    size_t size;          ///< of `in`
    const size_t *shares; ///< in a reduce-scatter, the sizes of the ranks' blocks, which follow each other in `in`

    char *keys;            ///< those of `in`, if MPI gets keys
    int *counts;           ///< the shares in units, if one call can take them all
    lad_request *requests; ///< one for each chunk
} lad_mpi_reduction;

/// One call of MPI, of any kind but a reduce-scatter.
__attribute__((always_inline)) static inline lad_err lad_post_reduce(lad_posts *posts, lad_request *request,
                                                                     lad_reduce_kind kind, lad_wire in, void *out,
                                                                     MPI_Op op, int root) {
    const void *from = in.address;
    switch (kind) {
    case LAD_REDUCE: return LAD_POST(posts, request, MPI_Reduce, MPI_Ireduce, from, out, in.count, in.type, op, root);
    case LAD_ALLREDUCE:
        return LAD_POST(posts, request, MPI_Allreduce, MPI_Iallreduce, from, out, in.count, in.type, op);
    case LAD_SCAN: return LAD_POST(posts, request, MPI_Scan, MPI_Iscan, from, out, in.count, in.type, op);
    default: return LAD_POST(posts, request, MPI_Exscan, MPI_Iexscan, from, out, in.count, in.type, op);
    }
}

lad_err lad_prepare_reduction(const lad_posts *posts, lad_mpi_reduction *r);
lad_err lad_post_reduction(lad_posts *posts, const lad_mpi_reduction *r);

/// Once MPI has put a result of `size` bytes in `out`.
static inline void lad_finish_reduction(const lad_mpi_reduction *r, size_t size) {
    if (r->how.keys) r->how.keys->from_keys(r->how.greater, size / r->how.unit->size, r->out);
}

#endif
