/* All ranks' buffers as one global array, and its way to and from any format of file. */
#ifndef LAD_IO_GLOBAL_H
#define LAD_IO_GLOBAL_H

#include "io/placement.h"
#include "io/stored.h"

/// Must not move once opened. The operation's arena holds the rest.
typedef struct {
    lad_data data;
    lad_dtype element; ///< without axes
    lad_placement placement;
    bool is_distributed; ///< or else the ranks' rows follow each other
    int data_axes;       ///< the placement's first axes, which are the data's too
} lad_global_array;

/* All three are collective, and fail on all ranks or on none. */

/// A rank that has `failed` fails the others too.
lad_err lad_open_global_array(lad_operation *op, const lad_buf *b, int arg, bool for_loading, lad_err failed,
                              lad_global_array *a);

/// The array with its axes, as a file is to hold it.
lad_dtype lad_whole_dtype(const lad_global_array *a);

lad_err lad_write_global_array(lad_operation *op, lad_global_array *a, lad_stored *to);

/// A refusal leaves the buffers as they were.
lad_err lad_read_global_array(lad_operation *op, lad_global_array *a, lad_stored *from, bool may_round);

#endif
