/* Buffers: what a call reads or fills. See docs/buffers.md. */
#ifndef LADING_BUFFER_H
#define LADING_BUFFER_H

#include "vec.h"

LAD_BEGIN_

enum { LAD_MAX_VALUE = 128 }; ///< bytes in a lad_value

enum {
    LAD_BUF_CONST_ = 1 << 0,
    LAD_BUF_VEC_ = 1 << 1,     ///< data is the vector itself, read when the call is made
    LAD_BUF_LITERAL_ = 1 << 2, ///< the last element is a NUL that does not count
    LAD_BUF_VALUE_ = 1 << 3,   ///< the data is in `value`
    LAD_BUF_STRIDED_ = 1 << 4, ///< `strides` is filled in; otherwise the shape is dense and row-major
    LAD_BUF_FIELDS_ = 1 << 5,
    LAD_BUF_PICK_ = 1 << 6,
    LAD_BUF_COUNTS_ = 1 << 7,
    LAD_BUF_DISPLS_ = 1 << 8,
    LAD_BUF_JOIN_ = 1 << 9,     ///< data is shape[0] lad_bufs
    LAD_BUF_BUCKETS_ = 1 << 10, ///< data is shape[0] vectors
    LAD_BUF_RAW_ = 1 << 11,     ///< data may be NULL, for MPI_BOTTOM
    LAD_BUF_IN_PLACE_ = 1 << 12,
    LAD_BUF_ERROR_ = 1 << 13, ///< `error` says what is wrong
    LAD_BUF_OBJECT_ = 1 << 14,
    LAD_BUF_DEVICE_ = 1 << 15,
    LAD_BUF_ON_ = 1 << 16,      ///< it is the owned cells under `distribution`; if that is NULL, a view of them
    LAD_BUF_POINTER_ = 1 << 17, ///< the shape is that of what a bare pointer points to, and lacks its first axes
    LAD_BUF_ZIP_ = 1 << 18,     ///< beside LAD_BUF_JOIN_
};

enum {
    LAD_HINT_MISREAD_ = 31,    ///< a basic type of the memory, if another type was laid over it
    LAD_HINT_WHOLE_ = 32,      ///< the view was made from all of an array
    LAD_HINT_SOUND_ = 64,      ///< if it is dense, `data` and `count` need no check: see LAD_IS_SOUND_
    LAD_HINT_NO_GHOSTS_ = 128, ///< the array under lad_on has only the owned cells
};

/* Some elements, no more than the memory holds, and so few that their size cannot overflow unless they are large. */
#define LAD_IS_SOUND_(count, beyond) ((count)-1 < (size_t)PTRDIFF_MAX / LAD_SOUND_ITEM_ && (count) <= (beyond)-1)
enum { LAD_SOUND_ITEM_ = 256 };

/// A list of integers of any type inside a lad_buf, which cannot hold another lad_buf.
typedef struct lad_ints {
    const void *data;
    size_t count; ///< for a vector, the integer's offset in each element
    int32_t stride;
    uint8_t basic;
    bool vec; ///< data is a vector, read when the call is made
    bool on_device;
    uint8_t spare_;
} lad_ints;

/// A plain value that borrows the memory it names. Make one with the forms below; the members are private.
/// It has 256 bytes, the most that GCC copies without the slow-starting `rep movs`.
typedef struct lad_buf {
    void *data;
    const lad_type *type;
    union {
        size_t count; ///< elements, if it is dense and the host's; only the macros' short paths read it
        void *stream; ///< if it is on a device
    };
    union {
        size_t beyond;      ///< if it is dense: the least count known not to fit in the memory at data, or 0
        const void *origin; ///< if it is strided: where the view was made from, for lad_rebind
    };
    uint32_t flags;
    uint8_t ndim, pick_axis;
    uint8_t object; ///< how it is serialized
    uint8_t hints;
    __extension__ union {
        struct {
            size_t shape[LAD_MAX_AXES];
            ptrdiff_t strides[LAD_MAX_AXES];
        };
        unsigned char value[LAD_MAX_VALUE];
        struct {
            lad_err code;
            char text[LAD_MAX_VALUE - sizeof(lad_err)];
        } error;
    };
    const char *fields;
    lad_ints pick, counts, displs;
    const void *distribution;
} lad_buf;

