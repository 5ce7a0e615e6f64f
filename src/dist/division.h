/* Choosing how many blocks each axis of a grid has. */
#ifndef LAD_DIST_DIVISION_H
#define LAD_DIST_DIVISION_H

#include "dist/partition.h"

/// Replaces the zeros in p->ranks, so that they multiply to p->size. It leaves the fewest ranks without a cell, and
/// then makes the cuts between the blocks as small as can be. Where that is a tie, earlier axes are cut more.
lad_err lad_choose_ranks(lad_partition *p, lad_arena *arena);

#endif
