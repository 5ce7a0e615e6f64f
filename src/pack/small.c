#include "pack/small.h"

#include <string.h>

/// Below this no offset can overflow.
#define LONGEST_STRIDE ((LAD_MAX_SIZE >> 16) + 1)

/// Only what an earlier call has derived from the type is used.
static inline lad_node *known_element(const lad_buf *b) {
    lad_node *node = b->type->size ? lad_known_node(b->type) : NULL;
    return node && b->flags & LAD_BUF_FIELDS_ ? lad_known_selection(node, b->fields) : node;
}

static bool find_body(lad_small_view *v, const lad_buf *b) {
    lad_node *node = known_element(b);
    if (!node || node->indirect || node->size - 1 >= LAD_SMALL_SIZE) return false;
    v->element = node;
    if (node->dense) {
        v->run.offset = node->span.low;
        return true;
    }
    const lad_body *body = lad_known_body(node);
    if (!body || !body->nparts) return false;
    v->tile.nparts = body->nparts;
    v->tile.parts = body->parts;
    v->tile.moves = &body->moves;
    return true;
}

/// `before` is a join's previous member, whose indices are often the same; or NULL.
static inline bool has_sound_indices(const lad_small_view *v, const lad_small_view *before) {
    const lad_tile *t = &v->tile;
    return (before && before->tile.index == t->index && before->tile.index_size == t->index_size &&
            before->tile.cols == t->cols && before->bound <= lad_min_size(v->bound, INT32_MAX)) ||
           lad_array_is_within(t->index, t->cols, t->index_size, v->bound);
}

static inline bool find_indices(lad_small_view *v, const lad_buf *b, const lad_small_view *before) {
    lad_ints list = b->pick;
    lad_ints_settle(&list);
    v->tile.index = list.data;
    v->tile.index_size = lad_ints_width(&list);
    v->tile.cols = list.count;
    return v->tile.index_size && !list.on_device && list.count - 1 < LAD_SMALL_SIZE && has_sound_indices(v, before);
}

LAD_ALWAYS_INLINE void set_run(lad_small_view *v, void *user, lad_node *element) {
    lad_tile *t = &v->tile;
    t->user = user;
    t->nparts = 1, t->parts = &v->run, t->moves = NULL, t->index = NULL;
    v->run.offset = 0, v->run.start = 0;
    v->element = element;
}

LAD_ALWAYS_INLINE void set_loops(lad_small_view *v, size_t unit, size_t cols, ptrdiff_t stride, size_t rows,
                                 ptrdiff_t row_stride) {
    lad_tile *t = &v->tile;
    t->unit = v->run.size = unit;
    t->cols = cols, t->stride = stride;
    t->rows = rows, t->row_stride = row_stride;
    t->row_size = cols * unit;
}

/// Merges the axes into the tile's two loops, as the dataloop would. Returns the number of elements, or 0.
LAD_ALWAYS_INLINE size_t find_loops(lad_small_view *v, const lad_buf *b, int ndim, const size_t *shape,
                                    const ptrdiff_t *strides, const lad_small_view *before) {
    lad_tile *t = &v->tile;
    const int picked = b->flags & LAD_BUF_PICK_ ? b->pick_axis : LAD_NO_AXIS;
    size_t count = 1, unit = v->element->size, cols = 1, rows = 1;
    ptrdiff_t stride = 0, row_stride = 0;
    bool indexed = false;
    for (int k = ndim; k-- > 0;) {
        const ptrdiff_t step = strides[k];
        size_t n = shape[k];
        if (k == picked) {
            v->bound = n;
            if (cols > 1 || !find_indices(v, b, before)) return 0;
            n = cols = t->cols, stride = step, indexed = true;
        } else if (n == 1) {
            continue;
        } else if (cols == 1 && !indexed) {
            if ((size_t)step == unit && t->nparts == 1)
                unit *= n;
            else
                cols = n, stride = step;
        } else if (rows == 1) {
            if ((size_t)step == cols * (size_t)stride && !indexed)
                cols *= n;
            else
                rows = n, row_stride = step;
        } else if ((size_t)step == rows * (size_t)row_stride) {
            rows *= n;
        } else {
            return 0;
        }
        count *= n;
        if ((n | count) >= 2 * (size_t)LAD_SMALL_SIZE || (size_t)step + LONGEST_STRIDE > 2 * LONGEST_STRIDE) return 0;
    }
    set_loops(v, unit, cols, stride, rows, row_stride);
    return count;
}

