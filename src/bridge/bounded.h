/* Staging that no message can overrun. Open MPI fetches a long message whole into a contiguous buffer, however short
 * that is, and reports the truncation afterwards. It respects the end of a buffer that has a gap. */
#ifndef LAD_BRIDGE_BOUNDED_H
#define LAD_BRIDGE_BOUNDED_H

#include "bridge/wire.h"

/// The bytes to allocate for a receive that expects at most `size`.
size_t lad_bounded_room(size_t size);

enum { LAD_SHORT_BOUNDED = 2048 };
extern _Atomic(MPI_Datatype) lad_short_bounded_type __attribute__((visibility("hidden"))); ///< 0 until it is made

lad_err lad_bounded_datatype(size_t size, MPI_Datatype *out);

/// Changes the wire of such a receive into that much room. A message that is longer than `size` may then
/// arrive without an error.
LAD_ALWAYS_INLINE lad_err lad_bound_wire(size_t size, lad_wire *wire) {
    if (!LAD_ON_OPEN_MPI) return LAD_OK;
    wire->count = size <= LAD_SHORT_BOUNDED ? 2 : 1;
    wire->type = atomic_load_explicit(&lad_short_bounded_type, memory_order_acquire);
    if (__builtin_expect(wire->type && size <= LAD_SHORT_BOUNDED, 1)) return LAD_OK;
    MPI_Datatype type = wire->type;
    const lad_err err = lad_bounded_datatype(size, &type);
    wire->type = type;
    return err;
}

/// Lets go of the datatypes, when no receive is under way.
void lad_bounded_layouts_end(void);

#endif
