/* For an array whose parts are finely interleaved in the file. Each rank reads or writes one contiguous share of the
 * file, a piece in each round, and exchanges that piece's elements with the ranks that own them. */
#ifndef LAD_IO_TWO_PHASE_H
#define LAD_IO_TWO_PHASE_H

#include "io/pieces.h"

/// Collective, and fails on all ranks or on none. `shortest` is the least lad_run_length of any rank that has elements.
lad_err lad_move_in_two_phases(lad_passage *p, size_t shortest);

#endif