/// The bytes of one body, from the tile's `user`.
static inline lad_interval body_span(const lad_small_view *v) {
    return v->tile.nparts > 1 ? v->element->span
                              : (lad_interval){v->run.offset, v->run.offset + (ptrdiff_t)v->run.size};
}

static inline lad_interval stretched(lad_interval x, size_t n, ptrdiff_t stride) {
    const ptrdiff_t by = (ptrdiff_t)((n - 1) * (size_t)stride);
    return (lad_interval){x.low + (by < 0 ? by : 0), x.high + (by > 0 ? by : 0)};
}

static inline lad_interval reach_of(const lad_small_view *v) {
    const lad_tile *t = &v->tile;
    const lad_interval x =
        stretched(stretched(body_span(v), t->index ? v->bound : t->cols, t->stride), t->rows, t->row_stride);
    return lad_span_at(lad_address(t->user, x.low), (size_t)(x.high - x.low));
}

static bool holds_indices_of(lad_interval memory, const lad_tile *t) {
    return t->index && lad_intervals_meet(memory, lad_span_at(t->index, t->cols * t->index_size));
}

/// No element overlaps another, or the view's own index list.
LAD_ALWAYS_INLINE bool is_writable(const lad_small_view *v) {
    const lad_tile *t = &v->tile;
    const size_t width = (size_t)(body_span(v).high - body_span(v).low), cols = t->index ? v->bound : t->cols;
    const size_t step = cols > 1 || t->index ? lad_magnitude(t->stride) : width,
                 row_step = lad_magnitude(t->row_stride);
    if (step < width || holds_indices_of(v->reach, t)) return false;
    return t->rows == 1 || row_step >= (cols - 1) * step + width ||
           (row_step >= width && step >= (t->rows - 1) * row_step + width);
}

/// Returns its size, or 0.
__attribute__((noinline)) static size_t open_any(lad_small_view *v, const lad_buf *b, bool write,
                                                 const lad_small_view *before) {
    const uint32_t flags = b->flags, input_only = LAD_BUF_CONST_ | LAD_BUF_VALUE_ | LAD_BUF_LITERAL_;
    const uint32_t allowed =
        LAD_BUF_STRIDED_ | LAD_BUF_FIELDS_ | LAD_BUF_PICK_ | LAD_BUF_VEC_ | LAD_BUF_RAW_ | LAD_BUF_ON_;
    if (flags & ~(write ? allowed : allowed | input_only)) return 0;
    lad_tile *t = &v->tile;
    set_run(v, flags & LAD_BUF_VALUE_ ? lad_address(b->value, 0) : b->data, &lad_leaves[b->type->basic]);
    if (!t->user || ((!b->type->basic || flags & LAD_BUF_FIELDS_) && !find_body(v, b))) return 0;

    size_t count;
    if (flags & LAD_BUF_STRIDED_) {
        count = find_loops(v, b, b->ndim, b->shape, b->strides, before);
    } else {
        size_t n = b->count - !!(flags & LAD_BUF_LITERAL_);
        if (flags & LAD_BUF_VEC_) {
            const lad_any_vec *vec = (const void *)t->user;
            t->user = vec->data, n = vec->len;
            if (!t->user || (write && !(flags & LAD_BUF_PICK_))) return 0;
        } else if (lad_exceeds_allocation(b, n)) {
            return 0;
        }
        count = find_loops(v, b, 1, &n, &(ptrdiff_t){(ptrdiff_t)b->type->size}, before);
    }
    const size_t size = count * v->element->size;
    if (size - 1 >= LAD_SMALL_SIZE) return 0;
    v->reach = reach_of(v);
    return !write || is_writable(v) ? size : 0;
}

/// The commonest view, a slice of numbers that runs forwards along one or two axes, has no loop over them.
LAD_ALWAYS_INLINE size_t open_slice(lad_small_view *v, const lad_buf *b, bool write) {
    const size_t item = b->type->size, inner = b->shape[b->ndim - 1], outer = b->ndim > 1 ? b->shape[0] : 1;
    const ptrdiff_t step = b->strides[b->ndim - 1], outer_step = b->ndim > 1 ? b->strides[0] : 0;
    const size_t size = outer * inner * item, row = (inner - 1) * (size_t)step + item;
    if ((inner | outer | (size - 1)) >= LAD_SMALL_SIZE || !b->data || (size_t)(step | outer_step) >= LONGEST_STRIDE)
        return open_any(v, b, write, NULL);
    v->reach = lad_span_at(b->data, (outer - 1) * (size_t)outer_step + row);
    set_run(v, b->data, &lad_leaves[b->type->basic]);
    if ((size_t)step == item || inner == 1)
        set_loops(v, inner * item, outer, outer_step, 1, 0);
    else
        set_loops(v, item, inner, step, outer, outer_step);
    const bool nested = (size_t)step >= item && (outer == 1 || (size_t)outer_step >= row);
    return !write || nested || is_writable(v) ? size : 0;
}

