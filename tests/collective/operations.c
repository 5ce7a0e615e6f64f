/* Every predefined operation on every built-in type, against C's own arithmetic; and operations on structs. */
#include "support/job.h"
#include "support/mixed.h"

#include <float.h>
#include <limits.h>
#include <math.h>

enum { SUM, PROD, MIN, MAX, LAND, LOR, LXOR, BAND, BOR, BXOR, REPLACE, MINLOC, MAXLOC, OPERATIONS };
static const lad_op *const operations[OPERATIONS] = {LAD_SUM,     LAD_PROD,   LAD_MIN,   LAD_MAX, LAD_LAND,
                                                     LAD_LOR,     LAD_LXOR,   LAD_BAND,  LAD_BOR, LAD_BXOR,
                                                     LAD_REPLACE, LAD_MINLOC, LAD_MAXLOC};

/// Sets of operations.
#define RANGE(first, last) ((2U << (last)) - (1U << (first)))
enum {
    FOR_INTEGERS = RANGE(SUM, BXOR),
    FOR_REALS = RANGE(SUM, MAX),
    FOR_COMPLEX = RANGE(SUM, PROD),
    FOR_TRUTHS = RANGE(LAND, LXOR),
    FOR_BYTES = RANGE(BAND, BXOR),
};

typedef struct {
    const lad_type *type;
    unsigned meaningful;
    void (*draw)(void *x, uint64_t *seed);
    void (*fold)(int op, void *total, const void *x);
    bool (*equal)(const void *a, const void *b);
} model;

/// Zeros, extremes and anything between.
static void draw_bits(void *x, size_t bytes, uint64_t *seed) {
    const size_t kind = draw(seed, 4);
    for (size_t i = 0; i < bytes; i++) ((uint8_t *)x)[i] = (uint8_t)(kind == 0 ? 0 : kind == 1 ? 255 : draw(seed, 256));
}

/// Sums and products of these are exact, in any order.
static int draw_small(uint64_t *seed) { return (int)draw(seed, 7) - 3; }

static void draw_truth(void *x, uint64_t *seed) { *(bool *)x = draw(seed, 2); }

// clang-format off
#define ORDER_CASES case MIN: *a = *a < b ? *a : b; break; case MAX: *a = *a > b ? *a : b; break;
#define FLOAT_CASES case SUM: *a += b; break; case PROD: *a *= b; break;
#define INTEGER_CASES(T)                                                                                        \
    case SUM: (void)__builtin_add_overflow(*a, b, a); break;                                                    \
    case PROD: (void)__builtin_mul_overflow(*a, b, a); break;                                                   \
    case LAND: *a = *a && b; break;      case LOR: *a = *a || b; break;      case LXOR: *a = !*a != !b; break;  \
    case BAND: *a = (T)(*a & b); break;  case BOR: *a = (T)(*a | b); break;  case BXOR: *a = (T)(*a ^ b); break;
#define NUMBER(name, T, DRAW, CASES)                                                                            \
    static void draw_##name(void *x, uint64_t *seed) { DRAW; }                                                  \
    static bool equal_##name(const void *a, const void *b) { return *(const T *)a == *(const T *)b; }           \
    static void fold_##name(int op, void *total, const void *x) {                                               \
        T *a = total, b = *(const T *)x;                                                                        \
        switch (op) { CASES default: *a = b; }                                                                  \
    }