typedef enum { LAD_AXIS_ALL, LAD_AXIS_INDEX, LAD_AXIS_RANGE } lad_axis_kind;

/// What lad_slice keeps of one axis. An index is in `begin`.
typedef struct lad_axis {
    lad_axis_kind kind;
    ptrdiff_t begin, end, step;
} lad_axis;

/* The forms as functions. None fails: a bad view carries its error to the call that uses it.
 *
 * A buffer has at most LAD_MAX_AXES axes, one field list, one pick and one partition. Joins, zips and buckets cannot be
 * sliced, permuted or typed, and of them only a zip can be picked. A list of integers has one axis, and is no pick.
 * Where the compiler knows the size of the memory, a span that is too long is refused. So is const data as output.
 *
 * A stored buffer reads a vector anew at each call, except under lad_slice, lad_transpose, lad_permute, lad_typed and
 * lad_on, which take it as it is when they are made. */

lad_buf lad_raw(const void *p, ptrdiff_t count, const lad_type *type);
/// For the macro lad_raw: `memory` is the type that p points to, or NULL if that is not known.
lad_buf lad_raw_over_(const void *p, ptrdiff_t count, const lad_type *type, const lad_type *memory);
lad_buf lad_bytes(const void *p, ptrdiff_t n);
lad_buf lad_str(const char *s);
lad_buf lad_value(const void *value, const lad_type *type);
/// `vec` points to a lad_vec whose elements are of `type`.
lad_buf lad_vec_buf(void *vec, const lad_type *type);
lad_buf lad_none(void);
lad_buf lad_in_place(void);
/// `first` is a span of one element or row; the new axes go before its own.
lad_buf lad_array(lad_buf first, size_t ndim, const ptrdiff_t *shape);
/// `first`, `shape` and `strides` are spans of one element, from which their addresses and types are taken.
lad_buf lad_strided(lad_buf first, ptrdiff_t ndim, lad_buf shape, lad_buf strides);
/// An index removes its axis. Ranges may be empty, are never clipped, and do not count from the end.
/// lad_step(n - 1, -1, -1) reverses an axis.
lad_buf lad_slice(lad_buf b, size_t naxes, const lad_axis *axes);
lad_buf lad_transpose(lad_buf b);
lad_buf lad_permute(lad_buf b, size_t naxes, const ptrdiff_t *axes);
/// `names` is like "pos, id, box.low[2]", and is borrowed.
lad_buf lad_fields(lad_buf b, const char *names);
/// Keep the indices outside the memory that a message fills.
lad_buf lad_pick(lad_buf b, lad_buf indices);
/// Under lad_parts, a join counts in its members' one basic type, or else in the one sequence of basic types that they
/// repeat, or else as a single element. If all have the same element type, it also counts in those elements.
lad_buf lad_join(const lad_buf *bufs, ptrdiff_t n);
/// Its element is one row of all members, which are views of the host's memory.
lad_buf lad_zip(const lad_buf *bufs, ptrdiff_t n);
lad_buf lad_typed(lad_buf b, ptrdiff_t count, const lad_type *type);
lad_buf lad_parts(lad_buf b, lad_buf counts);
/// Blocks may come in any order, and in an input may overlap. A vector grows to the end of the furthest.
lad_buf lad_parts_at(lad_buf b, lad_buf counts, lad_buf displs);
lad_buf lad_buckets(const void *vecs, ptrdiff_t n, const lad_type *type);

/* For the macros: the same in place, which spares copying the lad_buf. They return their first argument. */
lad_buf *lad_array_(lad_buf *first, size_t ndim, const ptrdiff_t *shape);
lad_buf *lad_slice_(lad_buf *b, size_t naxes, const lad_axis *axes);
lad_buf *lad_transpose_(lad_buf *b);
lad_buf *lad_fields_(lad_buf *b, const char *names);
lad_buf *lad_pick_(lad_buf *b, lad_buf *indices);

