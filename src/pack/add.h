/* Adding packed numbers to those of a view, in one pass and in their order. */
#ifndef LAD_PACK_ADD_H
#define LAD_PACK_ADD_H

#include "view/data.h"

/// Whether the data is runs of 4-byte or 8-byte numbers in the host's memory.
bool lad_can_add_to(const lad_data *data);

/// For whole numbers of such data, from `offset` in its packed form. Integers wrap.
void lad_add_packed(const lad_data *data, size_t offset, size_t size, const char *packed);

#endif
