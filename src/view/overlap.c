#include "view/overlap.h"

#include <string.h>

enum { MOST_MEMBERS = 32, MOST_TRIES = 1000 };

/// Axes as positive strides, largest first, with equal strides added together.
typedef struct {
    int n;
    struct {
        size_t stride, last; ///< `last` is the largest multiple of the stride
    } term[2 * LAD_MAX_AXES + 1];
} terms;

static void add_term(terms *t, size_t stride, size_t last) {
    if (!stride || !last) return;
    int at = 0;
    while (at < t->n && t->term[at].stride > stride) at++;
    if (at < t->n && t->term[at].stride == stride) {
        t->term[at].last += last;
        return;
    }
    for (int i = t->n++; i > at; i--) t->term[i] = t->term[i - 1];
    t->term[at].stride = stride;
    t->term[at].last = last;
}

static bool members_overlap(const lad_data *join) {
    for (size_t i = 1; i < join->nmembers && join->nmembers <= MOST_MEMBERS; i++)
        for (size_t k = 0; k < i; k++)
            if (lad_overlap(&join->members[i], &join->members[k])) return true;
    return false;
}

/// The usual case: each axis steps over all that the ones after it cover.
static bool is_nested(const lad_data *data) {
    size_t room = (size_t)(data->element->span.high - data->element->span.low);
    for (int k = data->ndim; k-- > 0;) {
        if (lad_magnitude(data->dim[k].stride) < room) return false;
        room += (data->dim[k].n - 1) * lad_magnitude(data->dim[k].stride);
    }
    return true;
}

bool lad_overlaps_itself(const lad_data *data) {
    if (data->is_list) return members_overlap(data);
    if (data->element->overlaps) return true;
    if (is_nested(data)) return false;
    // Take the axes from the smallest stride up: at no point may there be more data than room.
    size_t size = data->item, room = (size_t)(data->element->span.high - data->element->span.low);
    for (unsigned left = (1U << data->ndim) - 1; left;) {
        int next = __builtin_ctz(left);
        for (int k = next + 1; k < data->ndim; k++)
            if (left >> k & 1 && lad_magnitude(data->dim[k].stride) < lad_magnitude(data->dim[next].stride)) next = k;
        left &= ~(1U << next);
        if (next == data->picked && data->dim[next].stride) continue;
        size *= data->dim[next].n;
        room += (data->dim[next].n - 1) * lad_magnitude(data->dim[next].stride);
        if (size > room) return true;
    }
    return false;
}

/// Whether multiples of the strides from term `k` on can add up to `target`.
static bool solvable(const terms *t, int k, size_t target, int *tries) {
    if (k == t->n) return target == 0;
    size_t rest = 0;
    for (int i = k + 1; i < t->n; i++) rest += t->term[i].stride * t->term[i].last;
    const size_t stride = t->term[k].stride, least = target > rest ? (target - rest + stride - 1) / stride : 0;
    for (size_t x = lad_min_size(target / stride, t->term[k].last) + 1; x-- > least && (*tries)-- > 0;)
        if (solvable(t, k + 1, target - x * stride, tries)) return true;
    return false;
}

/* A byte of a is a.reach.low plus multiples of its strides, and a byte of b is b.reach.high - 1 minus multiples
 * of its own. So they share one if all these multiples can add up to the distance between those ends. */
static bool views_overlap(const lad_data *a, const lad_data *b) {
    if (a->picked != LAD_NO_AXIS || b->picked != LAD_NO_AXIS) return lad_same_place(a, b);
    terms t = {0};
    size_t target = (size_t)(b->reach.high - 1 - a->reach.low);
    if (a->element->dense && b->element->dense) {
        add_term(&t, 1, a->item - 1 + b->item - 1);
    } else { // elements with gaps surely overlap only if they are alike and coincide
        const size_t width = (size_t)(a->element->span.high - a->element->span.low);
        if (a->element != b->element || target < width - 1) return false;
        target -= width - 1;
    }
    for (int k = 0; k < a->ndim; k++) add_term(&t, lad_magnitude(a->dim[k].stride), a->dim[k].n - 1);
    for (int k = 0; k < b->ndim; k++) add_term(&t, lad_magnitude(b->dim[k].stride), b->dim[k].n - 1);
    int tries = MOST_TRIES;
    return solvable(&t, 0, target, &tries);
}

/// Whether the data, or any member of it, reaches into this memory.
static bool lies_in(const lad_data *data, lad_interval memory) {
    if (!data->size || !lad_intervals_meet(data->reach, memory)) return false;
    bool inside = !data->is_list;
    for (size_t i = 0; data->is_list && i < data->nmembers; i++) inside |= lies_in(&data->members[i], memory);
    return inside;
}

/// The memory of a pick's index list.
static lad_interval indices_of(const lad_data *data) {
    const lad_ints *list = &data->pick;
    const ptrdiff_t first = (ptrdiff_t)(uintptr_t)list->data, width = (ptrdiff_t)lad_basics[list->basic].size;
    bool overflow = false;
    return lad_interval_repeat((lad_interval){first, first + width}, list->count, list->stride, &overflow);
}

