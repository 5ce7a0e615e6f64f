#include "pack/add.h"

#include "pack/kernel.h"

/// The first row of a tile whose bodies are one run.
typedef void add_loop(const lad_tile *t);

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define DEFINE_ADD(T)                                                                                          \
    typedef T __attribute__((may_alias, aligned(1))) any_##T;                                                  \
    LAD_ALWAYS_INLINE void add_rows_##T(lad_tile t, size_t each, size_t index_size) {                          \
        const any_##T *restrict from = (const any_##T *)t.packed;                                              \
        t.index_size = index_size;                                                                             \
        _Pragma("GCC unroll 2") for (size_t c = 0; c < t.cols; c++, from += each) {                            \
            any_##T *restrict to = (any_##T *)(t.user + (index_size ? lad_tile_index(&t, c) : (ptrdiff_t)c) * t.stride); \
            for (size_t i = 0; i < each; i++) to[i] += from[i];                                                \
        }                                                                                                      \
    }                                                                                                          \
    LAD_ALWAYS_INLINE void add_runs_##T(const lad_tile *t, size_t each) {                                      \
        if (!t->index) add_rows_##T(*t, each, 0);                                                              \
        else if (t->index_size == 4) add_rows_##T(*t, each, 4);                                                \
        else add_rows_##T(*t, each, 8);                                                                        \
    }                                                                                                          \
    LAD_WIDEST static void add_##T(const lad_tile *t) {                                                        \
        switch (t->unit / sizeof(T)) {                                                                         \
        case 1: add_runs_##T(t, 1); break;                                                                     \
        case 2: add_runs_##T(t, 2); break;                                                                     \
        case 3: add_runs_##T(t, 3); break;                                                                     \
        default: add_runs_##T(t, t->unit / sizeof(T)); break;                                                  \
        }                                                                                                      \
    }
DEFINE_ADD(float)
DEFINE_ADD(double)
DEFINE_ADD(uint32_t)
DEFINE_ADD(uint64_t)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

static add_loop *loop_for(lad_basic basic) {
    if (basic == LAD_DOUBLE || basic == LAD_CDOUBLE) return add_double;
    if (basic == LAD_FLOAT || basic == LAD_CFLOAT) return add_float;
    if (!lad_is_integer(basic)) return NULL;
    return lad_basics[basic].size == 4 ? add_uint32_t : lad_basics[basic].size == 8 ? add_uint64_t : NULL;
}

bool lad_can_add_to(const lad_data *data) {
    if (data->is_list || data->on_device || !data->size || !loop_for(data->basic)) return false;
    lad_dataloop dataloop;
    lad_part spare;
    lad_dataloop_of(data, &dataloop, &spare);
    return !dataloop.nparts && (dataloop.indexed != 0 || lad_ints_width(&dataloop.index));
}

void lad_add_packed(const lad_data *data, size_t offset, size_t size, const char *packed) {
    add_loop *add = loop_for(data->basic);
    lad_dataloop d;
    lad_part spare;
    lad_dataloop_of(data, &d, &spare);
    if (!d.nloops) d.loop[d.nloops++] = (lad_dim){1, 0};
    size_t at[LAD_MOST_LOOPS] = {0}, skip = offset % d.unit;
    for (size_t k = 0, rest = offset / d.unit; rest; rest /= d.loop[k++].n) at[k] = rest % d.loop[k].n;

    while (size) {
        lad_tile t = {lad_address(data->base, d.offset + (ptrdiff_t)skip), lad_address(packed, 0),
                      .stride = d.loop[0].stride, .unit = lad_min_size(size, d.unit - skip), .cols = 1};
        if (t.unit == d.unit) t.cols = lad_min_size(size / d.unit, d.loop[0].n - at[0]);
        for (int k = d.indexed == 0; k < d.nloops; k++) t.user += lad_iteration_offset(&d, k, at[k]);
        if (d.indexed == 0) {
            t.index_size = lad_ints_width(&d.index);
            t.index = (const char *)d.index.data + at[0] * t.index_size;
        }
        add(&t);
        packed += t.cols * t.unit;
        size -= t.cols * t.unit;
        skip = 0;
        at[0] += t.cols;
        for (int k = 0; k < d.nloops - 1 && at[k] == d.loop[k].n; k++) at[k] = 0, at[k + 1]++;
    }
}
