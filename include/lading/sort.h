/* Sorting and balancing rows across the ranks. See docs/sorting.md. */
#ifndef LADING_SORT_H
#define LADING_SORT_H

#include "group.h"

LAD_BEGIN_

typedef struct lad_sort_opts {
    LAD_OPTIONS_HEAD_
    bool descending; ///< NaN still comes last, and equal keys still keep their order
} lad_sort_opts;

typedef struct lad_balance_opts {
    LAD_OPTIONS_HEAD_
} lad_balance_opts;

/* All are collective, work in place on a vector or a zip of vectors, and fail on all ranks or on none.
 * An array or a view serves too if its length is already right, but lad_fields does not. A skipped field stays in its
 * slot. */

/// A stable sort, which compares rows number by number. Each rank is left with its lad_share of them.
lad_err lad_sort(MPI_Comm comm, const lad_buf *rows, const lad_sort_opts *opts);

/// The same with a key for each row. `keys` is only read, and may be a view of the rows.
lad_err lad_sort_by(MPI_Comm comm, const lad_buf *rows, const lad_buf *keys, const lad_sort_opts *opts);

/// Leaves each rank with its lad_share of the rows, in the order that they had.
lad_err lad_balance(MPI_Comm comm, const lad_buf *rows, const lad_balance_opts *opts);

/// The same with shares of equal weight. Each row has a weight that is finite and not negative. It goes to the
/// rank whose share has its middle. If all weights are zero, this is lad_balance.
lad_err lad_balance_by(MPI_Comm comm, const lad_buf *rows, const lad_buf *weights, const lad_balance_opts *opts);

LAD_END_

#if LAD_MACROS_
#include "detail/collective.h"

#define lad_sort(...) LAD_ONE_(lad_sort, LAD_OUT_, lad_sort_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_sort_by(...) LAD_TWO_(lad_sort_by, LAD_OUT_, LAD_IN_, lad_sort_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_balance(...) LAD_ONE_(lad_balance, LAD_OUT_, lad_balance_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_balance_by(...) LAD_TWO_(lad_balance_by, LAD_OUT_, LAD_IN_, lad_balance_opts, #__VA_ARGS__, __VA_ARGS__)
#endif

#endif
