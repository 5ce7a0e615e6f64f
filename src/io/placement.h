/* Where a rank's elements lie in a global array. Taken in row-major order, they lie ever further on, so any stretch of
 * the file is one stretch of the rank's packed form. */
#ifndef LAD_IO_PLACEMENT_H
#define LAD_IO_PLACEMENT_H

#include "dist/distribution.h"

typedef struct {
    int ndim;
    size_t shape[LAD_MAX_AXES];
    lad_block_by_id block;
    int id_axis; ///< that the block's ids are on, if it has any
} lad_placement;

/// Of this rank; and of all.
size_t lad_count_own(const lad_placement *p);
size_t lad_count_all(const lad_placement *p);

/// So many of its elements at a time are sure to be neighbours in the file.
size_t lad_run_length(const lad_placement *p);

/// In the file, of the rank's element i.
size_t lad_position_of(const lad_placement *p, size_t i);

/// The rank's elements that lie before a position.
size_t lad_own_before(const lad_placement *p, size_t position);

/// For a file in Fortran's order.
void lad_reverse_placement(lad_placement *p);

#endif
