/* A buffer as one rank's part of a distributed array. */
#ifndef LAD_VIEW_ON_H
#define LAD_VIEW_ON_H

#include "base/text.h"
#include "view/buf.h"

/// All that a view knows of a distribution, whose first member it is.
typedef struct lad_local_shape {
    int ndim;
    size_t count[LAD_MAX_AXES];  ///< the cells that this rank owns
    size_t before[LAD_MAX_AXES]; ///< the ghosts in front of them
    size_t length[LAD_MAX_AXES]; ///< with all ghosts
} lad_local_shape;

/// "4 x 5"
lad_phrase lad_shape_phrase(size_t ndim, const size_t *lengths);

/// "(4, 5)"
lad_phrase lad_cell_phrase(int ndim, const ptrdiff_t *cell);

#define LAD_NO_DISTRIBUTION "the grid or index map has not been created, or has been freed"

/// The work of lad_on: checks an array against the shape, which may be NULL, and narrows it to the owned cells.
/// An array without axes of its own, such as a span, has one element in each cell; or `cell_size` packed bytes.
void lad_put_on(lad_buf *b, const lad_local_shape *shape, size_t cell_size);

/// The vector that a lad_on was made from, or NULL. It is kept where only lad_parts would have its counts.
static inline const void *lad_vector_under(const lad_buf *b) {
    return (b->flags & (LAD_BUF_ON_ | LAD_BUF_COUNTS_)) == LAD_BUF_ON_ ? b->counts.data : NULL;
}

#endif
