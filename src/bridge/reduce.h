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
    size_t nshares;       ///< one for each rank of this group

    char *keys;              ///< those of `in`, if MPI gets keys
    int *counts;             ///< the shares in units, if one call can take them all
    lad_request *requests;   ///< one for each chunk
    MPI_Request *persistent; ///< or NULL
} lad_mpi_reduction;

/// Expands to one call of MPI, of any kind but a reduce-scatter, as LAD_REGULAR_CALL does.
#define LAD_REDUCE_CALL(CALL, kind, in, out, op, root)                                                    \
    ((kind) == LAD_REDUCE      ? CALL(Reduce, reduce, (in).address, out, (in).count, (in).type, op, root) \
     : (kind) == LAD_ALLREDUCE ? CALL(Allreduce, allreduce, (in).address, out, (in).count, (in).type, op) \
     : (kind) == LAD_SCAN      ? CALL(Scan, scan, (in).address, out, (in).count, (in).type, op)           \
                               : CALL(Exscan, exscan, (in).address, out, (in).count, (in).type, op))

LAD_ALWAYS_INLINE lad_err lad_post_reduce(lad_posts *posts, lad_request *request, lad_reduce_kind kind, lad_wire in,
                                          void *out, MPI_Op op, int root) {
    return LAD_REDUCE_CALL(LAD_POST_NAMED, kind, in, out, op, root);
}

/// Collective, after lad_renew_persistent. Makes the request of a reduction persistent, which has one chunk and is no
/// reduce-scatter.
lad_err lad_persist_reduction(const lad_posts *posts, lad_mpi_reduction *r);

lad_err lad_prepare_reduction(const lad_posts *posts, lad_mpi_reduction *r);
lad_err lad_post_reduction(lad_posts *posts, const lad_mpi_reduction *r);

/// Prepares a sum or a bitwise operation on n int64_t, which every library gets right. `in` may be MPI_IN_PLACE.
lad_err lad_prepare_words(const lad_posts *posts, lad_mpi_reduction *r, lad_reduce_kind kind, lad_op_code op,
                          const void *in, void *out, size_t n);

/// The same, made at once, and without allocating. An exclusive scan gives the first rank zeros.
lad_err lad_reduce_words(lad_posts *posts, lad_reduce_kind kind, lad_op_code op, const void *in, void *out, size_t n);

/// Once MPI has put a result of `size` bytes in `out`.
static inline void lad_finish_reduction(const lad_mpi_reduction *r, size_t size) {
    if (r->how.keys) r->how.keys->from_keys(r->how.greater, size / r->how.unit->size, r->out);
}

#endif
