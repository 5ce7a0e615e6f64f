/* Lists of indices, counts and displacements, of any integer type. */
#ifndef LAD_VIEW_INTS_H
#define LAD_VIEW_INTS_H

#include "base/vec.h"
#include "view/buf.h"

/// Takes the list out of a buffer, which it may change. If it is none, makes *bad say so about `what` and returns
/// false.
bool lad_ints_of(lad_buf *b, const char *what, lad_ints *out, lad_buf *bad);

/// Reads a vector's present address and length. The functions below need that done.
static inline void lad_ints_settle(lad_ints *list) {
    if (!list->vec) return;
    const lad_any_vec *vec = list->data;
    list->data = lad_address(vec->data, (ptrdiff_t)list->count);
    list->count = vec->len;
    list->vec = false;
}

/// Returns false if the value is outside ptrdiff_t.
static inline bool lad_ints_get(const lad_ints *list, size_t i, ptrdiff_t *value) {
    return lad_load_integer(lad_address(list->data, (ptrdiff_t)i * list->stride), (lad_basic)list->basic, value);
}

/// 4 or 8 if the list is an aligned array of integers of that size; otherwise 0.
static inline size_t lad_ints_width(const lad_ints *list) {
    const size_t size = lad_basics[list->basic].size;
    const bool array = list->stride == (ptrdiff_t)size && ((uintptr_t)list->data & (size - 1)) == 0;
    return array && (size == 4 || size == 8) ? size : 0;
}

/// Whether all of an array of integers is from 0 to limit - 1. It says no for a `width` that lad_ints_width gives as 0,
/// and for 32-bit values from 2^31 on.
bool lad_array_is_within(const void *array, size_t n, size_t width, size_t limit);

/// The position of the first value outside 0 to limit - 1, or the list's length.
size_t lad_ints_find_outside(const lad_ints *list, size_t limit);

#endif
