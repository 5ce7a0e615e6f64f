/* The golden files of data without pointers, as objects and in portable packing. */
#include "golden.h"

#include <complex.h>
#include <float.h>
#include <limits.h>
#include <math.h>

enum { STALE = 0x5A }; ///< fills a target, so that a value which is not read cannot pass for right

static bool same_bits(const void *a, const void *b, size_t size) { return memcmp(a, b, size) == 0; }
#define SAME(a, b, field) CHECK(same_bits(&(a)->field, &(b)->field, sizeof(a)->field))

/// Their bits cannot be compared, since the x87 format has padding.
static void compare_long_doubles(const long double *a, const long double *b, size_t n) {
    for (size_t i = 0; i < n; i++) CHECK(isnan(a[i]) ? isnan(b[i]) : a[i] == b[i] && !signbit(a[i]) == !signbit(b[i]));
}

/* Every basic type, at the ends of its range and with a value whose bytes all differ */

typedef enum { BELOW = -1, ABOVE = 70000 } level;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): the gaps are under test
    char letters[3];
    signed char schars[3];
    unsigned char uchars[3];
    bool truths[2];
    lad_byte bytes[3];
    short shorts[3];
    unsigned short ushorts[3];
    int ints[3];
    unsigned uints[3];
    level levels[2];
    long longs[3];
    unsigned long ulongs[3];
    long long llongs[3];
    unsigned long long ullongs[3];
    float floats[10];
    double doubles[10];
    long double ldoubles[7];
    float complex cfloats[2];
    double complex cdoubles[2];
    long double complex cldouble;
} scalars;
LAD_STRUCT(scalars, letters, schars, uchars, truths, bytes, shorts, ushorts, ints, uints, levels, longs, ulongs, llongs,
           ullongs, floats, doubles, ldoubles, cfloats, cdoubles, cldouble);

/// The long doubles are exact in a double, and short in decimal, so every machine reads the same.
static const scalars some_scalars = {
    {'a', '\n', '~'},
    {SCHAR_MIN, -2, SCHAR_MAX},
    {0, 0x81, UCHAR_MAX},
    {true, false},
    {{0}, {0x81}, {0xFF}},
    {SHRT_MIN, -0x0102, SHRT_MAX},
    {0, 0x8102, USHRT_MAX},
    {INT_MIN, -0x01020304, INT_MAX},
    {0, 0x81020304, UINT_MAX},
    {BELOW, ABOVE},
    {LONG_MIN, -0x0102030405060708, LONG_MAX},
    {0, 0x8102030405060708, ULONG_MAX},
    {LLONG_MIN, -0x0102030405060708, LLONG_MAX},
    {0, 0x8102030405060708, ULLONG_MAX},
    {0, -0.0F, 0.1F, -FLT_MAX, FLT_MIN, FLT_TRUE_MIN, INFINITY, -INFINITY, NAN, __builtin_nanf("0x123")},
    {0, -0.0, 0.1, -DBL_MAX, DBL_MIN, DBL_TRUE_MIN, (double)INFINITY, -(double)INFINITY, -(double)NAN,
     __builtin_nan("0x123")},
    {0, -0.0L, -1.25L, 0x1p53L - 1, (long double)INFINITY, -(long double)INFINITY, (long double)NAN},
    {__builtin_complex(0.1F, -2.0F), __builtin_complex(-0.0F, INFINITY)},
    {__builtin_complex(0.1, -2.0), __builtin_complex(-0.0, (double)INFINITY)},
    __builtin_complex(1.5L, -0.375L),
};

static void compare_scalars(const scalars *a, const scalars *b) {
    SAME(a, b, letters), SAME(a, b, schars), SAME(a, b, uchars), SAME(a, b, truths), SAME(a, b, bytes);
    SAME(a, b, shorts), SAME(a, b, ushorts), SAME(a, b, ints), SAME(a, b, uints), SAME(a, b, levels);
    SAME(a, b, longs), SAME(a, b, ulongs), SAME(a, b, llongs), SAME(a, b, ullongs);
    SAME(a, b, floats), SAME(a, b, doubles), SAME(a, b, cfloats), SAME(a, b, cdoubles);
    compare_long_doubles(a->ldoubles, b->ldoubles, sizeof a->ldoubles / sizeof *a->ldoubles);
    CHECK(a->cldouble == b->cldouble);
}

/// Opens the file in portable packing and in each format of objects, and evaluates `comparison` after each.
#define IN_ALL_FORMATS(name, written, read, comparison)                                     \
    for (int form = -1; form <= (HAVE_JSON ? LAD_JSON : LAD_BINARY); form++) {              \
        memset(&(read), STALE, sizeof(read));                                               \
        if (open_as(form, name, lad_buf_of(&(written)), lad_buf_of(&(read)))) (comparison); \
    }

/// `form` is a format of objects, or -1 for portable packing.
static bool open_as(int form, const char *name, lad_buf written, lad_buf target) {
    return form < 0 ? golden_unpack(name, written, target)
                    : golden_decode(name, (lad_object_format)form, written, target);
}

TEST(scalars) {
    scalars read;
    IN_ALL_FORMATS("scalars-v1", some_scalars, read, compare_scalars(&some_scalars, &read))
}

#ifdef __SIZEOF_INT128__
typedef struct {
    __int128_t signs[3];
    __uint128_t sizes[3];
} wide;
LAD_STRUCT(wide, signs, sizes);