LAD_ALWAYS_INLINE size_t open_view(lad_small_view *v, const lad_buf *b, bool write, const lad_small_view *before) {
    if (!b->type || b->hints & LAD_HINT_MISREAD_) return 0;
    const bool is_slice =
        (b->flags & ~(write ? 0U : LAD_BUF_CONST_)) == LAD_BUF_STRIDED_ && b->type->basic && b->ndim - 1U < 2;
    const size_t size = is_slice ? open_slice(v, b, write) : open_any(v, b, write, before);
    if (size) v->loop = lad_small_loop(&v->tile);
    return size;
}

static size_t distance(const lad_small_view *a, const lad_small_view *b) {
    return (uintptr_t)b->tile.user + (size_t)body_span(b).low - (uintptr_t)a->tile.user - (size_t)body_span(a).low;
}

static bool is_multiple(ptrdiff_t stride, size_t period) {
    return !stride || lad_magnitude(stride) == period || lad_magnitude(stride) % period == 0;
}

/// Columns of one grid: all strides are multiples of one period, in which each view has a place of its own.
static bool interleave(const lad_small_view *a, const lad_small_view *b) {
    const size_t period = lad_magnitude(a->tile.stride), width = (size_t)(body_span(a).high - body_span(a).low);
    if (!period || !is_multiple(b->tile.stride, period) || !is_multiple(a->tile.row_stride, period) ||
        !is_multiple(b->tile.row_stride, period))
        return false;
    const ptrdiff_t apart = (ptrdiff_t)distance(a, b),
                    rest = lad_magnitude(apart) < period ? apart : apart % (ptrdiff_t)period;
    const size_t place = (size_t)rest + (rest < 0 ? period : 0);
    return place >= width && place + (size_t)(body_span(b).high - body_span(b).low) <= period;
}

static bool same_place(const lad_small_view *a, const lad_small_view *b) {
    const lad_tile *x = &a->tile, *y = &b->tile;
    return x->user == y->user && a->element == b->element && x->unit == y->unit && x->cols == y->cols &&
           x->stride == y->stride && x->rows == y->rows && x->row_stride == y->row_stride;
}

/// As lad_overlap, it takes other fields of the same structs to be apart.
static bool views_apart(const lad_small_view *a, const lad_small_view *b) {
    const bool other_gaps = a->element != b->element && !(a->element->dense && b->element->dense);
    return other_gaps || !lad_intervals_meet(a->reach, b->reach) || interleave(a, b);
}

/// Whether the last of a join's members is apart from the others, so that the join can be written.
__attribute__((noinline)) static bool joins_apart(const lad_small_view *first, const lad_small_view *last) {
    for (const lad_small_view *v = first; v < last; v++)
        if (!views_apart(v, last)) return false;
    return true;
}

__attribute__((noinline)) static bool spares_indices(const lad_small *s, const lad_tile *t) {
    for (const lad_small_view *v = s->view; v < s->view + s->n; v++)
        if (holds_indices_of(v->reach, t)) return false;
    return true;
}

/// It shares the parts of `before`.
LAD_ALWAYS_INLINE void repeat_view(lad_small_view *v, const lad_small_view *before, char *user) {
    *v = *before;
    v->tile.user = user;
    v->reach = lad_span_at(lad_address(user, before->reach.low - (ptrdiff_t)(uintptr_t)before->tile.user),
                           (size_t)(before->reach.high - before->reach.low));
}

__attribute__((noinline)) static size_t open_member(lad_small *s, lad_small_view *v, const lad_buf *b, bool write) {
    const bool first = v == s->view;
    const size_t size = open_view(v, b, write, first ? NULL : v - 1);
    if (!size) return 0;
    lad_node *element = v->element;
    s->basic = first || s->basic == element->basic ? element->basic : LAD_MIXED;
    s->element = first || s->element == element ? element : s->element ? lad_common_unit(s->element, element) : NULL;
    return size;
}

