/* The forms that name memory. */
#include "view/buf.h"

#include "base/text.h"
#include "base/vec.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void set_error(lad_buf *b, lad_err code, const char *format,
                                                            va_list args) {
    char cause[256]; // the arguments may point into b
    (void)vsnprintf(cause, sizeof cause, format, args);
    *b = (lad_buf){.flags = LAD_BUF_ERROR_, .error.code = code};
    lad_text text = lad_text_in(b->error.text, sizeof b->error.text);
    lad_print(&text, "%s", cause);
}

lad_buf lad_bad_buf(lad_err code, const char *format, ...) {
    lad_buf b;
    va_list args;
    va_start(args, format);
    set_error(&b, code, format, args);
    va_end(args);
    return b;
}

bool lad_spoil(lad_buf *b, lad_err code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    set_error(b, code, format, args);
    va_end(args);
    return false;
}

lad_buf lad_not_for_device(const lad_buf *b) {
    if (b->flags & LAD_BUF_VALUE_) return lad_bad_buf(LAD_ERR_BUFFER, "a lad_value cannot be on a device");
    return lad_bad_buf(LAD_ERR_BUFFER,
                       "a vector cannot be on a device, where it cannot be resized: write lad_span(p, n)");
}

static bool read_vector(lad_buf *b) {
    const lad_any_vec *vec = b->data;
    if (!vec) return lad_spoil(b, LAD_ERR_BUFFER, "the vector is NULL");
    b->data = vec->data;
    b->shape[0] = vec->len;
    b->ndim = 1;
    b->flags &= ~(uint32_t)LAD_BUF_VEC_;
    return true;
}

static bool fill_strides(lad_buf *b) {
    lad_node *node;
    const lad_err err = lad_node_of(b->type, &node);
    if (err) return lad_spoil(b, err, "%s", lad_last_error()->message);
    bool overflow = false;
    ptrdiff_t stride = lad_extent(node);
    size_t count = 1;
    for (int k = b->ndim; k-- > 0;) {
        const ptrdiff_t n = (ptrdiff_t)b->shape[k];
        if (n < 0) return lad_spoil(b, LAD_ERR_ARG, "%s", lad_bad_count("length", n).text);
        b->strides[k] = stride;
        stride = lad_offset_mul(stride, n, &overflow);
        count = lad_size_mul(count, (size_t)n, &overflow);
    }
    if (overflow) return lad_spoil(b, LAD_ERR_OVERFLOW, "the size overflows");
    if (lad_exceeds_allocation(b, count))
        return lad_spoil(b, LAD_ERR_INDEX, "it takes %zu %s, but the memory there holds %zu", count, node->name,
                         b->beyond - 1);
    if (count && node->size && !b->data && !(b->flags & (LAD_BUF_RAW_ | LAD_BUF_VALUE_)))
        return lad_spoil(b, LAD_ERR_BUFFER, "it has %zu %s at NULL", count, node->name);
    b->origin = b->data;
    b->flags |= LAD_BUF_STRIDED_;
    return true;
}

bool lad_buf_add_strides(lad_buf *b, const char *form) {
    if (b->flags & LAD_BUF_OBJECT_) return lad_spoil(b, LAD_ERR_BUFFER, "lad_object is not allowed in %s", form);
    if (b->flags & LAD_BUF_IN_PLACE_) return lad_spoil(b, LAD_ERR_BUFFER, "LAD_IN_PLACE is not allowed in %s", form);
    if (b->flags & LAD_BUF_LIST)
        return lad_spoil(b, LAD_ERR_BUFFER, "%s cannot take a join, a zip or buckets: apply it to each member", form);
    if (b->flags & LAD_BUF_DEVICE_ && b->flags & (LAD_BUF_VEC_ | LAD_BUF_VALUE_))
        return lad_spoil(b, LAD_ERR_BUFFER, "%s", lad_not_for_device(b).error.text);
    if (b->flags & LAD_BUF_VEC_ && !read_vector(b)) return false;
    if (b->flags & LAD_BUF_LITERAL_) b->shape[0]--;
    return fill_strides(b);
}

