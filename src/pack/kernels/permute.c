/* Permutations of a whole register, for bodies that fit in one. Masks keep its loads and stores off every gap, so it
 * serves in both directions, and up to the very ends of a row. */
#include "pack/kernel.h"

#include <string.h>

/// The moves that the fixed kernel needs for a body.
static size_t moves_of(const lad_tile *tile) {
    size_t moves = 0;
    for (const lad_part *part = tile->parts; part < tile->parts + tile->nparts; part++)
        moves += part->size <= 32 && !(part->size & (part->size - 1)) ? 1 : 2;
    return moves;
}

/// 4 if all offsets and sizes are multiples of that, and otherwise 1.
static size_t lane_of(const lad_tile *tile, ptrdiff_t low) {
    size_t bits = lad_magnitude(tile->stride);
    for (const lad_part *part = tile->parts; part < tile->parts + tile->nparts; part++)
        bits |= (size_t)(part->offset - low) | part->size;
    return bits % 4 ? 1 : 4;
}

/// Returns false if two bytes of input are bound for one byte of output.
static bool fill_places(const lad_tile *tile, ptrdiff_t low, lad_permute_plan *plan) {
    const size_t step = lad_magnitude(tile->stride), lane = plan->lane;
    plan->user_mask = 0;
    memset(&plan->places, 0, sizeof plan->places);
    for (size_t body = 0; body < plan->group; body++) {
        const size_t place = (tile->stride < 0 ? plan->group - 1 - body : body) * step;
        for (const lad_part *part = tile->parts; part < tile->parts + tile->nparts; part++) {
            for (size_t byte = 0; byte < part->size; byte += lane) {
                const size_t user = place + (size_t)(part->offset - low) + byte,
                             packed = body * tile->unit + part->start + byte;
                const size_t from = tile->unpack ? packed : user, to = tile->unpack ? user : packed;
                if (tile->unpack && plan->user_mask >> user & 1) return false;
                plan->user_mask |= ((UINT64_C(1) << lane) - 1) << user;
                plan->places[to] = (uint8_t)(from / lane); // the low byte of a lane's index
            }
        }
    }
    return true;
}

bool lad_permute_prepare(const lad_isa *isa, const lad_tile *tile, bool forced, lad_permute_plan *plan) {
    const lad_interval span = lad_body_span(tile);
    const size_t step = lad_magnitude(tile->stride), width = (size_t)(span.high - span.low);
    if (width > LAD_REGISTER || width > step || tile->unit > width) return false;
    plan->lane = lane_of(tile, span.low);
    plan->width = width;
    plan->group = (LAD_REGISTER - width) / step + 1;
    // One permutation costs about as much as four plain moves, or two pairs that overlap.
    const bool pays = plan->group * (2 * moves_of(tile) - 1) > 4;
    return plan->lane >= isa->narrowest_lane && (forced || pays) && fill_places(tile, span.low, plan);
}

static uint64_t lowest_bits(size_t n) { return n < 64 ? (UINT64_C(1) << n) - 1 : UINT64_MAX; }

void lad_permute_kernel(const lad_isa *isa, const lad_permute_plan *plan, const lad_tile *tile) {
    const size_t step = lad_magnitude(tile->stride), steps = tile->cols / plan->group, rest = tile->cols % plan->group;
    const bool backwards = tile->stride < 0;
    const ptrdiff_t first = lad_body_span(tile).low + (backwards ? (ptrdiff_t)(plan->group - 1) * tile->stride : 0);
    // The last bodies of a row take the start of a register, or going backwards its end.
    const uint64_t last = !rest       ? 0
                          : backwards ? ~lowest_bits((plan->group - rest) * step)
                                      : lowest_bits((rest - 1) * step + plan->width);
    for (size_t r = 0; r < tile->rows; r++) {
        const lad_permute_side user = {lad_address(tile->user, (ptrdiff_t)r * tile->row_stride + first),
                                       (ptrdiff_t)plan->group * tile->stride, plan->user_mask, plan->user_mask & last};
        const lad_permute_side packed = {tile->packed + r * tile->row_size, (ptrdiff_t)(plan->group * tile->unit),
                                         lowest_bits(plan->group * tile->unit), lowest_bits(rest * tile->unit)};
        isa->permute(plan, tile->unpack ? &user : &packed, tile->unpack ? &packed : &user, steps);
    }
}
