/* MPI's collectives over packed data, at any size. Every rank passes MPI the same basic type, whatever its layout. */
#ifndef LAD_BRIDGE_EXCHANGE_H
#define LAD_BRIDGE_EXCHANGE_H

#include "bridge/posts.h"
#include "type/basic.h"

typedef enum {
    LAD_BCAST,
    LAD_GATHER,
    LAD_ALLGATHER,
    LAD_SCATTER,
    LAD_ALLTOALL,
    LAD_NEIGHBOR_ALLGATHER,
    LAD_NEIGHBOR_ALLTOALL
} lad_pattern;

/// Blocks of one size. `in` may be MPI_IN_PLACE; in a broadcast, the side that this rank does not have is NULL.
lad_err lad_post_regular(lad_posts *posts, lad_pattern pattern, void *in, void *out, size_t block, lad_basic basic);

/// One side of an exchange of blocks that differ in size. It has no blocks on a rank that does not use it.
typedef struct {
    char *address;
    size_t n;
    const size_t *size, *offset; ///< in bytes
    lad_basic basic;
    size_t item; ///< bytes of an element, if all blocks are whole elements
} lad_wire_blocks;

/// Whether blocks that end at `end` bytes can be given to MPI without the large method.
bool lad_blocks_fit(size_t end, lad_basic basic, size_t item);

/// A side that has one block for each rank must fit, unless all ranks pass `large`.
lad_err lad_post_varying(lad_posts *posts, lad_pattern pattern, const lad_wire_blocks *in, const lad_wire_blocks *out,
                         bool large);

typedef struct {
    size_t sources, targets;
    const int *cartesian; ///< the neighbours' ranks, MPI_PROC_NULL at an edge; NULL for a graph
} lad_neighbors;

lad_err lad_neighbors_of(const lad_posts *posts, lad_neighbors *out);

/// `in` has one block for each target, or one for all. Nothing goes to or comes from MPI_PROC_NULL.
lad_err lad_post_neighbors(lad_posts *posts, const lad_neighbors *neighbors, const lad_wire_blocks *in,
                           const lad_wire_blocks *out);

#endif
