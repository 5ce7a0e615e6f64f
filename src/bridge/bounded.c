/* A long receive takes a run of bytes, a gap, and a last byte. A short one takes two equal runs with a gap between
 * them, for which Open MPI has quicker code. Sizes are rounded up, so a few datatypes serve for all. */
#include "bridge/bounded.h"

#include "base/pool.h"

enum { GAP = 1, STEPS = 8 };

static _Atomic(lad_node *) layouts[64 * STEPS];

_Atomic(MPI_Datatype) lad_short_bounded_type;

size_t lad_bounded_room(size_t size) {
    if (!LAD_ON_OPEN_MPI) return size;
    return size <= LAD_SHORT_BOUNDED ? 2 * LAD_SHORT_BOUNDED + GAP : lad_size_class(size) + GAP + 1;
}

static lad_err layout_for(size_t run, lad_node **out) {
    const int power = 63 - __builtin_clzll(run);
    _Atomic(lad_node *) *known = &layouts[(size_t)power * STEPS + (run >> (power - 3)) % STEPS];
    *out = atomic_load_explicit(known, memory_order_acquire);
    if (*out) return LAD_OK;
    lad_node *byte = &lad_leaves[LAD_BYTE], *made;
    const lad_piece pieces[2] = {lad_run_of(byte, 0, run), lad_run_of(byte, (ptrdiff_t)(run + GAP), 1)};
    LAD_TRY(lad_node_make("bounded staging", pieces, run == LAD_SHORT_BOUNDED ? 1 : 2, &made));
    if (run == LAD_SHORT_BOUNDED) made->bounds.high += GAP;
    if (atomic_compare_exchange_strong(known, out, made))
        *out = made;
    else
        lad_node_release(made); // another thread was first
    return LAD_OK;
}

lad_err lad_bounded_datatype(size_t size, MPI_Datatype *out) {
    lad_node *layout;
    LAD_TRY(layout_for(lad_size_class(lad_max_size(size, LAD_SHORT_BOUNDED)), &layout));
    LAD_TRY(lad_datatype_of(layout, out));
    if (size <= LAD_SHORT_BOUNDED) atomic_store_explicit(&lad_short_bounded_type, *out, memory_order_release);
    return LAD_OK;
}

void lad_bounded_layouts_end(void) {
    lad_short_bounded_type = (MPI_Datatype)0;
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) lad_node_release(atomic_exchange(&layouts[i], NULL));
}
