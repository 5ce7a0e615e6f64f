#include "view/ints.h"

#include "base/vec.h"

static bool is_list(const lad_buf *b) {
    const uint32_t unsuitable =
        LAD_BUF_VALUE_ | LAD_BUF_FIELDS_ | LAD_BUF_PICK_ | LAD_BUF_COUNTS_ | LAD_BUF_OBJECT_ | LAD_BUF_LIST;
    return !(b->flags & unsuitable) && b->ndim <= 1 && b->type && lad_is_integer((lad_basic)b->type->basic);
}

bool lad_ints_of(lad_buf b, const char *what, lad_ints *out, lad_buf *bad) {
    if (!lad_buf_is_bad(&b) && !is_list(&b)) {
        *bad = lad_bad_buf(LAD_ERR_TYPE, "the %s must be integers in memory, along one axis", what);
        return false;
    }
    if (b.flags & LAD_BUF_DEVICE_) {
        *bad = lad_bad_buf(LAD_ERR_BUFFER, "the %s cannot be on a device", what);
        return false;
    }
    const bool vec = b.flags & LAD_BUF_VEC_ && b.data;
    if (!vec && !lad_buf_settle(&b, what)) {
        *bad = lad_bad_buf(b.error.code, "in the %s, %s", what, b.error.text);
        return false;
    }
    const ptrdiff_t stride = b.ndim && b.shape[0] > 1 ? b.strides[0] : (ptrdiff_t)b.type->size;
    if (lad_magnitude(stride) > INT32_MAX) {
        *bad = lad_bad_buf(LAD_ERR_LIMIT, "the %s lie 2 GiB or more apart", what);
        return false;
    }
    *out = (lad_ints){.data = b.data,
                      .count = b.ndim ? b.shape[0] : 1,
                      .stride = (int32_t)stride,
                      .basic = (uint8_t)b.type->basic,
                      .vec = vec};
    return true;
}

void lad_ints_settle(lad_ints *list) {
    if (!list->vec) return;
    const lad_any_vec *vec = list->data;
    list->data = vec->data;
    list->count = vec->len;
    list->vec = false;
}

size_t lad_ints_width(const lad_ints *list) {
    const size_t size = lad_basics[list->basic].size;
    const bool array = list->stride == (ptrdiff_t)size && ((uintptr_t)list->data & (size - 1)) == 0;
    return array && (size == 4 || size == 8) ? size : 0;
}

/* A value v is within 0 to last exactly if neither v nor last - v has its top bit set. That needs no comparison,
 * so the loop suits any vector unit. */
#define DEFINE_ALL_WITHIN(name, T)                                      \
    LAD_WIDEST static bool name(const void *data, size_t n, T last) {   \
        typedef T __attribute__((may_alias)) item;                      \
        T bits = 0;                                                     \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++) bits |=  \
            ((const item *)data)[i] | (last - ((const item *)data)[i]); \
        return bits >> (8 * sizeof(T) - 1) == 0;                        \
    }
DEFINE_ALL_WITHIN(all_within_32, uint32_t)
DEFINE_ALL_WITHIN(all_within_64, uint64_t)

size_t lad_ints_find_outside(const lad_ints *list, size_t limit) {
    const size_t width = limit ? lad_ints_width(list) : 0;
    if (width == 4 && all_within_32(list->data, list->count, (uint32_t)lad_min_size(limit - 1, INT32_MAX)))
        return list->count;
    if (width == 8 && all_within_64(list->data, list->count, limit - 1)) return list->count;
    size_t i = 0;
    for (ptrdiff_t value; i < list->count && lad_ints_get(list, i, &value) && (size_t)value < limit;) i++;
    return i;
}