__attribute__((noinline)) static bool open_join(lad_small *s, const lad_buf *join, bool write) {
    const lad_buf *b = join->data;
    lad_small_view *v = s->view;
    s->n = join->shape[0];
    size_t size = s->n - 1 < LAD_SMALL_MEMBERS ? open_member(s, v, b, write) : 0, total = size;
    if (!size) return false;
    lad_interval all = v->reach;
    bool picks = v->tile.index;
    for (v++, b++; v < s->view + s->n; v++, b++) {
        if (b->data && lad_alike_but_for_address(b - 1, b)) // as most members are
            repeat_view(v, v - 1, b->data);
        else if (!(size = open_member(s, v, b, write)))
            return false;
        if (write && lad_intervals_meet(all, v->reach) && !joins_apart(s->view, v)) return false;
        all = lad_interval_hull(all, v->reach);
        picks |= v->tile.index != NULL;
        total += size;
    }
    s->size = total;
    s->reach = all;
    for (v = s->view; write && picks && v < s->view + s->n; v++)
        if (holds_indices_of(all, &v->tile) && !spares_indices(s, &v->tile)) return false;
    return total <= LAD_SMALL_SIZE;
}

bool lad_small_open_views(lad_small *s, const lad_buf *b, bool write) {
    s->dense = NULL;
    if (!atomic_load_explicit(&lad_settings_automatic, memory_order_acquire)) return false;
    if (b->flags == LAD_BUF_JOIN_) return open_join(s, b, write);
    const lad_tile *t = &s->view->tile;
    s->n = 1;
    s->size = open_view(s->view, b, write, NULL);
    if (!s->size) return false;
    s->element = s->view->element;
    s->reach = s->view->reach;
    s->basic = s->element->basic;
    if (t->unit == s->size && t->nparts == 1 && !t->index) s->dense = t->user + s->view->run.offset;
    return true;
}

bool lad_may_remember(const lad_buf *b) {
    if (b->flags & ~(uint32_t)LAD_SIMPLE_VIEW || (b->flags & LAD_BUF_PICK_ && b->pick.vec) || !b->type) return false;
    const lad_node *node = lad_known_node(b->type);
    return node && !atomic_load_explicit(&node->refs, memory_order_relaxed);
}

bool lad_small_is_current(const lad_small *s, const lad_buf *buffers) {
    for (const lad_small_view *v = s->view; v < s->view + s->n; v++, buffers++)
        if (known_element(buffers) != v->element ||
            (v->tile.index && !has_sound_indices(v, v == s->view ? NULL : v - 1)))
            return false;
    return true;
}

bool lad_small_avoids(const lad_small *s, const void *memory, size_t size) {
    const lad_interval other = lad_span_at(memory, size);
    if (s->dense) return !lad_intervals_meet(lad_span_at(s->dense, s->size), other);
    for (const lad_small_view *v = s->view; v < s->view + s->n; v++)
        if (lad_intervals_meet(v->reach, other) || holds_indices_of(other, &v->tile)) return false;
    return true;
}

/// As lad_overlap, it does not look into lists of several indices.
static bool are_other_picks(const lad_tile *x, const lad_tile *y) {
    return ((x->index && x->cols > 1) || (y->index && y->cols > 1)) && (x->index != y->index || x->user != y->user);
}

/// The commonest case of `interleave`: two columns that start in one row.
static inline bool side_by_side(const lad_small_view *a, const lad_small_view *b) {
    const lad_tile *x = &a->tile, *y = &b->tile;
    if (x->stride != y->stride || (x->rows | y->rows | x->nparts | y->nparts) != 1 || x->unit != y->unit) return false;
    const size_t apart = lad_magnitude((ptrdiff_t)distance(a, b));
    return apart >= x->unit && apart + x->unit <= lad_magnitude(x->stride);
}

__attribute__((noinline)) static bool all_apart(const lad_small *in, const lad_small *out) {
    if (in->dense || out->dense)
        return in->dense ? lad_small_avoids(out, in->dense, in->size) : lad_small_avoids(in, out->dense, out->size);
    if (in->n == 1 && out->n == 1 && same_place(in->view, out->view) && !in->view->tile.index == !out->view->tile.index)
        return true;
    for (const lad_small_view *a = in->view; a < in->view + in->n; a++)
        for (const lad_small_view *b = out->view; b < out->view + out->n; b++)
            if (!are_other_picks(&a->tile, &b->tile) && !views_apart(a, b)) return false;
    return true;
}

bool lad_small_views_apart(const lad_small *in, const lad_small *out) {
    return (in->n == 1 && out->n == 1 && !in->dense && !out->dense && side_by_side(in->view, out->view)) ||
           all_apart(in, out);
}
