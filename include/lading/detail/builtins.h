/* The built-in types, listed once: F(name, C type). */
#ifndef LADING_DETAIL_BUILTINS_H
#define LADING_DETAIL_BUILTINS_H

// clang-format off
#define LAD_BUILTINS_(F)                                                                             \
    F(char, char) F(schar, signed char) F(uchar, unsigned char) F(short, short)                      \
    F(ushort, unsigned short) F(int, int) F(uint, unsigned) F(long, long) F(ulong, unsigned long)    \
    F(llong, long long) F(ullong, unsigned long long) F(boolean, bool) F(byte, lad_byte)             \
    F(float, float) F(double, double) F(ldouble, long double) F(cfloat, float _Complex)              \
    F(cdouble, double _Complex) F(cldouble, long double _Complex) LAD_WIDE_BUILTINS_(F)
// clang-format on

#ifdef __SIZEOF_INT128__
#define LAD_WIDE_BUILTINS_(F) F(int128, __int128_t) F(uint128, __uint128_t)
#else
#define LAD_WIDE_BUILTINS_(F)
#endif

/* It is apart from the others, because a program may have described it with LAD_OPAQUE. Without it, nothing has this
 * type. */
#if defined(__FLT16_MANT_DIG__) && !defined(__cplusplus)
__extension__ typedef _Float16 lad_float16_;
#else
typedef struct lad_float16_ lad_float16_;
#endif

#endif
