/* Byte shuffles for small bodies that lie close together: image channels, reversed arrays, small structs.
 * Output is stored 16 bytes at a time, so unpacking is possible only where the user's memory has no gaps. */
#include "pack/kernel.h"

#include <string.h>

enum { NOWHERE = 0x80 };

/// Returns false if two bytes of input are bound for one byte of output.
static bool fill_masks(const lad_tile *tile, ptrdiff_t low, lad_shuffle_plan *plan) {
    const size_t step = lad_magnitude(tile->stride);
    unsigned written = 0;
    memset(plan->mask, NOWHERE, sizeof plan->mask);
    for (size_t body = 0; body < plan->group; body++) {
        const size_t place = (tile->stride < 0 ? plan->group - 1 - body : body) * step;
        for (const lad_part *part = tile->parts; part < tile->parts + tile->nparts; part++) {
            for (size_t byte = 0; byte < part->size; byte++) {
                const size_t user = place + (size_t)(part->offset - low) + byte,
                             packed = body * tile->unit + part->start + byte;
                const size_t from = tile->unpack ? packed : user, to = tile->unpack ? user : packed;
                plan->mask[from / LAD_LANE][to] = (uint8_t)(from % LAD_LANE);
                written |= 1U << to;
            }
        }
    }
    return written == (1U << plan->group * tile->unit) - 1;
}

bool lad_shuffle_prepare(const lad_tile *tile, bool forced, lad_shuffle_plan *plan) {
    const size_t step = lad_magnitude(tile->stride), window = (size_t)LAD_MOST_LOADS * LAD_LANE;
    if (tile->unit > LAD_LANE || step < tile->unit || (tile->unpack && step != tile->unit)) return false;
    const lad_interval span = lad_body_span(tile);
    const size_t width = (size_t)(span.high - span.low);
    if (width > step || width > window) return false;

    plan->group = lad_min_size(LAD_LANE / tile->unit, (window - width) / step + 1);
    plan->loads = ((plan->group - 1) * step + width + LAD_LANE - 1) / LAD_LANE;
    const bool odd_width = tile->unit & (tile->unit - 1); // which costs the fixed kernel two moves
    if (!forced && plan->group == 1 && tile->nparts == 1) return false;
    if (!forced && plan->loads >= plan->group * (tile->nparts + odd_width)) return false;

    const ptrdiff_t user_step = (ptrdiff_t)plan->group * tile->stride;
    plan->to_step = (ptrdiff_t)(plan->group * tile->unit);
    plan->from_step = user_step; // when unpacking, both sides are equally dense
    return fill_masks(tile, span.low, plan);
}

void lad_shuffle_kernel(const lad_isa *isa, const lad_shuffle_plan *plan, const lad_tile *tile) {
    // A step may read and write up to 15 bytes too many. Margins keep that inside the row, and are moved afterwards.
    const bool exact = plan->to_step == LAD_LANE && lad_magnitude(tile->stride) == tile->unit;
    const size_t margin = exact ? 0 : (LAD_LANE + tile->unit - 1) / tile->unit;
    const size_t first = tile->stride < 0 ? lad_min_size(margin, tile->cols) : 0;
    const size_t steps = tile->cols > first + margin ? (tile->cols - first - margin) / (2 * plan->group) * 2 : 0;
    const size_t end = first + steps * plan->group;

    // Output goes to rising addresses, so a reversed row is unpacked from its last group.
    const size_t start = tile->unpack && tile->stride < 0 ? end - plan->group : first;
    const size_t lowest = tile->stride < 0 ? start + plan->group - 1 : start;
    const ptrdiff_t low = lad_body_span(tile).low;
    for (size_t r = 0; steps && r < tile->rows; r++) {
        char *user = tile->user + (ptrdiff_t)r * tile->row_stride + (ptrdiff_t)lowest * tile->stride + low;
        char *packed = tile->packed + r * tile->row_size + start * tile->unit;
        isa->shuffle(plan, tile->unpack ? user : packed, tile->unpack ? packed : user, steps);
    }
    lad_fixed_window(isa, tile, 0, tile->rows, 0, first);
    lad_fixed_window(isa, tile, 0, tile->rows, end, tile->cols - end);
}