TEST(integers_of_128_bits) {
    const __uint128_t all = ~(__uint128_t)0, mixed = (__uint128_t)0x0102030405060708 << 64 | 0x090A0B0C0D0E0F10;
    const wide written = {{-(__int128_t)(all / 2) - 1, -(__int128_t)mixed, (__int128_t)(all / 2)}, {0, mixed, all}};
    wide read;
    IN_ALL_FORMATS("int128-v1", written, read, CHECK(same_bits(&written, &read, sizeof read)))
}
#endif

#if LDBL_MANT_DIG >= 64 && LDBL_MAX_EXP == 16384
/// Not in JSON, whose digits are enough only for the long double of the machine that wrote them.
TEST(long_doubles_beyond_double) {
    enum { N = 5 };
    const long double written[N] = {1 + 0x1p-63L, -0x1.fffffffffffffffep16383L, 0x1p-16382L, 0x1.8p-16383L,
                                    0x1p-16445L};
    long double decoded[N] = {0}, unpacked[N] = {0};
    if (golden_decode("extended-v1", LAD_BINARY, lad_buf_of(written), lad_buf_of(decoded)))
        compare_long_doubles(written, decoded, N);
    if (golden_unpack("extended-v1", lad_buf_of(written), lad_buf_of(unpacked)))
        compare_long_doubles(written, unpacked, N);
}
#endif

/* Structs within structs */

typedef union {
    unsigned char whole[4], first;
} stamp;
LAD_OPAQUE(stamp);

typedef struct {
    int8_t kind;
    double weight;
    uint16_t slots[2];
} crate;
LAD_STRUCT(crate, weight, kind, slots); // not in the order of memory

typedef struct {
    char mark;
    crate crates[2];
} pallet;
LAD_STRUCT(pallet, mark, crates);

typedef struct {
    pallet decks[2][1];
    int32_t local;
    int16_t cube[2][1][1][2][1][1][1][3];
    stamp stamp;
    unsigned char raw[3];
    char names[2][5];
} hold;
LAD_STRUCT(hold, decks, LAD_SKIP(local), cube, stamp, LAD_RAW(raw), names);

static const hold some_hold = {
    {{{'A', {{1, 0.5, {2, 3}}, {-4, 1e-9, {5, 600}}}}}, {{'B', {{7, -8e20, {9, 10}}, {-11, 12, {13, 65535}}}}}},
    77,
    {{{{{{{{1, 2, 3}}}}, {{{{4, 5, 6}}}}}}}, {{{{{{{-7, -8, -9}}}}, {{{{1000, 2000, 3000}}}}}}}},
    {{1, 0, 254, 255}},
    {9, 0, 200},
    {"bow", {'s', 't', 'e', 'r', 'n'}},
};

static void compare_holds(const hold *a, const hold *b) {
    for (int i = 0; i < 2; i++) {
        SAME(a, b, decks[i][0].mark);
        for (int k = 0; k < 2; k++) {
            const crate *x = &a->decks[i][0].crates[k], *y = &b->decks[i][0].crates[k];
            SAME(x, y, kind), SAME(x, y, weight), SAME(x, y, slots);
        }
    }
    SAME(a, b, cube), SAME(a, b, stamp), SAME(a, b, raw), SAME(a, b, names);
    CHECK_VALUES(unsigned char, &b->local, STALE, STALE, STALE, STALE);
}

TEST(nested_structs) {
    hold read;
    IN_ALL_FORMATS("nested-v1", some_hold, read, compare_holds(&some_hold, &read))
}

/* What only portable packing takes */

TEST(narrow_mpi_types) {
    const long longs[] = {INT32_MIN, -2, INT32_MAX};
    const unsigned long ulongs[] = {0x81020304, UINT32_MAX};
    const wchar_t text[] = {'a', 0x20AC, 0xFFFD};
    long read_longs[3] = {0};
    unsigned long read_ulongs[2] = {0};
    wchar_t read_text[3] = {0};
    const lad_buf written[] = {lad_typed(longs, 3, &lad_builtin_mpi_long), lad_typed(ulongs, 2, &lad_builtin_mpi_ulong),
                               lad_typed(text, 3, &lad_builtin_mpi_wchar)};
    const lad_buf read[] = {lad_typed(read_longs, 3, &lad_builtin_mpi_long),
                            lad_typed(read_ulongs, 2, &lad_builtin_mpi_ulong),
                            lad_typed(read_text, 3, &lad_builtin_mpi_wchar)};
    if (!golden_unpack("narrow-v1", lad_join(written, 3), lad_join(read, 3))) return;
    CHECK(same_bits(longs, read_longs, sizeof longs) && same_bits(ulongs, read_ulongs, sizeof ulongs));
    CHECK(same_bits(text, read_text, sizeof text));
}

/// They are read into one vector, which shows the order in which each was written.
TEST(views_and_run_time_types) {
    const int32_t grid[2][3] = {{1, 2, 3}, {-4, -5, -6}}, rows[] = {1, 1, 0};
    const lad_type *corners = NULL;
    CHECK_OK(
        lad_type_indexed(2, ((const size_t[]){1, 2}), ((const ptrdiff_t[]){5, 0}), lad_type_of(int32_t), &corners));
    const lad_buf written[] = {lad_transpose(grid), lad_slice(grid, 0, lad_step(2, -1, -1)),
                               lad_pick(lad_slice(grid, LAD_ALL, 1), rows), lad_typed(grid, 1, corners),
                               lad_value((int32_t)70000)};
    lad_vec(int32_t) read = {0};
    if (golden_unpack("views-v1", lad_join(written, 5), lad_buf_of(&read)) && CHECK(read.len == 16))
        CHECK_VALUES(int32_t, read.data, 1, -4, 2, -5, 3, -6, 3, 2, 1, -5, -5, 2, -6, 1, 2, 70000);
    lad_vec_free(&read);
    lad_type_free(&corners);
}
