/* Compile-time questions about an expression's type and spelling. None evaluates its argument. */
#ifndef LADING_DETAIL_QUERY_H
#define LADING_DETAIL_QUERY_H

#include "config.h"

#define LAD_IF_ __builtin_choose_expr
#define LAD_SAME_(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))
#define LAD_AN_(T) (*(T *)4096) /* an lvalue of type T that is never read */
#define LAD_IS_ARRAY_(x) (!LAD_SAME_(x, ((void)0, (x))))
#define LAD_DECAYS_(x) (__builtin_classify_type(x) == 5) /* a pointer or an array */
#define LAD_AS_POINTER_(x) LAD_IF_(LAD_DECAYS_(x), (x), "")
#define LAD_IS_VOID_POINTER_(x) _Generic((x), void * : 1, const void * : 1, default : 0)

/* False if x points to a VLA. Only a constant zero is a null pointer constant, and that decides the type of ?:. */
#define LAD_IS_FIXED_(x) _Generic(1 ? (int *)0 : (void *)(0 * sizeof(__typeof__(x))), int * : 1, default : 0)

#define LAD_STARTS_(text, start) (__builtin_strncmp(text, start, sizeof(start) - 1) == 0)
#define LAD_ENDS_(text, end) \
    (__builtin_strcmp(&(text)[sizeof(text) < sizeof(end) ? 0 : sizeof(text) - sizeof(end)], end) == 0)

/* Converts any integer without a warning, and refuses floats and pointers. One that does not fit becomes PTRDIFF_MIN,
 * which no call accepts. */
#define LAD_INT_(n) LAD_IF_(sizeof((n) + 0) > sizeof(ptrdiff_t), lad_narrow_((lad_widest_)(n)), (ptrdiff_t)((n) | 0))
#ifdef __SIZEOF_INT128__
typedef __int128_t lad_widest_;
#else
typedef long long lad_widest_;
#endif
LAD_INLINE_ ptrdiff_t lad_narrow_(lad_widest_ lad_n) {
    return lad_n < PTRDIFF_MIN || lad_n > PTRDIFF_MAX ? PTRDIFF_MIN : (ptrdiff_t)lad_n;
}

/* Declares t0, a pointer to T; t1 to t8, each a pointer to one array level less; and the element type tE.
 * For double[4][5]: t0 points to double[4][5], t1 to double[5], and t2 to t8 to double.
 * They are variables because Clang 14 needs exponential memory for such a chain of typedefs. */
// clang-format off
#define LAD_PEEL_(t, T)                                                                             \
    __typeof__(T) *t##0 = (void *)4096;                                                             \
    LAD_PEEL1_(t##0, t##1) LAD_PEEL1_(t##1, t##2) LAD_PEEL1_(t##2, t##3) LAD_PEEL1_(t##3, t##4)     \
    LAD_PEEL1_(t##4, t##5) LAD_PEEL1_(t##5, t##6) LAD_PEEL1_(t##6, t##7) LAD_PEEL1_(t##7, t##8)     \
    typedef __typeof__(*t##8) t##E __attribute__((unused));
#define LAD_PEEL1_(from, to) __typeof__(LAD_IF_(LAD_IS_ARRAY_(*from), *from, from)[0]) *to = (void *)4096;

/* After LAD_PEEL_: the number of array levels, and the length of each (1 past the last). */
#define LAD_LEVELS_(F, t)                                                                           \
    F(t##0, t##1) F(t##1, t##2) F(t##2, t##3) F(t##3, t##4) F(t##4, t##5) F(t##5, t##6) F(t##6, t##7) F(t##7, t##8)
#define LAD_RANK_(t) (0 LAD_LEVELS_(LAD_LEVEL_RANK_, t))
#define LAD_LEVEL_RANK_(outer, inner) + !LAD_SAME_(outer, inner)
#define LAD_LENGTHS_(t) LAD_LEVELS_(LAD_LEVEL_LENGTH_, t)
#define LAD_LEVEL_LENGTH_(outer, inner) sizeof *outer / (sizeof *inner + !sizeof *inner),
// clang-format on

#endif
