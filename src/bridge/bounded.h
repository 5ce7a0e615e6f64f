/* Staging that no message can overrun. Open MPI fetches a long message whole into a contiguous buffer, however short
 * that is, and reports the truncation afterwards. It respects the end of a buffer that has a gap. */
#ifndef LAD_BRIDGE_BOUNDED_H
#define LAD_BRIDGE_BOUNDED_H

#include "bridge/wire.h"

/// The bytes to allocate for a receive that expects at most `size`.
size_t lad_bounded_room(size_t size);

/// As lad_wire_message, for that much room at `address`. A message that is somewhat longer than `size` may arrive
/// without an error.
lad_err lad_wire_bounded(lad_arena *arena, void *address, size_t size, lad_basic basic, lad_wire *out);

/// Lets go of the datatypes, when no receive is under way.
void lad_bounded_layouts_end(void);

#endif
