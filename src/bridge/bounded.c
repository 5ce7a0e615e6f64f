/* A receive takes a run of bytes, a gap, and a last byte. Its size is rounded up, so a few datatypes serve for all. */
#include "bridge/bounded.h"

#include "base/pool.h"

enum { GAP = 1, STEPS = 8 };

static _Atomic(lad_node *) layouts[64 * STEPS];

size_t lad_bounded_room(size_t size) { return LAD_ON_OPEN_MPI ? lad_size_class(size) + GAP + 1 : size; }

static lad_err layout_for(size_t run, lad_node **out) {
    const int power = 63 - __builtin_clzll(run);
    _Atomic(lad_node *) *known = &layouts[(size_t)power * STEPS + (run >> (power - 3)) % STEPS];
    *out = atomic_load_explicit(known, memory_order_acquire);
    if (*out) return LAD_OK;
    lad_node *byte = &lad_leaves[LAD_BYTE], *made;
    const lad_piece pieces[2] = {lad_run_of(byte, 0, run), lad_run_of(byte, (ptrdiff_t)(run + GAP), 1)};
    LAD_TRY(lad_node_make("bounded staging", pieces, 2, &made));
    if (atomic_compare_exchange_strong(known, out, made))
        *out = made;
    else
        lad_node_release(made); // another thread was first
    return LAD_OK;
}

lad_err lad_wire_bounded(lad_arena *arena, void *address, size_t size, lad_basic basic, lad_wire *out) {
    if (!LAD_ON_OPEN_MPI) return lad_wire_message(arena, address, size, basic, out);
    lad_node *layout;
    *out = (lad_wire){address, 1, MPI_DATATYPE_NULL};
    LAD_TRY(layout_for(lad_size_class(size), &layout));
    return lad_datatype_of(layout, &out->type);
}

void lad_bounded_layouts_end(void) {
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) lad_node_release(atomic_exchange(&layouts[i], NULL));
}
