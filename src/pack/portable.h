/* external32, MPI's portable representation: big-endian, IEEE, and of fixed sizes. */
#ifndef LAD_PACK_PORTABLE_H
#define LAD_PACK_PORTABLE_H

#include "view/data.h"

size_t lad_portable_size(const lad_data *data, bool *overflow);

/// Converts the packed form of `count` of data's elements, or all of a join. Fails, naming it, on a value that does not
/// fit.
lad_err lad_to_portable(const lad_data *data, size_t count, const char *native, char *portable);
lad_err lad_from_portable(const lad_data *data, size_t count, const char *portable, char *native);

/* Binary objects store their numbers in the same way, but little-endian. */

/// Whether that is the packed form itself, on this machine.
bool lad_is_stored_as_packed(const lad_node *node);
lad_err lad_convert_stored(const lad_node *node, size_t count, const char *from, char *to, bool outwards);

#endif
