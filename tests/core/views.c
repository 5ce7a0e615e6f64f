#include "views.h"

#include "expect.h"

typedef struct {
    uint8_t r, g, b;
} pixel;
LAD_STRUCT(pixel, r, g, b);

typedef struct {
    char a;
    short b;
    char c;
} small;
LAD_STRUCT(small, a, b, c);

#define DRAW_FROM(seed, array) (array)[draw(seed, LENGTH(array))]
#define WHOLE(T)                           \
    {                                      \
        lad_type_of(T), NULL, sizeof(T), { \
            { 0, sizeof(T) }               \
        }                                  \
    }

static element draw_element(uint64_t *seed) {
    const element numbers[] = {WHOLE(uint8_t), WHOLE(short), WHOLE(float), WHOLE(double)};
    const element others[] = {
        WHOLE(double _Complex),
        WHOLE(long double _Complex),
        WHOLE(pixel),
        {lad_type_of(pixel), "g", 3, {{1, 1}}},
        {lad_type_of(pixel), "b, g, r", 3, {{2, 1}, {1, 1}, {0, 1}}},
        {lad_type_of(small), NULL, 6, {{0, 1}, {2, 3}}},
        {lad_type_of(cell), NULL, 12, {{0, 2}, {4, 8}}},
        {lad_type_of(cell), "y", 12, {{8, 4}}},
        {lad_type_of(cell), "y, tag, x", 12, {{8, 4}, {0, 2}, {4, 4}}},
        {lad_type_of(particle), NULL, 64, {{0, 57}}},
        {lad_type_of(particle), "pos, id", 64, {{0, 24}, {48, 8}}},
        {lad_type_of(particle), "kind, id", 64, {{56, 1}, {48, 8}}},
    };
    return draw(seed, 5) < 3 ? DRAW_FROM(seed, numbers) : DRAW_FROM(seed, others);
}

static void swap(size_t *a, size_t *b) {
    const size_t kept = *a;
    *a = *b;
    *b = kept;
}

static void shuffle(uint64_t *seed, size_t *values, size_t n) {
    for (size_t i = n; i > 1; i--) swap(&values[i - 1], &values[draw(seed, i)]);
}

/// Short axes are blocks of odd sizes; long ones reach the vector code and leave it ragged edges.
static void draw_shape(uint64_t *seed, view *v) {
    static const size_t ranks[] = {1, 2, 2, 2, 3, 3, 4, MOST_AXES}, limits[] = {4, 9, 80, 80, 150, MOST_ROWS - 8};
    size_t room = (draw(seed, 8) ? MOST_PACKED / 8 : MOST_PACKED) / v->element.size;
    v->ndim = DRAW_FROM(seed, ranks);
    for (size_t k = 0; k < v->ndim; k++) {
        const size_t limit = DRAW_FROM(seed, limits);
        v->shape[k] = 1 + draw(seed, limit < room ? limit : room);
        room /= v->shape[k];
    }
}

static void store_index(unsigned char *at, size_t width, size_t index) {
    const bool big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    for (size_t i = 0; i < width; i++, index >>= 8) at[big_endian ? width - 1 - i : i] = (unsigned char)index;
}

static void draw_pick(uint64_t *seed, view *v) {
    static const lad_type *const types[] = {
        &lad_builtin_short,  &lad_builtin_ushort,  &lad_builtin_int,   &lad_builtin_uint,
        &lad_builtin_long,   &lad_builtin_ulong,   &lad_builtin_llong, &lad_builtin_ullong,
#ifdef __SIZEOF_INT128__
        &lad_builtin_int128, &lad_builtin_uint128,
#endif
    };
    static const lad_type *const bytes[] = {&lad_builtin_char, &lad_builtin_schar, &lad_builtin_uchar};
    v->pick_axis = draw(seed, v->ndim);
    const size_t n = v->shape[v->pick_axis];
    v->rows = n + draw(seed, 8);
    v->index_type = v->rows <= 128 && draw(seed, 4) == 0 ? DRAW_FROM(seed, bytes) : DRAW_FROM(seed, types);
    v->index_step = draw(seed, 4) ? 1 : 2;
    for (size_t i = 0; i < v->rows; i++) v->indices[i] = v->repeats ? draw(seed, v->rows) : i;
    shuffle(seed, v->indices, v->rows);
    const size_t width = type_details(v->index_type).size;
    for (size_t i = 0; i < n; i++) store_index(v->index_memory + i * v->index_step * width, width, v->indices[i]);
}

