/* Choosing between the shuffle and the permutation. Their tables take longer to fill than a small message takes to
 * pack, so those for bodies of one run are remembered. They depend on no type, and never change once they are there. */
#include "pack/kernel.h"

enum { SLOT_BITS = 8, FILLING = 1 };

static struct {
    atomic_uint key;
    lad_vector_plan plan;
} remembered[1 << SLOT_BITS];

static void choose(const lad_isa *isa, const lad_tile *tile, lad_kernel_kind wanted, lad_vector_plan *plan) {
    const bool forced = wanted != LAD_KERNEL_AUTO;
    plan->kernel = LAD_KERNEL_FIXED;
    if ((!forced || wanted == LAD_KERNEL_PERMUTE) && isa->permute &&
        lad_permute_prepare(isa, tile, forced, &plan->permute))
        plan->kernel = LAD_KERNEL_PERMUTE;
    else if ((!forced || wanted == LAD_KERNEL_SHUFFLE) && isa->shuffle &&
             lad_shuffle_prepare(tile, forced, &plan->shuffle))
        plan->kernel = LAD_KERNEL_SHUFFLE;
}

const lad_vector_plan *lad_plan_vectors(const lad_isa *isa, const lad_tile *tile, lad_kernel_kind wanted,
                                        lad_vector_plan *room) {
    if (wanted != LAD_KERNEL_AUTO || !lad_may_suit_vectors(tile)) {
        room->kernel = LAD_KERNEL_FIXED;
        if (wanted != LAD_KERNEL_AUTO || tile->cols * tile->unit >= LAD_VECTORS_FROM) choose(isa, tile, wanted, room);
        return room;
    }
    const unsigned key = (unsigned)tile->unit << 16 | (unsigned)(tile->stride + 128) << 1 | tile->unpack;
    const size_t slot = key * UINT32_C(0x9E3779B1) >> (32 - SLOT_BITS);
    unsigned there = atomic_load_explicit(&remembered[slot].key, memory_order_acquire);
    if (there == key) return &remembered[slot].plan;
    choose(isa, tile, wanted, room);
    if (there || !atomic_compare_exchange_strong(&remembered[slot].key, &there, FILLING)) return room;
    remembered[slot].plan = *room;
    atomic_store_explicit(&remembered[slot].key, key, memory_order_release);
    return room;
}

void lad_vector_kernel(const lad_isa *isa, const lad_vector_plan *plan, const lad_tile *tile) {
    switch (plan->kernel) {
    case LAD_KERNEL_PERMUTE: lad_permute_kernel(isa, &plan->permute, tile); break;
    case LAD_KERNEL_SHUFFLE: lad_shuffle_kernel(isa, &plan->shuffle, tile); break;
    default: isa->fixed(tile); break;
    }
}

void lad_move_close_runs(const lad_tile *tile) {
    const lad_isa *isa = lad_isa_now();
    lad_vector_plan room;
    const lad_vector_plan *plan = lad_plan_vectors(isa, tile, LAD_KERNEL_AUTO, &room);
    if (plan->kernel == LAD_KERNEL_FIXED && tile->unit >= 4)
        isa->small(tile)(tile);
    else
        lad_vector_kernel(isa, plan, tile);
}