/// It leaves unset the members that no flag calls for.
static inline lad_buf span_of(const void *p, ptrdiff_t count, const lad_type *type, uint32_t flags) {
    lad_buf b;
    b.data = lad_address(p, 0);
    b.type = type;
    b.count = b.shape[0] = (size_t)count;
    b.beyond = 0;
    b.flags = flags;
    b.ndim = 1;
    b.pick_axis = b.object = b.hints = 0;
    return b;
}

lad_buf lad_span_of(const void *p, size_t count, const lad_type *type, size_t beyond) {
    lad_buf b = span_of(p, (ptrdiff_t)count, type, 0);
    b.beyond = beyond;
    return b;
}

lad_buf lad_raw(const void *p, ptrdiff_t count, const lad_type *type) { return span_of(p, count, type, LAD_BUF_RAW_); }

lad_buf lad_bytes(const void *p, ptrdiff_t n) { return span_of(p, n, &lad_builtin_byte, 0); }

lad_buf lad_str(const char *s) {
    if (!s) return lad_bad_buf(LAD_ERR_BUFFER, "the string is NULL");
    return span_of(s, (ptrdiff_t)strlen(s), &lad_builtin_char, LAD_BUF_CONST_);
}

lad_buf lad_value(const void *value, const lad_type *type) {
    if (!value || !type || !type->size || type->size > LAD_MAX_VALUE)
        return lad_bad_buf(LAD_ERR_ARG, "lad_value takes a C type of at most %d bytes", LAD_MAX_VALUE);
    lad_buf b = {.type = type, .count = 1, .flags = LAD_BUF_VALUE_ | LAD_BUF_CONST_};
    memcpy(b.value, value, type->size);
    return b;
}

lad_buf lad_vec_buf(void *vec, const lad_type *type) {
    if (!type || !type->size) return lad_bad_buf(LAD_ERR_TYPE, "a vector's elements must be of a C type");
    return (lad_buf){.data = vec, .type = type, .flags = LAD_BUF_VEC_};
}

lad_buf lad_none(void) { return lad_bytes(NULL, 0); }

lad_buf lad_in_place(void) { return (lad_buf){.flags = LAD_BUF_IN_PLACE_}; }

static lad_buf list_of(const void *members, ptrdiff_t n, const lad_type *type, uint32_t flags) {
    if (n < 0) return lad_bad_buf(LAD_ERR_ARG, "%s", lad_bad_count("length", n).text);
    if (n && !members) return lad_bad_buf(LAD_ERR_BUFFER, "it has %td members at NULL", n);
    return span_of(members, n, type, flags);
}

lad_buf lad_join(const lad_buf *bufs, ptrdiff_t n) { return list_of(bufs, n, NULL, LAD_BUF_JOIN_); }

lad_buf lad_zip(const lad_buf *bufs, ptrdiff_t n) {
    if (!n) return lad_bad_buf(LAD_ERR_ARG, "a zip needs at least one array");
    return list_of(bufs, n, NULL, LAD_BUF_JOIN_ | LAD_BUF_ZIP_);
}

bool lad_is_resizable(const lad_buf *b) {
    if (b->flags & (LAD_BUF_PICK_ | LAD_BUF_ON_)) return false;
    if (!(b->flags & LAD_BUF_ZIP_)) return b->flags & LAD_BUF_VEC_;
    bool all = true;
    for (const lad_buf *member = b->data, *end = member + b->shape[0]; member < end; member++)
        all &= (member->flags & (LAD_BUF_VEC_ | LAD_BUF_PICK_)) == LAD_BUF_VEC_;
    return all;
}

lad_buf lad_buckets(const void *vecs, ptrdiff_t n, const lad_type *type) {
    return list_of(vecs, n, type, LAD_BUF_BUCKETS_ | LAD_BUF_CONST_);
}
