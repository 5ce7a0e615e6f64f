/* Portable packing, against the literal bytes of external32. */
#include "expect.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    unsigned char bytes[64];
    size_t size;
} literal;

/// Pairs of hexadecimal digits, filled up with zeros to `least` bytes.
static literal hex(const char *digits, size_t least) {
    literal l = {{0}, 0};
    for (; *digits; digits += 2 + strspn(digits + 2, " "))
        l.bytes[l.size++] = (unsigned char)strtoul((const char[]){digits[0], digits[1], 0}, NULL, 16);
    if (l.size < least) l.size = least;
    return l;
}

static lad_err unpack(literal l, lad_buf b) { return lad_unpack(lad_span(l.bytes, l.size), b, .portable = true); }

static bool packs_portably(lad_buf b, literal l) { return packs_to(b, true, l.bytes, l.size); }

/// The value, as one element of `type`, packs into these bytes, and they unpack into it.
#define CHECK_EXTERNAL_AS(type, T, value, digits)                        \
    do {                                                                 \
        const T given = value;                                           \
        T back = (T)(given == 0);                                        \
        const literal l = hex(digits, type_details(type).portable_size); \
        CHECK(packs_portably(lad_typed(&given, 1, type), l));            \
        CHECK_OK(unpack(l, lad_typed(&back, 1, type)));                  \
        CHECK(back == given);                                            \
    } while (0)
#define CHECK_EXTERNAL(T, value, digits) CHECK_EXTERNAL_AS(lad_type_of(T), T, value, digits)

TEST(integers) {
    CHECK_EXTERNAL(char, 'A', "41");
    CHECK_EXTERNAL(signed char, -2, "fe");
    CHECK_EXTERNAL(unsigned char, 200, "c8");
    CHECK_EXTERNAL(bool, true, "01");
    CHECK_EXTERNAL(short, -259, "fefd");
    CHECK_EXTERNAL(unsigned short, 0x8102, "8102");
    CHECK_EXTERNAL(int, -0x01020304, "fefdfcfc");
    CHECK_EXTERNAL(unsigned, 0x81020304, "81020304");
    CHECK_EXTERNAL(int64_t, INT64_MIN + 1, "80000000 00000001");
    CHECK_EXTERNAL(uint64_t, 0x8102030405060708, "81020304 05060708");
    CHECK_EXTERNAL(long long, -2, "ffffffff fffffffe");
    CHECK_EXTERNAL(unsigned long long, 0x0102030405060708, "01020304 05060708");
#ifdef __SIZEOF_INT128__
    CHECK_EXTERNAL(__int128_t, -2, "ffffffff ffffffff ffffffff fffffffe");
    CHECK_EXTERNAL(__uint128_t, (__uint128_t)0x01020304 << 96 | 0x0506, "01020304 00000000 00000000 00000506");
#endif
    CHECK(packs_portably(lad_bytes("\1\2\3", 3), hex("010203", 0)));

    bool truth = false;
    CHECK_OK(unpack(hex("80", 0), lad_buf_of(&truth)));
    CHECK_VALUES(bool, &truth, true);
}

TEST(reals) {
    CHECK_EXTERNAL(float, 0.1F, "3dcccccd");
    CHECK_EXTERNAL(float, FLT_TRUE_MIN, "00000001");
    CHECK_EXTERNAL(double, -0.1, "bfb99999 9999999a");
    CHECK_EXTERNAL(double, INFINITY, "7ff00000 00000000");
    CHECK_EXTERNAL(float complex, 1 - 2 * I, "3f800000 c0000000");
    CHECK_EXTERNAL(double complex, 1 - 2 * I, "3ff00000 00000000 c0000000 00000000");
    CHECK_EXTERNAL(long double complex, 1 - 2 * I, "3fff0000 00000000 00000000 00000000 c0000000");
}

static long double read_quad(const char *digits) {
    long double x = 42;
    CHECK_OK(unpack(hex(digits, 16), lad_buf_of(&x)));
    return x;
}

