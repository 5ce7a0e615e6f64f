#include "dist/partition.h"

lad_box lad_block_of(const lad_partition *p, int rank) {
    lad_box block = {{0}, {0}};
    rank -= p->first_rank;
    if (rank < 0 || rank >= p->size) return block;
    if (p->blocks) return p->blocks[rank];
    for (int k = p->ndim; k-- > 0; rank /= p->ranks[k]) {
        block.start[k] = lad_share_start(p->shape[k], p->ranks[k], rank % p->ranks[k]);
        block.count[k] = lad_share_start(p->shape[k], p->ranks[k], rank % p->ranks[k] + 1) - block.start[k];
    }
    return block;
}

bool lad_intersect(int ndim, const lad_box *a, const lad_box *b, lad_box *common) {
    for (int k = 0; k < ndim; k++) {
        const ptrdiff_t a_end = a->start[k] + a->count[k], b_end = b->start[k] + b->count[k];
        common->start[k] = a->start[k] > b->start[k] ? a->start[k] : b->start[k];
        common->count[k] = (a_end < b_end ? a_end : b_end) - common->start[k];
        if (common->count[k] <= 0) return false;
    }
    return true;
}

/// The whole periods before x.
static ptrdiff_t periods(ptrdiff_t x, ptrdiff_t length) { return x / length - (x % length < 0); }

int lad_owner_of(const lad_partition *p, const ptrdiff_t *cell) {
    lad_box point, common;
    int rank = 0;
    for (int k = 0; k < p->ndim; k++) {
        const ptrdiff_t n = p->shape[k];
        point.start[k] = p->periodic[k] && n ? (cell[k] % n + n) % n : cell[k];
        point.count[k] = 1;
        if (point.start[k] < 0 || point.start[k] >= n) return -1;
        if (!p->blocks) rank = rank * p->ranks[k] + (int)lad_share_holding(n, p->ranks[k], point.start[k]);
    }
    while (p->blocks && !lad_intersect(p->ndim, &p->blocks[rank], &point, &common)) rank++;
    return p->first_rank + rank;
}

typedef struct {
    const lad_partition *p;
    const lad_box *window;
    bool wrap;
    lad_box image; ///< along the axes so far
    lad_any_vec *found;
} search;

static lad_err search_from(search *s, int axis, int rank);

static lad_err try_stretch(search *s, int axis, int rank, ptrdiff_t start, ptrdiff_t count) {
    const ptrdiff_t low = s->window->start[axis];
    if (start >= low + s->window->count[axis] || start + count <= low) return LAD_OK;
    s->image.start[axis] = start;
    s->image.count[axis] = count;
    return search_from(s, axis + 1, rank);
}

static lad_err search_period(search *s, int axis, int rank, ptrdiff_t shift) {
    const lad_partition *p = s->p;
    if (p->blocks) return try_stretch(s, axis, rank, p->blocks[rank].start[axis] + shift, p->blocks[rank].count[axis]);
    const ptrdiff_t n = p->shape[axis], low = s->window->start[axis] - shift, high = low + s->window->count[axis];
    const int parts = p->ranks[axis];
    for (int i = low >= n ? parts : low > 0 ? (int)lad_share_holding(n, parts, low) : 0; i < parts; i++) {
        const ptrdiff_t start = lad_share_start(n, parts, i);
        if (start >= high) break;
        LAD_TRY(try_stretch(s, axis, rank * parts + i, start + shift, lad_share_start(n, parts, i + 1) - start));
    }
    return LAD_OK;
}

/// On an even partition `rank` is built up axis by axis.
static lad_err search_from(search *s, int axis, int rank) {
    if (axis == s->p->ndim) {
        lad_image *added = lad_vec_extend(s->found, 1, sizeof *added);
        LAD_GOT(added);
        *added = (lad_image){s->p->first_rank + rank, s->image};
        return LAD_OK;
    }
    const ptrdiff_t n = s->p->shape[axis], low = s->window->start[axis], high = low + s->window->count[axis];
    if (!n) return LAD_OK;
    if (!s->wrap || !s->p->periodic[axis]) return search_period(s, axis, rank, 0);
    for (ptrdiff_t shift = periods(low, n) * n; shift < high; shift += n) LAD_TRY(search_period(s, axis, rank, shift));
    return LAD_OK;
}

lad_err lad_find_images(const lad_partition *p, const lad_box *window, bool wrap, lad_any_vec *images) {
    search s = {p, window, wrap, .found = images};
    for (int rank = 0; rank < (p->blocks ? p->size : 1); rank++) LAD_TRY(search_from(&s, 0, rank));
    return LAD_OK;
}
