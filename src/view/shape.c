/* The forms that give a buffer its axes, or change them. */
#include "view/buf.h"
#include "view/ints.h"

#include <string.h>

/// Turns a span of one row into `ndim` axes of rows, whose lengths the caller fills in.
static bool open_axes(lad_buf *first, ptrdiff_t ndim) {
    if (lad_buf_is_bad(first)) return false;
    const ptrdiff_t own = first->ndim - 1;
    if (own < 0 || ndim < 0 || ndim > LAD_MAX_AXES - own) {
        return lad_spoil(first, LAD_ERR_LIMIT, "a buffer has 0 to %d axes, not %td", LAD_MAX_AXES, ndim + own);
    }
    if (own) memmove(first->shape + ndim, first->shape + 1, (size_t)own * sizeof *first->shape);
    first->ndim = (uint8_t)(ndim + own);
    return true;
}

lad_buf *lad_array_(lad_buf *first, size_t ndim, const ptrdiff_t *shape) {
    if (!open_axes(first, (ptrdiff_t)ndim)) return first;
    for (size_t k = 0; k < ndim; k++) first->shape[k] = (size_t)shape[k];
    if (first->flags & ~(uint32_t)LAD_BUF_CONST_) {
        lad_buf_settle(first, "lad_array");
        return first;
    }
    // It stays dense, as from lad_fold_array_.
    bool overflow = false;
    first->count = 1;
    for (int k = 0; k < first->ndim; k++) {
        first->count = lad_size_mul(first->count, first->shape[k], &overflow);
        overflow |= first->shape[k] > LAD_MAX_SIZE;
    }
    first->hints &= (uint8_t)~LAD_HINT_SOUND_;
    if (overflow) lad_buf_settle(first, "lad_array");
    return first;
}

lad_buf lad_array(lad_buf first, size_t ndim, const ptrdiff_t *shape) { return *lad_array_(&first, ndim, shape); }

/// Reads n integers from the address and the type of a span.
static bool read_list(lad_buf span, ptrdiff_t n, ptrdiff_t *values, lad_buf *bad) {
    lad_ints list;
    span.shape[0] = (size_t)n;
    if (!lad_ints_of(&span, "shapes and strides", &list, bad)) return false;
    for (size_t k = 0; k < list.count; k++) {
        if (lad_ints_get(&list, k, &values[k])) continue;
        return lad_spoil(bad, LAD_ERR_OVERFLOW, "the length or stride of axis %zu overflows", k);
    }
    return true;
}

lad_buf lad_strided(lad_buf first, ptrdiff_t ndim, lad_buf shape, lad_buf strides) {
    ptrdiff_t lengths[LAD_MAX_AXES] = {0}, steps[LAD_MAX_AXES] = {0};
    lad_buf b = first;
    if (!open_axes(&b, ndim) || !read_list(shape, ndim, lengths, &b) || !read_list(strides, ndim, steps, &b)) return b;
    for (ptrdiff_t k = 0; k < ndim; k++) b.shape[k] = (size_t)lengths[k];
    b.beyond = 0; // elements may repeat, so their number says nothing
    if (!lad_buf_settle(&b, "lad_strided")) return b;

    bool overflow = false;
    lad_interval reach = {0, (ptrdiff_t)b.type->size};
    for (ptrdiff_t k = 0; k < ndim; k++) b.strides[k] = steps[k];
    for (int k = 0; k < b.ndim; k++) {
        if (!b.shape[k]) return b;
        reach = lad_interval_repeat(reach, b.shape[k], b.strides[k], &overflow);
    }
    if (overflow) return lad_bad_buf(LAD_ERR_OVERFLOW, "the strides overflow");
    if (first.beyond && (size_t)reach.high >= first.beyond * b.type->size)
        return lad_bad_buf(LAD_ERR_INDEX, "it reaches %td bytes on, past the end of the memory there", reach.high);
    return b;
}

/// Elements begin, begin + step, ... of an axis.
typedef struct {
    ptrdiff_t begin, step;
    size_t count;
} stretch;

LAD_ALWAYS_INLINE bool select_stretch(lad_axis axis, size_t length, stretch *out) {
    const ptrdiff_t n = (ptrdiff_t)length;
    *out = (stretch){0, 1, length};
    if (axis.kind == LAD_AXIS_ALL) return true;
    if (axis.kind == LAD_AXIS_INDEX) {
        *out = (stretch){axis.begin, 1, 1};
        return (size_t)axis.begin < length;
    }
    const bool forwards = axis.step > 0 && 0 <= axis.begin && axis.begin <= axis.end && axis.end <= n;
    if (!forwards && !(axis.step < 0 && -1 <= axis.end && axis.end <= axis.begin && axis.begin < n)) return false;
    const size_t distance = lad_magnitude(axis.end - axis.begin), step = lad_magnitude(axis.step);
    const size_t count = distance && step > 1 ? (distance - 1) / step + 1 : distance;
    *out = (stretch){count ? axis.begin : 0, count > 1 ? axis.step : 1, count};
    return true;
}

__attribute__((noinline)) static bool bad_axis(lad_buf *b, const lad_axis *given, size_t k, size_t length) {
    const lad_axis axis = *given;
    if (axis.kind == LAD_AXIS_INDEX)
        return lad_spoil(b, LAD_ERR_INDEX, "index %td is outside axis %zu, which has %zu elements", axis.begin, k,
                         length);
    if (axis.step == 0) return lad_spoil(b, LAD_ERR_ARG, "the step on axis %zu is 0", k);
    return lad_spoil(b, LAD_ERR_INDEX, "the range from %td to %td by %td does not fit axis %zu, which has %zu elements",
                     axis.begin, axis.end, axis.step, k, length);
}

