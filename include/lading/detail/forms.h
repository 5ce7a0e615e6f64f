/* The commonest forms on a dense array, inline. What the compiler knows of the shape then costs nothing at run time.
 * Each leaves every other case, and so every fault, to the library's function. */
#ifndef LADING_DETAIL_FORMS_H
#define LADING_DETAIL_FORMS_H

/* b is a span of one row. As with a span, a length that is wrong is found when the buffer is used. */
LAD_INLINE_ lad_buf *lad_fold_array_(lad_buf *lad_b, size_t lad_n, const ptrdiff_t *lad_s) {
    if (lad_n > 3 || lad_b->ndim != 1) return lad_array_(lad_b, lad_n, lad_s);
    const ptrdiff_t lad_0 = lad_s[0], lad_1 = lad_n > 1 ? lad_s[1] : 1, lad_2 = lad_n > 2 ? lad_s[2] : 1;
    ptrdiff_t lad_count;
    if (__builtin_mul_overflow(lad_0, lad_1, &lad_count) || __builtin_mul_overflow(lad_count, lad_2, &lad_count) ||
        (lad_n > 1 && (lad_0 | lad_1 | lad_2) < 0))
        lad_count = -1;
    lad_b->count = (size_t)lad_count;
    lad_b->hints = lad_b->data && LAD_IS_SOUND_(lad_b->count, lad_b->beyond) ? LAD_HINT_SOUND_ : 0;
    lad_b->ndim = (uint8_t)lad_n;
    lad_b->shape[0] = (size_t)lad_0;
    if (lad_n > 1) lad_b->shape[1] = (size_t)lad_1;
    if (lad_n > 2) lad_b->shape[2] = (size_t)lad_2;
    return lad_b;
}

/* Dense, with this many axes, and of a size that needs no check. */
LAD_INLINE_ bool lad_is_sound_array_(const lad_buf *lad_b, size_t lad_n) {
    return lad_b->hints & LAD_HINT_SOUND_ && LAD_IS_FLAT_(*lad_b, LAD_BUF_CONST_) && lad_b->ndim == lad_n &&
           lad_b->type->size <= LAD_SOUND_ITEM_;
}

/* An index, all, or a range that is not empty. */
LAD_INLINE_ bool lad_is_plain_axis_(lad_axis lad_a, size_t lad_length) {
    if (lad_a.kind == LAD_AXIS_ALL) return true;
    if (lad_a.kind == LAD_AXIS_INDEX) return (size_t)lad_a.begin < lad_length;
    if (lad_a.step < 0)
        return ~(size_t)lad_a.step < lad_length && (size_t)lad_a.begin < lad_length && -1 <= lad_a.end &&
               lad_a.end < lad_a.begin;
    return (size_t)lad_a.step - 1 < lad_length && (size_t)lad_a.begin < (size_t)lad_a.end &&
           (size_t)lad_a.end <= lad_length;
}

/* Adds what remains of an axis to b, and returns the offset of its first element. */
LAD_INLINE_ size_t lad_keep_axis_(lad_buf *lad_b, lad_axis lad_a, size_t lad_length, size_t lad_stride) {
    if (lad_a.kind != LAD_AXIS_INDEX) {
        const ptrdiff_t lad_by = lad_a.kind == LAD_AXIS_ALL ? 1 : lad_a.step;
        const size_t lad_n = lad_a.kind == LAD_AXIS_ALL ? lad_length
                             : lad_by < 0               ? (size_t)(lad_a.begin - lad_a.end - 1) / (size_t)-lad_by + 1
                                                        : (size_t)(lad_a.end - lad_a.begin - 1) / (size_t)lad_by + 1;
        lad_b->shape[lad_b->ndim] = lad_n;
        lad_b->strides[lad_b->ndim++] = (ptrdiff_t)(lad_n > 1 ? lad_stride * (size_t)lad_by : lad_stride);
    }
    return lad_a.kind == LAD_AXIS_ALL ? 0 : (size_t)lad_a.begin * lad_stride;
}

LAD_INLINE_ lad_buf *lad_fold_slice_(lad_buf *lad_b, size_t lad_n, const lad_axis *lad_a) {
    if (lad_n > 3) return lad_slice_(lad_b, lad_n, lad_a);
    if (!lad_is_sound_array_(lad_b, lad_n) || !lad_is_plain_axis_(lad_a[0], lad_b->shape[0]) ||
        (lad_n > 1 && !lad_is_plain_axis_(lad_a[1], lad_b->shape[1])) ||
        (lad_n > 2 && !lad_is_plain_axis_(lad_a[2], lad_b->shape[2]))) {
        /* With a copy, the axes need to be in memory only here. */
        const lad_axis lad_axes[] = {lad_a[0], lad_a[lad_n > 1], lad_a[lad_n - 1]};
        return lad_slice_(lad_b, lad_n, lad_axes);
    }
    const size_t lad_0 = lad_b->shape[0], lad_1 = lad_n > 1 ? lad_b->shape[1] : 1,
                 lad_2 = lad_n > 2 ? lad_b->shape[2] : 1;
    const size_t lad_item = lad_b->type->size;
    lad_b->ndim = 0;
    size_t lad_at = lad_keep_axis_(lad_b, lad_a[0], lad_0, lad_1 * lad_2 * lad_item);
    if (lad_n > 1) lad_at += lad_keep_axis_(lad_b, lad_a[1], lad_1, lad_2 * lad_item);
    if (lad_n > 2) lad_at += lad_keep_axis_(lad_b, lad_a[2], lad_2, lad_item);
    lad_b->origin = lad_b->data;
    lad_b->data = (void *)((uintptr_t)lad_b->data + lad_at);
    lad_b->flags |= LAD_BUF_STRIDED_;
    return lad_b;
}

LAD_INLINE_ lad_buf *lad_fold_transpose_(lad_buf *lad_b) {
    if (!lad_is_sound_array_(lad_b, 2)) return lad_transpose_(lad_b);
    const size_t lad_0 = lad_b->shape[0], lad_1 = lad_b->shape[1], lad_item = lad_b->type->size;
    lad_b->shape[0] = lad_1, lad_b->strides[0] = (ptrdiff_t)lad_item;
    lad_b->shape[1] = lad_0, lad_b->strides[1] = (ptrdiff_t)(lad_1 * lad_item);
    lad_b->origin = lad_b->data;
    lad_b->flags |= LAD_BUF_STRIDED_;
    return lad_b;
}

/* A span by a span of int, the commonest indices. */
LAD_INLINE_ lad_buf *lad_fold_pick_(lad_buf *lad_b, lad_buf *lad_list) {
    if (!lad_is_sound_array_(lad_b, 1) || lad_list->type != &lad_builtin_int || !lad_is_sound_array_(lad_list, 1))
        return lad_pick_(lad_b, lad_list);
    lad_b->flags |= LAD_BUF_PICK_;
    lad_b->pick_axis = 0;
    lad_b->pick = (lad_ints){lad_list->data, lad_list->count, sizeof(int), (uint8_t)lad_builtin_int.basic, 0, 0, 0};
    return lad_b;
}

LAD_INLINE_ lad_buf *lad_fold_fields_(lad_buf *lad_b, const char *lad_names) {
    if (!LAD_IS_FLAT_(*lad_b, LAD_BUF_CONST_ | LAD_BUF_VEC_)) return lad_fields_(lad_b, lad_names);
    lad_b->flags |= LAD_BUF_FIELDS_;
    lad_b->fields = lad_names;
    return lad_b;
}

#endif
