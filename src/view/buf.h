/* What the forms share: failing without a return code, and making a buffer's layout explicit. */
#ifndef LAD_VIEW_BUF_H
#define LAD_VIEW_BUF_H

#include "type/node.h"

#include <lading/buffer.h>

enum { LAD_BUF_LIST = LAD_BUF_JOIN_ | LAD_BUF_BUCKETS_ };

#define LAD_NO_DEVICE_OBJECTS "an object cannot be on a device, where its pointers cannot be followed"

/// A buffer that carries an error. It leaves the thread's last error alone.
lad_buf lad_bad_buf(lad_err code, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/// Makes *b such a buffer, and returns false.
bool lad_spoil(lad_buf *b, lad_err code, const char *format, ...) __attribute__((format(printf, 3, 4), cold));

/// The error for a vector or a value that is marked lad_device.
lad_buf lad_not_for_device(const lad_buf *b);

/// What the macro lad_span makes of a pointer to elements.
lad_buf lad_span_of(const void *p, size_t count, const lad_type *type, size_t beyond);

/// Whether the compiler knew the memory of a dense buffer to be too small for `count` elements.
static inline bool lad_exceeds_allocation(const lad_buf *b, size_t count) { return b->beyond && count >= b->beyond; }

static inline bool lad_buf_is_bad(const lad_buf *b) { return b->flags & LAD_BUF_ERROR_; }

/// Whether it is a whole vector or a zip of such, which an output may resize.
bool lad_is_resizable(const lad_buf *b);

/// The code that a bad buffer carries. It is never LAD_OK, even for a lad_buf that was filled in by hand.
static inline lad_err lad_buf_error(const lad_buf *b) { return b->error.code ? b->error.code : LAD_ERR_BUFFER; }

/// Settles a sound, dense array of a C type, which needs no look at the type's node. Returns false for anything else.
static inline bool lad_settle_array(lad_buf *b) {
    if (b->flags & ~(uint32_t)(LAD_BUF_CONST_ | LAD_BUF_FIELDS_) || !b->data || !b->type) return false;
    size_t extent = b->type->size, count = 1;
    for (size_t k = b->ndim; k-- > 0;) {
        b->strides[k] = (ptrdiff_t)extent;
        if (__builtin_mul_overflow(extent, b->shape[k], &extent)) return false;
        count *= b->shape[k];
    }
    if (extent - 1 >= LAD_MAX_SIZE || lad_exceeds_allocation(b, count)) return false;
    b->origin = b->data;
    b->flags |= LAD_BUF_STRIDED_;
    return true;
}

bool lad_buf_add_strides(lad_buf *b, const char *form);

/// Checks what the macros wrote, reads a vector's present address and length, and fills in the strides.
/// `form` names the caller, which needs axes. If b is or becomes bad, returns false.
static inline bool lad_buf_settle(lad_buf *b, const char *form) {
    if (b->flags & (LAD_BUF_ERROR_ | LAD_BUF_STRIDED_)) return !lad_buf_is_bad(b);
    return lad_settle_array(b) || lad_buf_add_strides(b, form);
}

#endif