TEST(long_doubles) {
    CHECK_EXTERNAL(long double, 0, "0000");
    CHECK_EXTERNAL(long double, -0.0L, "8000");
    CHECK_EXTERNAL(long double, -2.5L, "c0004000");
    CHECK_EXTERNAL(long double, -INFINITY, "ffff");
    CHECK_EXTERNAL(long double, DBL_TRUE_MIN, "3bcd");
    CHECK(signbit(read_quad("8000")));
    CHECK(isnan(read_quad("7fff8000")));
    CHECK(isnan(read_quad("7fff0000 00000000 00000000 00000001")));
    CHECK(packs_portably(lad_value((long double)NAN), hex("7fff8000", 16)));
#if LDBL_MANT_DIG >= 64 && LDBL_MAX_EXP == 16384
    CHECK_EXTERNAL(long double, 1 + 0x1p-63L, "3fff0000 00000000 00020000");
    CHECK_EXTERNAL(long double, 0x1.fffffffffffffffep16383L, "7ffeffff ffffffff fffe0000");
    CHECK_EXTERNAL(long double, 0x1p-16382L, "0001");
    CHECK_EXTERNAL(long double, -0x1.8p-16383L, "8000c000");
    CHECK_EXTERNAL(long double, 0x1p-16445L, "00000000 00000000 00020000");
#endif
}

/// The x87 format has 49 bits less: reading rounds to the nearest value, and to the even one from halfway.
TEST(rounding_to_x87) {
#if LDBL_MANT_DIG == 64
    CHECK(read_quad("3fff0000 00000000 00010000 00000000") == 1);
    CHECK(read_quad("3fff0000 00000000 00010000 00000001") == 1 + 0x1p-63L);
    CHECK(read_quad("3fff0000 00000000 00030000 00000000") == 1 + 0x1p-62L);
    CHECK(read_quad("3fffffff ffffffff ffffffff ffffffff") == 2);
    CHECK(read_quad("0000ffff ffffffff ffffffff ffffffff") == LDBL_MIN);
    CHECK(read_quad("00000000 00000000 00010000 00000001") == LDBL_TRUE_MIN);
    long double x = 42;
    CHECK_FAILS(unpack(hex("7ffeffff ffffffff ffffffff ffffffff", 0), lad_buf_of(&x)), LAD_ERR_RANGE,
                "does not fit in this machine's long double");
    CHECK(x == 42);
#endif
}

TEST(narrow_types) {
    CHECK_EXTERNAL_AS(&lad_builtin_mpi_long, long, INT32_MIN, "80000000");
    CHECK_EXTERNAL_AS(&lad_builtin_mpi_long, long, INT32_MAX, "7fffffff");
    CHECK_EXTERNAL_AS(&lad_builtin_mpi_ulong, unsigned long, UINT32_MAX, "ffffffff");
    CHECK_EXTERNAL_AS(&lad_builtin_mpi_wchar, wchar_t, 0xFFFD, "fffd");
}

static void check_last_does_not_fit(lad_buf pair) {
    char bytes[9] = "12345678";
    CHECK_FAILS(lad_pack(pair, bytes, .portable = true), LAD_ERR_RANGE, "basic element 1 does not fit in external32");
    CHECK(strcmp(bytes, "12345678") == 0);
}

TEST(values_that_do_not_fit) {
    const long high[] = {0, INT32_MAX + 1L}, low[] = {0, INT32_MIN - 1L};
    const unsigned long wide[] = {0, UINT32_MAX + 1UL};
    const wchar_t astral[] = {0, 0x10000};
    check_last_does_not_fit(lad_typed(high, 2, &lad_builtin_mpi_long));
    check_last_does_not_fit(lad_typed(low, 2, &lad_builtin_mpi_long));
    check_last_does_not_fit(lad_typed(wide, 2, &lad_builtin_mpi_ulong));
    check_last_does_not_fit(lad_typed(astral, 2, &lad_builtin_mpi_wchar));
}

TEST(structs_and_views) {
    const cell cells[] = {{1, 2, 3}, {4, 5, -6}};
    const long narrow = 7;
    const lad_buf mixed[] = {lad_fields(cells, tag), lad_buf_of("x"), lad_typed(&narrow, 1, &lad_builtin_mpi_long)};
    const literal reversed = hex("0004 00000005 fffffffa 0001 00000002 00000003", 0);
    CHECK(packs_portably(lad_slice(cells, lad_step(1, -1, -1)), reversed));
    CHECK(packs_portably(lad_join(mixed, 3), hex("0001 0004 78 00000007", 0)));
    CHECK(packs_portably(LAD_NONE, hex("", 0)));

    lad_vec(cell) back = {0};
    CHECK_OK(unpack(reversed, lad_buf_of(&back)));
    CHECK_HOLDS(int, lad_fields(&back, x, y), 5, -6, 2, 3);
    CHECK_FAILS(unpack(hex("", 11), lad_buf_of(&back)), LAD_ERR_SIZE, "no whole number of cell at 10 bytes each");
    lad_vec_free(&back);
}
