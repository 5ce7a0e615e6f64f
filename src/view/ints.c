#include "view/ints.h"

/// Finds the one integer in b's elements. Returns LAD_OK and LAD_MIXED if there is none.
static lad_err find_integer(const lad_buf *b, lad_basic *basic, ptrdiff_t *offset) {
    const uint32_t unsuitable = LAD_BUF_VALUE_ | LAD_BUF_PICK_ | LAD_BUF_COUNTS_ | LAD_BUF_OBJECT_ | LAD_BUF_LIST;
    *basic = LAD_MIXED;
    if (b->flags & unsuitable || b->ndim > 1 || !b->type) return LAD_OK;
    lad_node *node = &lad_leaves[b->type->basic];
    if (b->flags & LAD_BUF_FIELDS_) {
        LAD_TRY(lad_node_of(b->type, &node));
        LAD_TRY(lad_node_select(node, b->fields, &node));
    }
    if (node->elements == 1 && lad_is_integer(node->basic)) *basic = lad_node_locate(node, 0, offset);
    return LAD_OK;
}

static bool is_plain_list(const lad_buf *b) {
    return !(b->flags & ~(uint32_t)(LAD_BUF_CONST_ | LAD_BUF_VEC_)) && b->data && b->type &&
           lad_is_integer((lad_basic)b->type->basic) &&
           (b->flags & LAD_BUF_VEC_ ||
            (b->ndim == 1 && b->shape[0] <= LAD_MAX_SIZE >> 8 && !lad_exceeds_allocation(b, b->shape[0])));
}

__attribute__((noinline)) static bool open_list(lad_buf *b, const char *what, lad_ints *out, lad_buf *bad) {
    lad_basic basic = LAD_MIXED;
    ptrdiff_t offset = 0;
    if (!lad_buf_is_bad(b)) {
        const lad_err err = find_integer(b, &basic, &offset);
        if (err) return lad_spoil(bad, err, "in the %s, %s", what, lad_last_error()->message);
        if (b->flags & LAD_BUF_PICK_)
            return lad_spoil(bad, LAD_ERR_TYPE, "the %s cannot be a pick: lad_copy them into a vector first", what);
        if (!basic) return lad_spoil(bad, LAD_ERR_TYPE, "the %s must be integers in memory, along one axis", what);
    }
    if (b->flags & LAD_BUF_DEVICE_) return lad_spoil(bad, LAD_ERR_BUFFER, "the %s cannot be on a device", what);
    const bool vec = b->flags & LAD_BUF_VEC_ && b->data;
    if (!vec && !lad_buf_settle(b, what)) return lad_spoil(bad, b->error.code, "in the %s, %s", what, b->error.text);
    const size_t count = !vec && b->ndim ? b->shape[0] : 1;
    const ptrdiff_t stride = count > 1 ? b->strides[0] : (ptrdiff_t)b->type->size;
    if (lad_magnitude(stride) > INT32_MAX) return lad_spoil(bad, LAD_ERR_LIMIT, "the %s lie 2 GiB or more apart", what);
    *out = (lad_ints){.data = vec ? b->data : lad_address(b->data, offset),
                      .count = vec ? (size_t)offset : count,
                      .stride = (int32_t)stride,
                      .basic = (uint8_t)basic,
                      .vec = vec};
    return true;
}

bool lad_ints_of(lad_buf *b, const char *what, lad_ints *out, lad_buf *bad) {
    if (!is_plain_list(b)) return open_list(b, what, out, bad);
    const bool vec = b->flags & LAD_BUF_VEC_;
    *out = (lad_ints){b->data, vec ? 0 : b->shape[0], (int32_t)b->type->size, (uint8_t)b->type->basic, .vec = vec};
    return true;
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

bool lad_array_is_within(const void *array, size_t n, size_t width, size_t limit) {
    if (!limit) return false;
    if (width == 4) return all_within_32(array, n, (uint32_t)lad_min_size(limit - 1, INT32_MAX));
    return width == 8 && all_within_64(array, n, limit - 1);
}

size_t lad_ints_find_outside(const lad_ints *list, size_t limit) {
    if (lad_array_is_within(list->data, list->count, lad_ints_width(list), limit)) return list->count;
    size_t i = 0;
    for (ptrdiff_t value; i < list->count && lad_ints_get(list, i, &value) && (size_t)value < limit;) i++;
    return i;
}
