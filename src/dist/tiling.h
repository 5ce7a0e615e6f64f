/* Whether the program's own blocks tile an array. */
#ifndef LAD_DIST_TILING_H
#define LAD_DIST_TILING_H

#include "dist/partition.h"

/// Sets the partition's blocks, and from them its shape and its ranks. An empty block is moved into the array.
lad_err lad_take_blocks(lad_partition *p, lad_box *blocks, lad_arena *arena);

/// Fails if this rank's block overlaps another. Each rank looks at its own.
lad_err lad_check_block_is_alone(const lad_partition *p, int rank);

/// For blocks that do not overlap, in an array whose size does not overflow.
lad_err lad_check_no_hole(const lad_partition *p);

#endif