#define INTEGER(name, T) NUMBER(name, T, draw_bits(x, sizeof(T), seed), INTEGER_CASES(T) ORDER_CASES)
#define REAL(name, T)                                                                                           \
    NUMBER(name, T, *(T *)x = (T)draw_small(seed), FLOAT_CASES ORDER_CASES)                                     \
    NUMBER(c##name, T complex, draw_##name(x, seed); draw_##name((T *)x + 1, seed), FLOAT_CASES)

#ifdef __SIZEOF_INT128__
#define WIDE_INTEGERS(F) F(int128, __int128_t) F(uint128, __uint128_t)
#else
#define WIDE_INTEGERS(F)
#endif
#define INTEGERS(F)                                                                                             \
    F(char, char) F(schar, signed char) F(uchar, unsigned char) F(short, short) F(ushort, unsigned short)       \
    F(int, int) F(uint, unsigned) F(long, long) F(ulong, unsigned long) F(llong, long long)                     \
    F(ullong, unsigned long long) WIDE_INTEGERS(F)
#define REALS(F) F(float, float) F(double, double) F(ldouble, long double)

INTEGERS(INTEGER)
REALS(REAL)

#define MODEL(name, meaningful) {&lad_builtin_##name, meaningful, draw_##name, fold_##name, equal_##name},
#define INTEGER_MODEL(name, T) MODEL(name, FOR_INTEGERS)
#define REAL_MODELS(name, T) MODEL(name, FOR_REALS) MODEL(c##name, FOR_COMPLEX)
static const model models[] = {
    INTEGERS(INTEGER_MODEL) REALS(REAL_MODELS)
    {&lad_builtin_boolean, FOR_TRUTHS, draw_truth, fold_uchar, equal_uchar},
    {&lad_builtin_byte, FOR_BYTES, draw_uchar, fold_uchar, equal_uchar}};
// clang-format on

enum { LENGTH = 139 }; // long enough for a library's vector code, and with a remainder for its scalar code
typedef long double complex any_number;

static void draw_input(const model *m, void *x, int from, size_t k) {
    uint64_t seed = (uint64_t)from * LENGTH + k;
    m->draw(x, &seed);
}

static bool is_reduction(const model *m, int op, int ranks, const char *result) {
    for (size_t k = 0; k < LENGTH; k++) {
        _Alignas(any_number) char total[sizeof(any_number)], x[sizeof(any_number)];
        draw_input(m, total, 0, k);
        for (int from = 1; from < ranks; from++) {
            draw_input(m, x, from, k);
            m->fold(op, total, x);
        }
        if (!m->equal(total, result + k * m->type->size)) return false;
    }
    return true;
}

/// An identity put before x and y does not change their reduction.
static bool is_identity(const model *m, int op, char *result) {
    for (size_t k = 0; k < LENGTH; k++, result += m->type->size) {
        _Alignas(any_number) char x[sizeof(any_number)], y[sizeof(any_number)];
        draw_input(m, x, 0, k);
        draw_input(m, y, 1, k);
        m->fold(op, result, x);
        m->fold(op, result, y);
        m->fold(op, x, y);
        if (!m->equal(result, x)) return false;
    }
    return true;
}

static void check_type(const model *m) {
    static _Alignas(any_number) char mine[LENGTH * sizeof(any_number)], all[OPERATIONS][sizeof mine],
        before[OPERATIONS][sizeof mine];
    const lad_buf in = lad_raw(mine, LENGTH, m->type);
    const unsigned meaningful = m->meaningful | 1U << REPLACE;
    lad_group pending = {0};
    for (size_t k = 0; k < LENGTH; k++) draw_input(m, mine + k * m->type->size, rank, k);
    memset(before, 1, sizeof before);
    for (int op = 0; op < OPERATIONS; op++) {
        const lad_buf out = lad_raw(all[op], LENGTH, m->type);
        if (meaningful >> op & 1) {
            CHECK_OK(lad_exscan(comm, in, lad_raw(before[op], LENGTH, m->type), operations[op], .async = &pending));
            CHECK_OK(lad_allreduce(comm, in, out, operations[op]));
        } else {
            CHECK_FAILS(lad_allreduce(comm, in, out, operations[op]), LAD_ERR_OP, operations[op]->name);
        }
    }
    CHECK_OK(lad_wait(&pending));

    for (int op = 0; op < OPERATIONS; op++) {
        if (!(meaningful >> op & 1)) continue;
        char what[64];
        (void)snprintf(what, sizeof what, "%s of %s", operations[op]->name, lad_type_name(m->type));
        check_that(is_reduction(m, op, size, all[op]), __FILE__, __LINE__, "allreduce", what);
        if (rank || op != REPLACE)
            check_that(rank ? is_reduction(m, op, rank, before[op]) : is_identity(m, op, before[op]), __FILE__,
                       __LINE__, "exscan", what);
    }
}

TEST(every_operation_on_every_type) {
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) check_type(&models[i]);
}

