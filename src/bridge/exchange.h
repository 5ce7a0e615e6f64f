/* MPI's collectives over packed data, at any size. Every rank passes MPI the same basic type, whatever its layout.
 * An exchange is prepared once, which may allocate, and can then be posted any number of times. */
#ifndef LAD_BRIDGE_EXCHANGE_H
#define LAD_BRIDGE_EXCHANGE_H

#include "bridge/neighbors.h"

typedef enum {
    LAD_BCAST,
    LAD_GATHER,
    LAD_ALLGATHER,
    LAD_SCATTER,
    LAD_ALLTOALL,
    LAD_NEIGHBOR_ALLGATHER,
    LAD_NEIGHBOR_ALLTOALL
} lad_pattern;

/// MPI's arguments for one side. Each form of call uses some of them.
typedef struct {
    lad_wire wire;
    int *counts, *displs;
    MPI_Datatype *types;
} lad_exchange_side;

/// The caller sets the pattern and the root.
typedef struct lad_mpi_exchange {
    lad_pattern pattern;
    int root;
    lad_err (*post)(lad_posts *posts, struct lad_mpi_exchange *x);
    union {
        struct {
            lad_exchange_side in, out;
        };
        lad_neighbor_exchange neighbors;
    };
    lad_request request;
    MPI_Request *persistent; ///< or NULL
} lad_mpi_exchange;

/// Blocks of one size. `in` may be MPI_IN_PLACE; in a broadcast, the side that this rank does not have is NULL.
lad_err lad_prepare_regular(const lad_posts *posts, lad_mpi_exchange *x, void *in, void *out, size_t block,
                            lad_basic basic);

/// The same on an intercommunicator, where each direction has its own block. A side that this rank does not have is
/// empty.
lad_err lad_prepare_between(const lad_posts *posts, lad_mpi_exchange *x, const lad_wire_blocks *in,
                            const lad_wire_blocks *out);

/// Whether blocks that end at `end` bytes can be given to MPI without the large method.
bool lad_blocks_fit(size_t end, lad_basic basic, size_t item);

/// A side that has one block for each rank must fit, unless all ranks pass `large`.
lad_err lad_prepare_varying(const lad_posts *posts, lad_mpi_exchange *x, const lad_wire_blocks *in,
                            const lad_wire_blocks *out, bool large);

/// `in` has one block for each target, or one for all. Nothing goes to or comes from MPI_PROC_NULL.
lad_err lad_prepare_among_neighbors(const lad_posts *posts, lad_mpi_exchange *x, const lad_neighbors *neighbors,
                                    const lad_wire_blocks *in, const lad_wire_blocks *out);

static inline lad_err lad_post_exchange(lad_posts *posts, lad_mpi_exchange *x) { return x->post(posts, x); }

/// Prepares and makes a blocking exchange of `block` bytes for each rank.
lad_err lad_exchange_bytes(lad_posts *posts, lad_pattern pattern, int root, void *in, void *out, size_t block);

/// Collective, after lad_renew_persistent. Makes the request of a regular exchange persistent.
lad_err lad_persist_exchange(const lad_posts *posts, lad_mpi_exchange *x);

/// After the memory of either side has moved.
void lad_shift_exchange(lad_mpi_exchange *x, ptrdiff_t in, ptrdiff_t out);

/// Expands to the one call of MPI for equal blocks, as CALL(name, lower-case name, arguments).
/// The input's address is NULL on a rank that sends nothing.
#define LAD_REGULAR_CALL(CALL, pattern, s, r, root)                                                                      \
    ((pattern) == LAD_BCAST     ? CALL(Bcast, bcast, (s).address ? (s).address : (r).address, (s).count, (s).type, root) \
     : (pattern) == LAD_GATHER  ? CALL(Gather, gather, LAD_BOTH_WIRES(s, r), root)                                       \
     : (pattern) == LAD_SCATTER ? CALL(Scatter, scatter, LAD_BOTH_WIRES(s, r), root)                                     \
     : (pattern) == LAD_ALLGATHER ? CALL(Allgather, allgather, LAD_BOTH_WIRES(s, r))                                     \
                                  : CALL(Alltoall, alltoall, LAD_BOTH_WIRES(s, r)))
#define LAD_BOTH_WIRES(s, r) (s).address, (s).count, (s).type, (r).address, (r).count, (r).type

#endif