typedef struct lad_buf_details {
    void *data;           ///< the first element before any pick; NULL for a join, buckets or a value
    const lad_type *type; ///< of the elements, after lad_fields; NULL for a zip, or a join of different types
    size_t count, bytes;  ///< elements, and their packed size
    size_t ndim;
    size_t shape[LAD_MAX_AXES];
    ptrdiff_t strides[LAD_MAX_AXES]; ///< in bytes
    lad_signature signature;         ///< of the whole buffer
    bool contiguous, writable, resizable;
    bool on_device; ///< some of it is
    uintptr_t spare_[6];
} lad_buf_details;

/// Checks a buffer as a call would check an input, and describes it.
lad_err lad_buf_info(const lad_buf *b, lad_buf_details *out);

LAD_END_

#if LAD_MACROS_
#include "detail/views.h"

#include "detail/forms.h"

#define lad_buf_of(x) LAD_FORM_AT_(LAD_IN_(x))
#define lad_str(s) LAD_FORM_((lad_str)(s))
#define lad_value(...) LAD_FORM_(LAD_FRESH_(LAD_VALUE_, __VA_ARGS__))
#define lad_span(p, n) LAD_FORM_(LAD_FRESH_(LAD_ROWS_, p, n, #p))
#define lad_array(p, ...) LAD_FORM_AT_(lad_fold_array_(LAD_IN_(lad_span(p, 1)), LAD_INT_LIST_(__VA_ARGS__)))
#define lad_strided(p, ndim, shape, byte_strides) \
    LAD_FORM_((lad_strided)(lad_span(p, 1), LAD_INT_(ndim), lad_span(shape, 1), lad_span(byte_strides, 1)))
#define lad_slice(b, ...) \
    LAD_FORM_AT_(         \
        lad_fold_slice_(LAD_IN_(b), LAD_COUNT_(__VA_ARGS__), (const lad_axis[]){LAD_MAP_(LAD_AXIS_, ~, __VA_ARGS__)}))
#define lad_transpose(b) LAD_FORM_AT_(lad_fold_transpose_(LAD_IN_(b)))
#define lad_permute(b, ...) LAD_FORM_((lad_permute)(LAD_INNER_(b), LAD_INT_LIST_(__VA_ARGS__)))
#define lad_fields(b, ...) LAD_FORM_AT_(lad_fold_fields_(LAD_IN_(b), LAD_STR_(__VA_ARGS__)))
#define lad_pick(b, indices) LAD_FORM_AT_(lad_fold_pick_(LAD_IN_(b), LAD_IN_(indices)))
#define lad_join(bufs, n) LAD_FORM_((lad_join)(bufs, LAD_INT_(n)))
#define lad_zip(bufs, n) LAD_FORM_((lad_zip)(bufs, LAD_INT_(n)))
#define lad_typed(b, count, type) LAD_FORM_((lad_typed)(LAD_INNER_(b), LAD_INT_(count), type))
#define lad_raw(p, count, type) LAD_FORM_(lad_raw_over_(p, LAD_INT_(count), type, LAD_POINTEE_(p)))
#define lad_bytes(p, n) LAD_FORM_((lad_bytes)(p, LAD_INT_(n)))
#define lad_parts(b, counts) LAD_FORM_((lad_parts)(LAD_INNER_(b), LAD_INNER_(counts)))
#define lad_parts_at(b, counts, displs) LAD_FORM_((lad_parts_at)(LAD_INNER_(b), LAD_INNER_(counts), LAD_INNER_(displs)))
#define lad_buckets(vecs, n) LAD_FORM_(LAD_FRESH_(LAD_BUCKETS_, vecs, n))
#define LAD_NONE LAD_FORM_(lad_none())
#define LAD_IN_PLACE LAD_FORM_(lad_in_place())

#define LAD_ALL ((lad_axis){LAD_AXIS_ALL, 0, 0, 0})
#define lad_step(begin, end, step) ((lad_axis){LAD_AXIS_RANGE, LAD_INT_(begin), LAD_INT_(end), LAD_INT_(step)})
#define lad_range(begin, end) lad_step(begin, end, 1)

#define lad_buf_info(b, out) LAD_LOCATED_(lad_buf_info, LAD_IN_(b), out)
#endif

#endif
