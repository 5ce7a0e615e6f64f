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

#endif
