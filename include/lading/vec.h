/* Growable vectors on malloc memory. See docs/buffers.md. */
#ifndef LADING_VEC_H
#define LADING_VEC_H

#include "type.h"

LAD_BEGIN_

/// What a call does to the length of a vector that it fills. In new elements, whatever does not arrive is zero.
/// A lad_vec(char) gets a NUL after its elements, which can move its data even under LAD_NO_RESIZE.
typedef enum {
    LAD_FIT,       ///< len becomes what arrived
    LAD_GROW_ONLY, ///< the same, but len never shrinks
    LAD_NO_RESIZE, ///< len stays, and what arrives must fit in it
    LAD_APPEND,    ///< what arrives goes after the present elements
} lad_resize_policy;

/* `vec` points to a { T *data; size_t len, cap; }, and `size` is sizeof(T). A failure leaves it as it was. */

/// Makes cap at least n.
lad_err lad_reserve(void *vec, ptrdiff_t n, size_t size);
/// Makes len n. New elements are zero.
lad_err lad_resize(void *vec, ptrdiff_t n, size_t size);
/// Frees the elements and zeroes the vector, which can be used again.
void lad_vec_free(void *vec);

/* For the macros: the same for a T whose alignment may be stricter than malloc's, which the first two assume. */
lad_err lad_reserve_aligned_(void *vec, ptrdiff_t n, size_t size, size_t align);
lad_err lad_resize_aligned_(void *vec, ptrdiff_t n, size_t size, size_t align);

LAD_END_

#ifdef __cplusplus
extern "C++" {
template <class T> struct lad_vec_of {
    T *data;
    size_t len, cap;
};
}
#define lad_vec(...) lad_vec_of<__VA_ARGS__>
#else
/// { T *data; size_t len, cap; }, valid when zeroed. Every spelling of T gives the same type.
#define lad_vec(T) LAD_VEC_TYPE_(LAD_VEC_OF_(T))
#endif

#if LAD_MACROS_
#define lad_reserve(v, n) LAD_GROW_(lad_reserve_aligned_, v, n, __typeof__(*(v)->data))
#define lad_resize(v, n) LAD_GROW_(lad_resize_aligned_, v, n, __typeof__(*(v)->data))
#define LAD_GROW_(f, v, n, T) LAD_LOCATED_(f, v, LAD_INT_(n), sizeof(T), _Alignof(T))
#define lad_vec_free(v) ((void)sizeof((v)->cap), (lad_vec_free)(v))

/* Clang warns of an unused value unless a call gives it. */
LAD_INLINE_ lad_err lad_ignorable_(lad_err lad_code_) { return lad_code_; }

/// Appends an element, and returns a lad_err. It is copied before the vector grows, so it may be one of v's own.
#define lad_push(v, ...) LAD_FRESH_(LAD_PUSH_, v, __VA_ARGS__)
#define LAD_PUSH_(t, v, ...)                                                                                           \
    __extension__({                                                                                                    \
        __auto_type t##vec = (v);                                                                                      \
        typedef __typeof__(*t##vec->data) t##T;                                                                        \
        t##T t##item = __VA_ARGS__;                                                                                    \
        const size_t t##n = t##vec->len;                                                                               \
        const lad_err t##err =                                                                                         \
            t##n < t##vec->cap                                                                                         \
                ? LAD_OK                                                                                               \
                : LAD_LOCATED_(lad_reserve_aligned_, t##vec, (ptrdiff_t)(2 * t##n + 4), sizeof(t##T), _Alignof(t##T)); \
        if (!t##err) __builtin_memcpy(&t##vec->data[t##vec->len++], &t##item, sizeof t##item);                         \
        lad_ignorable_(t##err);                                                                                        \
    })
#endif

#endif