#define CHECK_UNSIGNED_ORDER(T)                              \
    do {                                                     \
        const T most = (T)-1, mine = rank % 2 ? 0 : most;    \
        CHECK(lad_min(comm, mine) == (size > 1 ? 0 : most)); \
        CHECK(lad_max(comm, mine) == most);                  \
    } while (0)

TEST(unsigned_extremes) {
    CHECK_UNSIGNED_ORDER(unsigned char);
    CHECK_UNSIGNED_ORDER(unsigned short);
    CHECK_UNSIGNED_ORDER(unsigned);
    CHECK_UNSIGNED_ORDER(unsigned long);
    CHECK_UNSIGNED_ORDER(unsigned long long);
#ifdef __SIZEOF_INT128__
    CHECK_UNSIGNED_ORDER(__uint128_t);
#endif
}

#define CHECK_SUMS_WRAP(T)                                                             \
    do {                                                                               \
        enum { N = 70001 };                                                            \
        static T sums[N];                                                              \
        for (size_t i = 0; i < N; i++) sums[i] = (T)(i * 37);                          \
        CHECK_OK(lad_allreduce(comm, sums, sums, LAD_SUM));                            \
        size_t wrong = 0;                                                              \
        for (size_t i = 0; i < N; i++) wrong += sums[i] != (T)(i * 37 * (size_t)size); \
        CHECK(wrong == 0);                                                             \
    } while (0)

TEST(narrow_sums_wrap) {
    CHECK_SUMS_WRAP(uint8_t);
    CHECK_SUMS_WRAP(int8_t);
    CHECK_SUMS_WRAP(uint16_t);
    CHECK_SUMS_WRAP(int16_t);
}

typedef struct {
    double low[2];
    padded inner;
    unsigned count;
    int local;
} record;
LAD_STRUCT(record, low, inner, count, LAD_SKIP(local));

TEST(returned_values) {
    const int triangle = size * (size - 1) / 2;
    CHECK(lad_sum(comm, rank) == triangle);
    CHECK(lad_sum(comm, 0.5) == 0.5 * size);
    CHECK(lad_min(comm, 3.0F - (float)rank) == (float)(4 - size));
    CHECK(lad_max(comm, (long)rank - 7) == size - 8);
    CHECK(lad_all(comm, rank + 256) && !lad_all(comm, rank != size - 1));
    CHECK(lad_any(comm, rank == size - 1) && !lad_any(comm, 0));
    const phasor total = lad_sum(comm, (phasor){1, rank + 2.0 * I});
    CHECK(total.sign == size && total.value == triangle + 2.0 * size * I);
}

TEST(field_by_field) {
    const record mine = {{rank, -rank}, {(char)(9 - rank), rank, 'x'}, rank ? UINT_MAX : 0, 1};
    record least = {.local = 42}, some = {.count = 5};
    CHECK_OK(lad_allreduce(comm, &mine, &least, LAD_MIN));
    CHECK(least.low[0] == 0 && least.low[1] == 1 - size && least.count == 0 && least.local == 42);
    CHECK(least.inner.before == 10 - size && least.inner.value == 0 && least.inner.after == 'x');

    CHECK_FAILS(lad_allreduce(comm, &mine, &some, LAD_BOR), LAD_ERR_OP, "LAD_BOR means nothing for the double");
    CHECK(some.count == 5);
    CHECK_OK(lad_allreduce(comm, lad_fields(&mine, count), lad_fields(&some, count), LAD_BOR));
    CHECK(some.count == (size > 1 ? UINT_MAX : 0) && some.inner.after == 0);
}