/// As views_overlap, but gaps inside elements and rows that are not picked count as data.
bool lad_may_touch(const lad_data *data, lad_interval memory) {
    if (!data->size) return false;
    for (size_t i = 0; data->is_list && i < data->nmembers; i++)
        if (lad_may_touch(&data->members[i], memory)) return true;
    if (data->is_list) return false;
    if (data->picked != LAD_NO_AXIS && lad_intervals_meet(indices_of(data), memory)) return true;
    if (!lad_intervals_meet(data->reach, memory)) return false;
    terms t = {0};
    const ptrdiff_t width = data->element->span.high - data->element->span.low;
    add_term(&t, 1, (size_t)(width - 1 + memory.high - memory.low - 1));
    for (int k = 0; k < data->ndim; k++)
        add_term(&t, lad_magnitude(data->dim[k].stride), (k == data->picked ? data->rows : data->dim[k].n) - 1);
    int tries = MOST_TRIES;
    return solvable(&t, 0, (size_t)(memory.high - 1 - data->reach.low), &tries) || tries <= 0;
}

bool lad_overlap(const lad_data *a, const lad_data *b) {
    if (!b->size || !lies_in(a, b->reach)) return false;
    if (!a->is_list && !b->is_list) return views_overlap(a, b);
    const lad_data *join = a->is_list ? a : b, *other = a->is_list ? b : a;
    for (size_t i = 0; i < lad_min_size(join->nmembers, MOST_MEMBERS); i++)
        if (lad_overlap(&join->members[i], other)) return true;
    return false;
}

static bool same_view(const lad_data *a, const lad_data *b) {
    if (a->base != b->base || a->ndim != b->ndim || a->picked != b->picked || !lad_node_equal(a->element, b->element))
        return false;
    for (int k = 0; k < a->ndim; k++)
        if (a->dim[k].n != b->dim[k].n || a->dim[k].stride != b->dim[k].stride) return false;
    return a->picked == LAD_NO_AXIS ||
           (a->pick.data == b->pick.data && a->pick.stride == b->pick.stride && a->pick.basic == b->pick.basic);
}

bool lad_same_place(const lad_data *a, const lad_data *b) {
    if (a->size != b->size || a->is_list != b->is_list || a->is_zip != b->is_zip) return false;
    if (!a->is_list) return a->contiguous && b->contiguous ? a->reach.low == b->reach.low : same_view(a, b);
    bool same = a->nmembers == b->nmembers;
    for (size_t i = 0; same && i < a->nmembers; i++) same = lad_same_place(&a->members[i], &b->members[i]);
    return same;
}

/// The memory that writing or resizing the output can touch.
static lad_interval territory(const lad_data *out) {
    if (!out->vec) return out->size ? out->reach : (lad_interval){0, 0};
    const ptrdiff_t low = (ptrdiff_t)(uintptr_t)out->vec->data;
    return (lad_interval){low, low + (ptrdiff_t)out->vec->cap * lad_extent(out->element)};
}

bool lad_may_disturb(const lad_data *in, const lad_data *out) {
    for (size_t i = 0; out->is_zip && i < out->nmembers; i++)
        if (lad_may_disturb(in, &out->members[i])) return true;
    return !out->is_zip && lies_in(in, territory(out));
}

static bool may_write(const lad_data *out, lad_interval memory) {
    for (size_t i = 0; out->is_list && i < out->nmembers; i++)
        if (may_write(&out->members[i], memory)) return true;
    return !out->is_list && lad_intervals_meet(memory, territory(out));
}

static bool has_pick(const lad_data *data) {
    for (size_t i = 0; data->is_list && i < data->nmembers; i++)
        if (has_pick(&data->members[i])) return true;
    return !data->is_list && data->picked != LAD_NO_AXIS;
}

bool lad_may_overlap_unseen(const lad_data *in, const lad_data *out) {
    return (has_pick(in) || has_pick(out)) && lad_may_disturb(in, out);
}

lad_err lad_shield_indices(lad_data *data, const lad_data *out, lad_arena *arena) {
    for (size_t i = 0; data->is_list && i < data->nmembers; i++)
        LAD_TRY(lad_shield_indices(&data->members[i], out, arena));
    if (data->picked == LAD_NO_AXIS || !data->size) return LAD_OK;

    lad_ints *list = &data->pick;
    const ptrdiff_t width = (ptrdiff_t)lad_basics[list->basic].size;
    if (!may_write(out, indices_of(data))) return LAD_OK;

    LAD_REQUIRE(!list->on_device, LAD_ERR_OVERLAP, "the indices of %s lie within the output, on a device",
                LAD_NAME(data));
    char *copy = lad_arena_alloc(arena, list->count, (size_t)width);
    LAD_GOT(copy);
    for (ptrdiff_t i = 0; (size_t)i < list->count; i++)
        memcpy(copy + i * width, lad_address(list->data, i * list->stride), (size_t)width);
    list->data = copy;
    list->stride = (int32_t)width;
    return LAD_OK;
}

lad_err lad_check_apart(const lad_data *in, const lad_data *out) {
    LAD_REQUIRE(out->vec || !lad_overlap(in, out), LAD_ERR_OVERLAP, "the input %s overlaps the output %s", LAD_NAME(in),
                LAD_NAME(out));
    return LAD_OK;
}
