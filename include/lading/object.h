/* Objects: structures with pointers, serialized as binary or JSON. See docs/objects.md. */
#ifndef LADING_OBJECT_H
#define LADING_OBJECT_H

#include "buffer.h"

LAD_BEGIN_

enum { LAD_MAX_JSON_DEPTH = 256 }; ///< arrays and objects inside each other

typedef enum { LAD_BINARY, LAD_JSON } lad_object_format;

typedef struct lad_object_opts {
    LAD_OPTIONS_HEAD_
    lad_object_format format; ///< for writing; reading tells the two apart by itself
    bool pretty;              ///< write JSON indented
    bool allow_missing;       ///< when reading JSON, a field without a key is no error
    bool allow_unknown;       ///< nor is a key without a field
    size_t room;              ///< the most bytes that a receive with .async takes; 256 MiB if it is 0
} lad_object_opts;

/// `b` is one value, a whole array, a span or a vector. In a collective, each element of a list is an object of its
/// own, and data that cannot be decoded fails only on the ranks that decode it. A send with .async encodes at once.
///
/// A LAD_REF to a number inside a struct or an array gets a copy of its own. Two vectors or counted pointers must not
/// share an array whose elements have pointers or are referred to. An object has at most 2048 types.
lad_buf lad_object(lad_buf b, const lad_object_opts *opts);

typedef struct lad_encode_opts {
    LAD_OPTIONS_HEAD_
    lad_resize_policy resize;
    size_t *used; ///< receives the number of bytes written
} lad_encode_opts;

typedef struct lad_decode_opts {
    LAD_OPTIONS_HEAD_
} lad_decode_opts;

/// `bytes` is a buffer of lad_byte or of any character type.
lad_err lad_encode(const lad_buf *object, const lad_buf *bytes, const lad_encode_opts *opts);

/// Reads all of `bytes`. The object's old pointers are overwritten, not freed; a failure leaves it as it was.
/// Its skipped fields keep their values, and are zero in new blocks. A reference to the root points to the object,
/// which must then not move.
///
/// Besides what is no JSON, it refuses \u0000, half a surrogate pair, and a real that would round to infinity or zero.
lad_err lad_decode(const lad_buf *bytes, const lad_buf *object, const lad_decode_opts *opts);

/// Frees everything that `b` points to, directly or not, and sets its pointers to NULL. All of it must be from malloc,
/// and share nothing that decoding would copy. Numbers are left alone, lengths too.
lad_err lad_drop(const lad_buf *b);

LAD_END_

#ifdef __cplusplus
#define LAD_VECTOR(T) static_assert(true, "")
#define LAD_POINTER(T) static_assert(true, "")
#else
/// In a LAD_STRUCT: a C string; a pointer to `length` elements, where that is a field or an expression of
/// fields; and a pointer to one thing, which other pointers may share. Each may be NULL.
#define LAD_TEXT(f) (LAD_FIELD_TEXT, f, )
#define LAD_COUNTED(f, length) (LAD_FIELD_COUNTED, f, length)
#define LAD_REF(f) (LAD_FIELD_REF, f, )

/// At file scope: makes lad_vec(T) exist where T is a typedef of a vector; or of a pointer, which is then as in
/// LAD_REF.
#define LAD_VECTOR(T) LAD_WRAPPER_(T, LAD_FIELD_PLAIN)
#define LAD_POINTER(T) LAD_WRAPPER_(T, LAD_FIELD_REF)
#endif

#if LAD_MACROS_
#define lad_object(...) \
    LAD_FORM_((lad_object)(*LAD_OBJECT_(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(lad_object_opts, "", __VA_ARGS__)))
#define lad_encode(object, ...)                                     \
    (lad_encode)(LAD_IN_(object), LAD_OUT_(LAD_LAST_(__VA_ARGS__)), \
                 LAD_OPTIONS_(lad_encode_opts, #object "," #__VA_ARGS__, __VA_ARGS__))
#define lad_decode(bytes, ...)                                     \
    (lad_decode)(LAD_IN_(bytes), LAD_OUT_(LAD_LAST_(__VA_ARGS__)), \
                 LAD_OPTIONS_(lad_decode_opts, #bytes "," #__VA_ARGS__, __VA_ARGS__))
#define lad_drop(x) LAD_LOCATED_(lad_drop, LAD_OBJECT_(x))
#endif

#endif