/// Slices the index list in place of the picked axis. A single index is looked up now, and ends the pick.
__attribute__((noinline)) static bool slice_pick(lad_buf *b, lad_axis *axis) {
    lad_ints *list = &b->pick;
    stretch kept;
    lad_ints_settle(list);
    if (!select_stretch(*axis, list->count, &kept)) return bad_axis(b, axis, b->pick_axis, list->count);
    list->data = lad_address(list->data, kept.begin * list->stride);
    list->count = kept.count;
    if (__builtin_mul_overflow(list->stride, kept.step, &list->stride)) {
        return lad_spoil(b, LAD_ERR_LIMIT, "the indices lie 2 GiB or more apart");
    }
    if (axis->kind != LAD_AXIS_INDEX) {
        axis->kind = LAD_AXIS_ALL;
        return true;
    }
    if (list->on_device || b->flags & LAD_BUF_DEVICE_) {
        return lad_spoil(b, LAD_ERR_BUFFER,
                         "the host cannot look up one index of a pick on a device: take a range of one");
    }
    if (!lad_ints_get(list, 0, &axis->begin)) axis->begin = PTRDIFF_MAX;
    b->flags &= ~(uint32_t)LAD_BUF_PICK_;
    return true;
}

/// The strides of a settled buffer are such that no element's offset overflows.
LAD_ALWAYS_INLINE bool slice_axes(lad_buf *b, size_t naxes, const lad_axis *axes) {
    size_t offset = 0, ndim = 0;
    for (size_t k = 0; k < naxes; k++) {
        const size_t length = b->shape[k], stride = (size_t)b->strides[k];
        stretch kept;
        if (!select_stretch(axes[k], length, &kept)) return bad_axis(b, &axes[k], k, length);
        offset += (size_t)kept.begin * stride;
        if (axes[k].kind == LAD_AXIS_INDEX) continue;
        b->shape[ndim] = kept.count;
        b->strides[ndim++] = (ptrdiff_t)(stride * (size_t)kept.step);
    }
    b->data = lad_address(b->data, (ptrdiff_t)offset);
    b->ndim = (uint8_t)ndim;
    return true;
}

__attribute__((noinline)) static void slice_picked(lad_buf *b, size_t naxes, const lad_axis *given) {
    lad_axis axes[LAD_MAX_AXES];
    const size_t picked = b->pick_axis;
    memcpy(axes, given, naxes * sizeof *axes);
    if (!slice_pick(b, &axes[picked]) || !slice_axes(b, naxes, axes)) return;
    for (size_t k = 0; k < picked; k++) b->pick_axis = (uint8_t)(b->pick_axis - (axes[k].kind == LAD_AXIS_INDEX));
}

lad_buf *lad_slice_(lad_buf *b, size_t naxes, const lad_axis *axes) {
    if (!lad_buf_settle(b, "lad_slice")) return b;
    b->distribution = NULL;
    if (naxes != b->ndim)
        lad_spoil(b, LAD_ERR_INDEX, "lad_slice names %zu axes, but the buffer has %d", naxes, b->ndim);
    else if (b->flags & LAD_BUF_PICK_)
        slice_picked(b, naxes, axes);
    else
        slice_axes(b, naxes, axes);
    return b;
}

lad_buf lad_slice(lad_buf b, size_t naxes, const lad_axis *axes) { return *lad_slice_(&b, naxes, axes); }

/// Axis k becomes the one that was axes[k].
static void reorder(lad_buf *b, const ptrdiff_t *axes) {
    size_t shape[LAD_MAX_AXES];
    ptrdiff_t strides[LAD_MAX_AXES];
    const ptrdiff_t picked = b->pick_axis;
    b->distribution = NULL;
    for (uint8_t k = 0; k < b->ndim; k++) {
        shape[k] = b->shape[axes[k]];
        strides[k] = b->strides[axes[k]];
        if (axes[k] == picked) b->pick_axis = k;
    }
    for (uint8_t k = 0; k < b->ndim; k++) {
        b->shape[k] = shape[k];
        b->strides[k] = strides[k];
    }
}

lad_buf *lad_transpose_(lad_buf *b) {
    if (!lad_buf_settle(b, "lad_transpose")) return b;
    ptrdiff_t axes[LAD_MAX_AXES];
    for (int k = 0; k < b->ndim; k++) axes[k] = b->ndim - 1 - k;
    reorder(b, axes);
    return b;
}

lad_buf lad_transpose(lad_buf b) { return *lad_transpose_(&b); }

lad_buf lad_permute(lad_buf b, size_t naxes, const ptrdiff_t *axes) {
    if (!lad_buf_settle(&b, "lad_permute")) return b;
    if (naxes != b.ndim)
        return lad_bad_buf(LAD_ERR_INDEX, "lad_permute names %zu axes, but the buffer has %d", naxes, b.ndim);
    unsigned seen = 0;
    for (size_t k = 0; k < naxes; k++) {
        if (axes[k] < 0 || axes[k] >= b.ndim || (seen >> axes[k] & 1))
            return lad_bad_buf(LAD_ERR_INDEX, "lad_permute must name each axis from 0 to %d once, but names %td",
                               b.ndim - 1, axes[k]);
        seen |= 1U << axes[k];
    }
    reorder(&b, axes);
    return b;
}
