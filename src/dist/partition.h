/* An array that is cut into one box for each rank. Nothing here communicates. */
#ifndef LAD_DIST_PARTITION_H
#define LAD_DIST_PARTITION_H

#include "view/cut.h"

/// Lengths and widths stay below this, so that no sum of a few overflows.
#define LAD_LONGEST_AXIS (PTRDIFF_MAX >> 3)

typedef struct {
    int ndim;
    int first_rank, size; ///< the ranks that have a block
    ptrdiff_t shape[LAD_MAX_AXES], width[LAD_MAX_AXES];
    bool periodic[LAD_MAX_AXES];
    int ranks[LAD_MAX_AXES];
    const lad_box *blocks; ///< NULL if each axis is divided evenly among its `ranks`
} lad_partition;

/// Where part i of an even division begins; for i == parts, n.
static inline ptrdiff_t lad_share_start(ptrdiff_t n, ptrdiff_t parts, ptrdiff_t i) {
    return n / parts * i + (i < n % parts ? i : n % parts);
}

/// The part that has x, which is from 0 to n - 1.
static inline ptrdiff_t lad_share_holding(ptrdiff_t n, ptrdiff_t parts, ptrdiff_t x) {
    const ptrdiff_t each = n / parts, in_longer_parts = n % parts * (each + 1);
    return x < in_longer_parts ? x / (each + 1) : n % parts + (x - in_longer_parts) / each;
}

/// It is empty for a rank that has none.
lad_box lad_block_of(const lad_partition *p, int rank);

/// The cells that both have. Returns whether there are any.
bool lad_intersect(int ndim, const lad_box *a, const lad_box *b, lad_box *common);

/// Wraps on periodic axes. Returns -1 for a cell outside the array.
int lad_owner_of(const lad_partition *p, const ptrdiff_t *cell);

/// A block where it is, or whole periods away.
typedef struct {
    int rank;
    lad_box box;
} lad_image;

/// Appends the images that reach into the window: on each axis they start before its end, and end after its start.
/// Those of one rank are in row-major order. On an even partition the time follows their number.
lad_err lad_find_images(const lad_partition *p, const lad_box *window, bool wrap, lad_any_vec *images);

#endif
