/* Overlap, where it is cheap to see. The answer is never a false yes. */
#ifndef LAD_VIEW_OVERLAP_H
#define LAD_VIEW_OVERLAP_H

#include "view/data.h"

bool lad_overlaps_itself(const lad_data *data);

/// Whether some byte is surely in both. Interleaved views, such as two columns of a grid, share none.
bool lad_overlap(const lad_data *a, const lad_data *b);

/// Whether moving the data could read or write this memory, which is not empty. This one errs towards yes.
bool lad_may_touch(const lad_data *data, lad_interval memory);

/// Whether both are the same bytes in the same order.
bool lad_same_place(const lad_data *a, const lad_data *b);

/// Whether resizing or writing `out` could change `in`. This one errs towards yes.
bool lad_may_disturb(const lad_data *in, const lad_data *out);

/// Whether they may overlap through an index list, which lad_overlap does not read.
bool lad_may_overlap_unseen(const lad_data *in, const lad_data *out);

/// Copies those index lists of `data` that resizing or writing `out` could change, after they were checked.
lad_err lad_shield_indices(lad_data *data, const lad_data *out, lad_arena *arena);

/// Whether the input lies in a vector that is the output. That is legal, and it is packed before the vector changes.
static inline bool lad_lies_in_vector(const lad_data *in, const lad_data *out) {
    return out->vec && lad_may_disturb(in, out);
}

/// Refuses an input that shares bytes with an output that is no vector.
lad_err lad_check_apart(const lad_data *in, const lad_data *out);

#endif
