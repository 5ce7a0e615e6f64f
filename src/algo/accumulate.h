/* Adding many doubles to a total, at about the speed of a plain loop. */
#ifndef LAD_ALGO_ACCUMULATE_H
#define LAD_ALGO_ACCUMULATE_H

#include "algo/reader.h"
#include "algo/total.h"

/* Both need the default floating-point environment. They leave each digit below 2^35, so 2^28 ranks can add theirs. */

/// Sets `total` to the sum of a's numbers; with `b`, which has as many, to that of their rounded products.
lad_err lad_accumulate_exactly(lad_total *total, lad_reader *a, lad_reader *b);

/// The same for up to LAD_READ_BLOCK doubles.
void lad_accumulate_block(lad_total *total, const double *x, const double *y, size_t n);

#endif
