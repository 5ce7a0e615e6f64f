#include "io/placement.h"

static size_t own_length(const lad_placement *p, int axis) { return (size_t)p->block.box.count[axis]; }
static bool has_ids(const lad_placement *p, int axis) { return p->block.ids && axis == p->id_axis; }

size_t lad_count_own(const lad_placement *p) {
    size_t n = 1;
    for (int k = 0; k < p->ndim; k++) n *= own_length(p, k);
    return n;
}

size_t lad_count_all(const lad_placement *p) {
    size_t n = 1;
    for (int k = 0; k < p->ndim; k++) n *= p->shape[k];
    return n;
}

size_t lad_run_length(const lad_placement *p) {
    size_t run = 1;
    for (int k = p->ndim; k-- > 0 && !has_ids(p, k);) {
        run *= own_length(p, k);
        if (own_length(p, k) != p->shape[k]) break;
    }
    return run;
}

static size_t coordinate(const lad_placement *p, int axis, size_t i) {
    if (!has_ids(p, axis)) return (size_t)p->block.box.start[axis] + i;
    return (size_t)p->block.ids[p->block.ascending ? (size_t)p->block.ascending[i] : i];
}

size_t lad_position_of(const lad_placement *p, size_t i) {
    size_t position = 0, step = 1;
    for (int k = p->ndim; k-- > 0; step *= p->shape[k], i /= own_length(p, k))
        position += step * coordinate(p, k, i % own_length(p, k));
    return position;
}

size_t lad_own_before(const lad_placement *p, size_t position) {
    size_t low = 0;
    for (size_t high = lad_count_own(p); low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (lad_position_of(p, middle) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void lad_reverse_placement(lad_placement *p) {
    const lad_placement was = *p;
    for (int k = 0, from = p->ndim - 1; k < p->ndim; k++, from--) {
        p->shape[k] = was.shape[from];
        p->block.box.start[k] = was.block.box.start[from];
        p->block.box.count[k] = was.block.box.count[from];
    }
    p->id_axis = p->ndim - 1 - was.id_axis;
}
