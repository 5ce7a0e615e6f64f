/* Sums that are the same on any number of ranks. See docs/reproducibility.md. */
#ifndef LADING_EXACT_H
#define LADING_EXACT_H

#include "group.h"

LAD_BEGIN_

typedef struct lad_exact_opts {
    LAD_OPTIONS_HEAD_
} lad_exact_opts;

/// Also for lad_exact_dots.
typedef struct lad_exact_sums_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
} lad_exact_sums_opts;

/* All are collective, and take buffers of float or of double. */

/// The true sum of all ranks' numbers, rounded once to nearest even; a zero is +0. It is NaN for a NaN, for
/// infinities of both signs, and after a failure.
double lad_exact_sum(MPI_Comm comm, const lad_buf *in, const lad_exact_opts *opts);

/// The same for their products, each of which is first rounded to double.
double lad_exact_dot(MPI_Comm comm, const lad_buf *a, const lad_buf *b, const lad_exact_opts *opts);

/* Several in one round. The inputs are joins, and `out` gets a double for each member. With .async, the inputs are
 * read before the call returns. */
lad_err lad_exact_sums(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_exact_sums_opts *opts);
lad_err lad_exact_dots(MPI_Comm comm, const lad_buf *a, const lad_buf *b, const lad_buf *out,
                       const lad_exact_sums_opts *opts);

LAD_END_

#if LAD_MACROS_
#include "detail/collective.h"

#define lad_exact_sum(...) LAD_ONE_(lad_exact_sum, LAD_IN_, lad_exact_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_exact_dot(...) LAD_TWO_(lad_exact_dot, LAD_IN_, LAD_IN_, lad_exact_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_exact_sums(...) LAD_IN_OUT_(lad_exact_sums, lad_exact_sums_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_exact_dots(...) LAD_IN_IN_OUT_(lad_exact_dots, lad_exact_sums_opts, #__VA_ARGS__, __VA_ARGS__)
#endif

#endif