static bool is_picked(const view *v, size_t axis) { return v->index_type && axis == v->pick_axis; }

static size_t rows_of(const view *v, size_t axis) { return is_picked(v, axis) ? v->rows : v->shape[axis]; }

/// Lays each axis around those before it, so that elements coincide only through a stride of 0.
static void draw_strides(uint64_t *seed, view *v) {
    static const ptrdiff_t steps[] = {1, 1, 1, 1, 1, 1, 1, -1, -1, -1, 2, 2, 3, 4, -2, -3, 7};
    size_t order[MOST_AXES] = {0}, room = v->element.size;
    for (size_t k = 0; k < v->ndim; k++) order[k] = v->ndim - 1 - k;
    if (draw(seed, 3)) shuffle(seed, order, v->ndim);
    for (size_t k = 0; k < v->ndim; k++) {
        if (draw(seed, 4) == 0) room += draw(seed, 20); // also takes elements off their alignment
        const ptrdiff_t step = DRAW_FROM(seed, steps);
        v->strides[order[k]] = v->repeats && draw(seed, 3) == 0 ? 0 : (ptrdiff_t)room * step;
        room *= rows_of(v, order[k]) * (size_t)(step < 0 ? -step : step);
    }
}

static void list_bytes(view *v, size_t axis, ptrdiff_t at) {
    if (axis < v->ndim) {
        for (size_t i = 0; i < v->shape[axis]; i++)
            list_bytes(v, axis + 1, at + (ptrdiff_t)(is_picked(v, axis) ? v->indices[i] : i) * v->strides[axis]);
        return;
    }
    for (size_t r = 0; r < LENGTH(v->element.runs); r++)
        for (size_t i = 0; i < v->element.runs[r].size; i++)
            v->at[v->size++] = at + (ptrdiff_t)(v->element.runs[r].offset + i);
}

static void locate_bytes(view *v) {
    v->size = 0;
    list_bytes(v, 0, 0);
    ptrdiff_t low = v->at[0], high = low;
    for (size_t i = 0; i < v->size; i++) {
        if (v->at[i] < low) low = v->at[i];
        if (v->at[i] > high) high = v->at[i];
    }
    for (size_t i = 0; i < v->size; i++) v->at[i] -= low;
    v->origin = -low;
    v->span = (size_t)(high - low) + 1;
}

void redraw_layout(uint64_t *seed, view *v, bool may_repeat) {
    do {
        shuffle(seed, v->shape, v->ndim);
        v->repeats = may_repeat && draw(seed, 8) == 0;
        v->index_type = NULL;
        if (draw(seed, 4) == 0) draw_pick(seed, v);
        draw_strides(seed, v);
        locate_bytes(v);
    } while (v->span > MOST_SPAN);
}

void draw_view(uint64_t *seed, view *v, bool may_repeat) {
    v->element = draw_element(seed);
    draw_shape(seed, v);
    redraw_layout(seed, v, may_repeat);
}

lad_buf view_at(const view *v, unsigned char *memory) {
    // A pick takes the first axis, so the picked one changes places with it, and changes back afterwards.
    const size_t picked = v->index_type ? v->pick_axis : 0;
    ptrdiff_t order[MOST_AXES] = {0}, shape[MOST_AXES] = {0}, strides[MOST_AXES] = {0};
    for (size_t k = 0; k < v->ndim; k++) {
        const size_t axis = k == 0 ? picked : k == picked ? 0 : k;
        order[k] = (ptrdiff_t)axis;
        shape[k] = (ptrdiff_t)rows_of(v, axis);
        strides[k] = v->strides[axis];
    }
    const lad_buf first = lad_raw((void *)((uintptr_t)memory + (uintptr_t)v->origin), 1, v->element.type);
    lad_buf b = (lad_strided)(first, (ptrdiff_t)v->ndim, lad_span(shape, 1), lad_span(strides, 1));
    if (v->index_type) {
        const size_t n = v->shape[picked] * v->index_step;
        b = lad_pick(b, lad_slice(lad_raw(v->index_memory, n, v->index_type), lad_step(0, n, v->index_step)));
    }
    b = (lad_permute)(b, v->ndim, order);
    return v->element.fields ? (lad_fields)(b, v->element.fields) : b;
}

void draw_bytes(uint64_t *seed, unsigned char *bytes, size_t size) {
    for (size_t i = 0; i < size; i += sizeof(size_t)) {
        const size_t word = draw(seed, SIZE_MAX);
        memcpy(bytes + i, &word, size - i < sizeof word ? size - i : sizeof word);
    }
}
