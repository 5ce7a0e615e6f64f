/* The routes of a grid. All are intersections of boxes, and each rank finds its own without asking. */
#ifndef LAD_DIST_BOXES_H
#define LAD_DIST_BOXES_H

#include "dist/partition.h"
#include "dist/routes.h"

/// From owned cells to ghosts, in the local array with its ghosts.
lad_err lad_ghost_boxes(const lad_partition *p, int rank, bool corners, lad_arena *arena, lad_routes *routes);

/// From the rank's block of one partition to its block of another.
lad_err lad_move_boxes(const lad_partition *from, const lad_partition *to, int rank, lad_arena *arena,
                       lad_routes *routes);

#endif
