/* Adding many doubles to a total, at about the speed of a plain loop. */
#ifndef LAD_ALGO_ACCUMULATE_H
#define LAD_ALGO_ACCUMULATE_H

#include "algo/reader.h"
#include "algo/total.h"

/// Sets `total`, carried, to the sum of a's numbers; with `b`, which has as many, to that of their rounded products.
/// It needs the default floating-point environment.
lad_err lad_accumulate_exactly(lad_total *total, lad_reader *a, lad_reader *b);

#endif
