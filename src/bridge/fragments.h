/* MPICH cuts a contiguous message into fragments anywhere, and a receive with a datatype fails on a fragment that ends
 * inside a number, or inside one of MPI's pairs. It cuts a message that has gaps between whole numbers or pairs. */
#ifndef LAD_BRIDGE_FRAGMENTS_H
#define LAD_BRIDGE_FRAGMENTS_H

#include "bridge/wire.h"

/// Whether even data of one basic type can be cut inside a number, so that Lading must not receive it with a datatype.
bool lad_has_wide_numbers(const lad_data *data);

/// Whether a plain receive could fail on this data if Lading packed it.
bool lad_must_send_datatype(const lad_data *data);

/// Such data as MPI is to send it: where it lies, or else from a copy that is made now. With `copy`, it changes while
/// it is sent; out->type is then MPI_DATATYPE_NULL if its elements cannot be put in an array.
lad_err lad_wire_with_gaps(lad_arena *arena, const lad_data *data, bool copy, lad_wire *out);

#endif
