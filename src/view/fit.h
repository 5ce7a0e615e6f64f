/* Fitting a vector to what will arrive. Its length changes only once the data is there. */
#ifndef LAD_VIEW_FIT_H
#define LAD_VIEW_FIT_H

#include "view/data.h"

lad_err lad_check_policy(lad_resize_policy policy);

/// Makes room for `bytes` of packed data in data->vec, and points `data` at it. Pass `holes` if only
/// part of that will be written: new elements then start as zero, as their gaps always do.
lad_err lad_fit_vector(lad_data *data, size_t bytes, lad_resize_policy policy, bool holes);

/// Points `data` at the room that the vector has reserved, for a message whose size is not yet known.
lad_err lad_fit_reserved(lad_data *data, lad_resize_policy policy);

/// Zeroes the gaps of the new elements among the first `bytes` of that room, before they are written.
void lad_clear_reserved(const lad_data *data, size_t bytes);

/// Sets the length after `bytes` have arrived in a fitted vector, and ends text with a NUL.
lad_err lad_commit_vector(const lad_data *data, size_t bytes, lad_resize_policy policy);

#endif
