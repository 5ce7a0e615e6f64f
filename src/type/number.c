#include "type/number.h"

#include "type/float16.h"

#include <float.h>
#include <math.h>
#include <string.h>

/// x87's long double is followed by padding.
enum { LONG_DOUBLE_BYTES = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double) };

typedef union {
    char bytes[sizeof(long double)];
    int8_t i1;
    int16_t i2;
    int32_t i4;
    int64_t i8;
    uint8_t u1;
    uint16_t u2;
    uint32_t u4;
    uint64_t u8;
    float f;
    double d;
    long double l;
} scalar;

/// That of its real part, if it is complex.
static size_t scalar_size(lad_basic basic) {
    return lad_basics[basic].size >> (lad_basics[basic].family == LAD_COMPLEX);
}

static long double read_scalar(const char *at, lad_family family, size_t size, bool swapped) {
    scalar s = {{0}};
    if (!swapped && size == 8)
        memcpy(s.bytes, at, 8);
    else if (!swapped && size == 4)
        memcpy(s.bytes, at, 4);
    else
        for (size_t i = 0; i < size; i++) s.bytes[i] = at[swapped ? size - 1 - i : i];
    switch (family) {
    case LAD_SIGNED: return (long double)(size == 1 ? s.i1 : size == 2 ? s.i2 : size == 4 ? s.i4 : s.i8);
    case LAD_UNSIGNED: return (long double)(size == 1 ? s.u1 : size == 2 ? s.u2 : size == 4 ? s.u4 : s.u8);
    case LAD_LOGICAL: return s.u1 != 0;
    default: return size == 2 ? lad_from_float16(s.u2) : size == 4 ? s.f : size == 8 ? s.d : s.l;
    }
}

lad_number lad_read_number(const char *at, lad_basic basic, bool swapped) {
    const lad_family family = lad_basics[basic].family;
    const size_t size = scalar_size(basic);
    return (lad_number){read_scalar(at, family, size, swapped),
                        family == LAD_COMPLEX ? read_scalar(at + size, family, size, swapped) : 0};
}

static lad_fit write_real(char *at, size_t size, long double x) {
    scalar s = {.l = x};
    const long double kept = size == 2   ? lad_from_float16(s.u2 = lad_to_float16(x))
                             : size == 4 ? (s.f = (float)x)
                             : size == 8 ? (s.d = (double)x)
                                         : x;
    memset(s.bytes + LONG_DOUBLE_BYTES, 0, sizeof s - LONG_DOUBLE_BYTES);
    memcpy(at, s.bytes, size);
    return kept == x || isnan(x) ? LAD_EXACT : isinf(kept) ? LAD_UNFIT : LAD_ROUNDED;
}

/// The bits of its magnitude; for a real type, of its significand.
static int digits_of(lad_basic basic) {
    const size_t size = scalar_size(basic);
    switch (lad_basics[basic].family) {
    case LAD_LOGICAL: return 1;
    case LAD_SIGNED: return 8 * (int)size - 1;
    case LAD_UNSIGNED: return 8 * (int)size;
    default: return size == 2 ? 11 : size == 4 ? FLT_MANT_DIG : size == 8 ? DBL_MANT_DIG : LDBL_MANT_DIG;
    }
}

static lad_fit write_integer(char *at, lad_basic basic, long double x) {
    const long double whole = rintl(x), limit = 2.0L * (long double)(UINT64_C(1) << (digits_of(basic) - 1));
    if (!(whole < limit && whole >= (lad_basics[basic].family == LAD_SIGNED ? -limit : 0))) return LAD_UNFIT;
    const uint64_t bits = whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
    const size_t size = lad_basics[basic].size;
    memcpy(at, (const char *)&bits + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof bits - size : 0), size);
    return whole == x ? LAD_EXACT : LAD_ROUNDED;
}

lad_fit lad_write_number(char *at, lad_basic basic, lad_number x) {
    const lad_family family = lad_basics[basic].family;
    const size_t size = scalar_size(basic);
    if (family != LAD_COMPLEX && x.imaginary != 0) return LAD_UNFIT;
    if (family < LAD_REAL) return write_integer(at, basic, x.real);
    const lad_fit real = write_real(at, size, x.real),
                  imaginary = family == LAD_COMPLEX ? write_real(at + size, size, x.imaginary) : LAD_EXACT;
    return real > imaginary ? real : imaginary;
}

bool lad_always_fits(lad_basic from, lad_basic to) {
    static const int breadth[] = {
        [LAD_LOGICAL] = 0, [LAD_UNSIGNED] = 0, [LAD_SIGNED] = 1, [LAD_REAL] = 2, [LAD_COMPLEX] = 3};
    return breadth[lad_basics[from].family] <= breadth[lad_basics[to].family] && digits_of(from) <= digits_of(to);
}

lad_phrase lad_number_phrase(lad_number x, lad_basic basic) {
    const int digits = digits_of(basic) * 3 / 10 + (lad_basics[basic].family < LAD_REAL ? 2 : 1);
    if (x.imaginary != 0) return lad_phrase_of("%.*Lg%+.*Lgi", digits, x.real, digits, x.imaginary);
    return lad_phrase_of("%.*Lg", digits, x.real);
}