/* The first pair is best on one rank. In the second all values tie, and the last rank has the least index. */
#define LOCATION_TEST(name, V, X)                                                                         \
    typedef struct {                                                                                      \
        V value;                                                                                          \
        X index;                                                                                          \
    } name;                                                                                               \
    LAD_STRUCT(name, value, index);                                                                       \
    static void check_##name(V low, V high) {                                                             \
        const int winner = size / 2;                                                                      \
        const name for_min[2] = {{rank == winner ? low : high, (X)rank}, {low, (X)(100 - rank)}},         \
                   for_max[2] = {{rank == winner ? high : low, (X)rank}, for_min[1]};                     \
        name least[2] = {0}, most[2] = {0};                                                               \
        CHECK_OK(lad_allreduce(comm, for_min, least, LAD_MINLOC));                                        \
        CHECK_OK(lad_allreduce(comm, for_max, lad_slice(most, lad_step(1, -1, -1)), LAD_MAXLOC));         \
        CHECK(least[0].value == low && least[0].index == (X)winner && least[1].index == (X)(101 - size)); \
        CHECK(most[1].value == high && most[1].index == (X)winner && most[0].index == (X)(101 - size));   \
    }
LOCATION_TEST(double_int, double, int)
LOCATION_TEST(int_int, int, int)
LOCATION_TEST(float_size, float, size_t)
LOCATION_TEST(wide_char, long double, signed char)
LOCATION_TEST(byte_long, uint8_t, int64_t)
LOCATION_TEST(unsigned_short, uint64_t, short)
LOCATION_TEST(short_double, short, double)

TEST(locations) {
    check_double_int(-INFINITY, -1e300);
    check_int_int(INT_MIN, INT_MAX);
    check_float_size(-0.5F, 0.25F);
    check_wide_char(1, 1 + LDBL_EPSILON);
    check_byte_long(0, UINT8_MAX);
    check_unsigned_short(0, UINT64_MAX);
    check_short_double(-1, 1);
    phasor unordered = {0};
    CHECK_FAILS(lad_allreduce(comm, &unordered, &unordered, LAD_MINLOC), LAD_ERR_OP, "means nothing");
    padded triple = {0};
    CHECK_FAILS(lad_allreduce(comm, &triple, &triple, LAD_MAXLOC), LAD_ERR_OP, "a value and an index");
}

TEST(identities_at_the_ends_of_the_range) {
    double least = 0, most = 0;
    double_int best = {0};
    CHECK_OK(lad_exscan(comm, lad_value(1.0), &least, LAD_MIN));
    CHECK_OK(lad_exscan(comm, lad_value(1.0), &most, LAD_MAX));
    CHECK_OK(lad_exscan(comm, lad_value((double_int){1, rank}), &best, LAD_MAXLOC));
    CHECK(least == (rank ? 1 : INFINITY) && most == (rank ? 1 : -INFINITY));
    CHECK(best.value == most && best.index == (rank ? 0 : INT_MAX));
}

static void keep_common_divisor(unsigned *left, const unsigned *right) {
    for (unsigned other = *right, rest; other; other = rest) {
        rest = *left % other;
        *left = other;
    }
}
LAD_OP(common_divisor, unsigned, keep_common_divisor, .commutative = true);

TEST(commutative_user_operation) {
    const unsigned factor = (unsigned)rank + 2, mine[2] = {6 * factor, 35};
    unsigned all[2] = {0};
    CHECK_OK(lad_allreduce(comm, mine, all, common_divisor));
    CHECK_VALUES(unsigned, all, size > 1 ? 6 : 12, 35);
    float other = 1;
    CHECK_FAILS(lad_allreduce(comm, &other, &other, common_divisor), LAD_ERR_OP, "common_divisor takes unsigned");
}
