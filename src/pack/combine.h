/* Combining on a device, where its memory space can. */
#ifndef LAD_PACK_COMBINE_H
#define LAD_PACK_COMBINE_H

#include "pack/move.h"

/// Whether the view is of numbers that its space combines. If so, it fills in all of `how` but the addresses and the
/// count.
bool lad_space_combines(const lad_data *data, lad_device_op op, lad_device_numbers *how);

/// Combines a portion that has no element twice. how.left is staging on its device, with room for two of it.
lad_err lad_combine_on_device(lad_device_numbers how, lad_portion p);

#endif
