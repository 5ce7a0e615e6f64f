/* What the forms share: failing without a return code, and making a buffer's layout explicit. */
#ifndef LAD_VIEW_BUF_H
#define LAD_VIEW_BUF_H

#include "type/node.h"

#include <lading/buffer.h>

enum { LAD_BUF_LIST = LAD_BUF_JOIN_ | LAD_BUF_BUCKETS_ };

#define LAD_NO_DEVICE_OBJECTS "an object cannot be on a device, where its pointers cannot be followed"

/// A buffer that carries an error. It leaves the thread's last error alone.
lad_buf lad_bad_buf(lad_err code, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

/// The error for a vector or a value that is marked lad_device.
lad_buf lad_not_for_device(const lad_buf *b);

/// What the macro lad_span makes of a pointer to elements.
lad_buf lad_span_of(const void *p, size_t count, const lad_type *type, size_t beyond);

/// Whether the compiler knew the memory of a dense buffer to be too small for `count` elements.
static inline bool lad_exceeds_allocation(const lad_buf *b, size_t count) { return b->beyond && count >= b->beyond; }

static inline bool lad_buf_is_bad(const lad_buf *b) { return b->flags & LAD_BUF_ERROR_; }

/// The code that a bad buffer carries. It is never LAD_OK, even for a lad_buf that was filled in by hand.
static inline lad_err lad_buf_error(const lad_buf *b) { return b->error.code ? b->error.code : LAD_ERR_BUFFER; }

bool lad_buf_add_strides(lad_buf *b, const char *form);

/// Checks what the macros wrote, reads a vector's present address and length, and fills in the strides.
/// `form` names the caller, which needs axes. If b is or becomes bad, returns false.
static inline bool lad_buf_settle(lad_buf *b, const char *form) {
    return b->flags & (LAD_BUF_ERROR_ | LAD_BUF_STRIDED_) ? !lad_buf_is_bad(b) : lad_buf_add_strides(b, form);
}

#endif
