/* lad_accumulate: every predefined operation on every kind of number, against a model in 64-bit integers. */
#include "window.h"

#include <limits.h>

enum { SUM, PROD, MIN, MAX, LAND, LOR, LXOR, BAND, BOR, BXOR, REPLACE, OPS };
static const lad_op *const ops[OPS] = {LAD_SUM,  LAD_PROD, LAD_MIN, LAD_MAX,  LAD_LAND,   LAD_LOR,
                                       LAD_LXOR, LAD_BAND, LAD_BOR, LAD_BXOR, LAD_REPLACE};

typedef enum { SIGNED, UNSIGNED, TRUTH, REAL, COMPLEX } family;

typedef struct {
    const lad_type *type;
    family family;
    void (*store)(void *p, size_t i, uint64_t value);
    bool (*holds)(const void *p, size_t i, uint64_t value);
} number;

#define NUMBERS(X)                                  \
    X(char, char, CHAR_MIN < 0 ? SIGNED : UNSIGNED) \
    X(i8, int8_t, SIGNED)                           \
    X(u8, uint8_t, UNSIGNED)                        \
    X(i16, int16_t, SIGNED)                         \
    X(u16, uint16_t, UNSIGNED)                      \
    X(i32, int32_t, SIGNED)                         \
    X(u32, uint32_t, UNSIGNED)                      \
    X(i64, int64_t, SIGNED)                         \
    X(u64, uint64_t, UNSIGNED)                      \
    X(ullong, unsigned long long, UNSIGNED)         \
    X(truth, bool, TRUTH)                           \
    X(float, float, REAL)                           \
    X(double, double, REAL)                         \
    X(ldouble, long double, REAL)                   \
    X(cdouble, double complex, COMPLEX)

#define ACCESSORS(name, T, family)                                                                   \
    static void store_##name(void *p, size_t i, uint64_t value) { ((T *)p)[i] = (T)(int64_t)value; } \
    static bool holds_##name(const void *p, size_t i, uint64_t value) { return ((const T *)p)[i] == (T)(int64_t)value; }
NUMBERS(ACCESSORS)

static bool suits(int op, family f) {
    if (op == REPLACE || f == SIGNED || f == UNSIGNED) return true;
    return f == TRUTH ? op >= LAND && op <= LXOR : op <= (f == REAL ? MAX : PROD);
}

/// Asks the library itself for the minimum of 0 and the largest unsigned number of this many bytes.
static bool mpi_orders_as_signed(size_t bytes) {
    const MPI_Datatype types[] = {
        [1] = MPI_UNSIGNED_CHAR, [2] = MPI_UNSIGNED_SHORT, [4] = MPI_UNSIGNED, [8] = MPI_UINT64_T};
    uint64_t largest = UINT64_MAX, least = 0;
    MPI_Reduce_local(&largest, &least, 1, types[bytes], MPI_MIN);
    return least != 0;
}

/// The faults in docs/mpi-libraries.md that a one-sided call has no way round.
static bool mpi_gets_it_wrong(int op, const number *n) {
    const size_t bytes = n->type->size;
    const bool orders_unsigned = (op == MIN || op == MAX) && n->family == UNSIGNED;
#ifdef OPEN_MPI
    if (op >= BAND && op <= BXOR) return OMPI_MAJOR_VERSION >= 5 && bytes == 8;
    if (bytes >= 4 && (orders_unsigned || (op >= LAND && op <= LXOR))) return true;
#endif
    return orders_unsigned && mpi_orders_as_signed(bytes);
}

static lad_err expected_code(int op, const number *n) {
    if (!suits(op, n->family)) return LAD_ERR_OP;
    return mpi_gets_it_wrong(op, n) ? LAD_ERR_UNSUPPORTED : LAD_OK;
}

static uint64_t model(int op, family f, uint64_t a, uint64_t b) {
    const bool less = f == UNSIGNED ? a < b : (int64_t)a < (int64_t)b;
    const uint64_t results[OPS] = {a + b,    a * b, less ? a : b, less ? b : a, a && b, a || b,
                                   !a != !b, a & b, a | b,        a ^ b,        b};
    return results[op];
}

/// The i-th operand from a rank, or with -1 the target's own. Integers span their range, so sums overflow.
static uint64_t operand(const number *n, int from, size_t i) {
    uint64_t seed = 1000 * (uint64_t)(from + 1) + i;
    if (draw(&seed, 4) == 0) return 0;
    if (n->family == TRUTH) return 1;
    if (n->family >= REAL) return (uint64_t)draw(&seed, 99) - 100;
    const size_t unused = 64 - 8 * n->type->size;
    const uint64_t bits = (uint64_t)draw(&seed, SIZE_MAX) << unused;
    return n->family == SIGNED ? (uint64_t)((int64_t)bits >> unused) : bits >> unused;
}

/// The window has three stretches of N for each operation: one is a target whole, the others at every second place.
static void every_operation_on(const number *n) {
    enum { N = 70 }; // more than fills a vector register
    static long double complex cells[OPS * 3 * N], mine[N];
    const lad_buf window = lad_raw(cells, OPS * 3 * N, n->type), in = lad_raw(mine, N, n->type);
    bool applied[OPS];
    for (size_t i = 0; i < (size_t)OPS * 3 * N; i++) n->store(cells, i, operand(n, -1, i));
    for (size_t i = 0; i < N; i++) n->store(mine, i, operand(n, rank, i));

    open_window(window);
    for (int op = 0; op < OPS; op++) {
        check_context("%s on %s", ops[op]->name, n->type->name);
        const int at = op * 3 * N;
        const lad_err err = lad_accumulate(win, in, next, at, ops[op]);
        CHECK_FAILS(err, expected_code(op, n), err ? ops[op]->name : "");
        CHECK(lad_accumulate(win, in, next, lad_slice(window, lad_step(at + N, at + 3 * N, 2)), ops[op]) == err);
        applied[op] = !err;
    }
    close_window();

    check_context("the results");
    for (size_t i = 0; i < (size_t)OPS * 3 * N; i++) {
        const int op = (int)(i / N / 3);
        const size_t k = i % (3 * (size_t)N);
        uint64_t expected = operand(n, -1, i);
        if (applied[op] && (k < N || k % 2 == 0))
            expected = model(op, n->family, expected, operand(n, prev, k < N ? k : (k - N) / 2));
        if (!check_that(n->holds(cells, i, expected), __FILE__, __LINE__, ops[op]->name, n->type->name)) break;
    }
}

TEST(every_operation) {
#define ENTRY(name, T, family) {lad_type_of(T), family, store_##name, holds_##name},
    const number numbers[] = {NUMBERS(ENTRY)};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i += messages_are_slow() ? 6 : 1)
        every_operation_on(&numbers[i]);
}

TEST(fields_from_all_ranks) {
    phasor cells[3] = {{0}};
    const phasor mine[] = {{100, rank}, {-1, (double complex)I}};
    open_window(lad_buf_of(cells));
    CHECK_OK(lad_accumulate(win, mine, 0, lad_slice(cells, lad_step(2, -1, -2)), LAD_SUM));
    CHECK_OK(
        lad_accumulate(win, lad_fields(lad_span(mine, 1), sign), 0, lad_fields(lad_slice(cells, 1), sign), LAD_BOR));
    CHECK_FAILS(lad_accumulate(win, mine, 0, 0, LAD_MAX), LAD_ERR_OP, "LAD_MAX means nothing");
    close_window();
    if (rank != 0) return;
    CHECK(cells[2].sign == (int8_t)(100 * size) && cells[2].value == size * (size - 1) / 2.0);
    CHECK(cells[0].sign == -size && cells[0].value == size * (double complex)I);
    CHECK(cells[1].sign == 100 && cells[1].value == 0);
}

typedef struct {
    double value;
    int index;
} located;
LAD_STRUCT(located, value, index);

TEST(locations) {
    located cells[4] = {{1, 99}, {1, 99}, {-1, 99}, {-1, 99}};
    const located mine[] = {{-rank, rank}, {0, rank}};
    open_window(lad_buf_of(cells));
    CHECK_OK(lad_accumulate(win, mine, 0, 0, LAD_MINLOC));
    CHECK_OK(lad_accumulate(win, mine, 0, lad_slice(cells, lad_step(3, 1, -1)), LAD_MAXLOC));
    close_window();
    if (rank != 0) return;
    CHECK(cells[0].value == 1 - size && cells[0].index == size - 1);
    for (int i = 1; i < 4; i++) CHECK(cells[i].value == 0 && cells[i].index == 0);
}

typedef struct {
    float value;
    int64_t index;
} far_located;
LAD_STRUCT(far_located, value, index);

static void keep_right(far_located *left, const far_located *right) { *left = *right; }
LAD_OP(last_one, far_located, keep_right);

TEST(beyond_mpi) {
    far_located cell = {5, 5};
    const far_located mine = {1, 1};
    open_window(lad_buf_of(&cell));
    CHECK_FAILS(lad_accumulate(win, &mine, next, 0, LAD_MINLOC), LAD_ERR_UNSUPPORTED, "only its own pairs");
    CHECK_FAILS(lad_accumulate(win, &mine, next, 0, last_one), LAD_ERR_OP, "predefined");
    CHECK_FAILS(lad_accumulate(win, &mine, next, 0, NULL), LAD_ERR_OP, "predefined");
    CHECK_FAILS(lad_accumulate(win, &mine, next, 1, LAD_SUM), LAD_ERR_INDEX, "do not fit");
    CHECK_FAILS(lad_accumulate(win, &mine.index, next, lad_fields(&cell, index), LAD_MAXLOC), LAD_ERR_OP, "an index");
    close_window();
    CHECK(cell.value == 5 && cell.index == 5);
}

#ifdef __SIZEOF_INT128__
typedef struct {
    int small;
    __int128_t vast;
    __uint128_t bits;
} tally;
LAD_STRUCT(tally, small, vast, bits);

/// MPI has no such numbers. So no operation takes them, nor the rest of a struct with one; but they can be moved.
TEST(integers_of_128_bits) {
    const tally mine = {1, -((__int128_t)rank << 100) - 1, (__uint128_t)1 << 127};
    tally cells[2] = {{7, 7, 7}};
    open_window(lad_buf_of(cells));
    for (int op = 0; op < OPS; op++) {
        CHECK_FAILS(lad_accumulate(win, &mine, next, 0, ops[op]), LAD_ERR_UNSUPPORTED, ops[op]->name);
        CHECK_FAILS(lad_accumulate(win, &mine.vast, next, lad_fields(lad_span(cells, 1), vast), ops[op]),
                    LAD_ERR_UNSUPPORTED, "128");
        CHECK_FAILS(lad_accumulate(win, &mine.bits, next, lad_fields(lad_span(cells, 1), bits), ops[op]),
                    LAD_ERR_UNSUPPORTED, "128");
    }
    CHECK_OK(lad_accumulate(win, &mine.small, next, lad_fields(lad_span(cells, 1), small), LAD_SUM));
    CHECK_OK(lad_put(win, &mine, next, 1));
    close_window();
    CHECK(cells[0].small == 8 && cells[0].vast == 7 && cells[0].bits == 7);
    CHECK(cells[1].vast == -((__int128_t)prev << 100) - 1 && cells[1].bits == mine.bits);
}
#endif

TEST(repeated_indices) {
    enum { N = 200, BINS = 8 };
    static double bins[BINS], ones[N];
    int index[N];
    for (int i = 0; i < N; i++) ones[i] = 1, index[i] = i * 3 % BINS;
    open_window(lad_buf_of(bins));
    CHECK_OK(lad_accumulate(win, ones, next, lad_pick(bins, index), LAD_SUM));
    close_window();
    for (int i = 0; i < BINS; i++) CHECK(bins[i] * (double)BINS == (double)N);
}

typedef struct {
    long double value;
    int index;
} wide_pair;
LAD_STRUCT(wide_pair, value, index);

typedef struct {
    long value;
    int index;
} long_pair;
LAD_STRUCT(long_pair, value, index);

#define CHECK_PADDED_PAIRS(T)                                                                             \
    do {                                                                                                  \
        static T best[2] = {{-5, -5}, {9, -5}};                                                           \
        static const T mine[2] = {{3, 70000}, {3, 70000}};                                                \
        open_window(lad_buf_of(best));                                                                    \
        CHECK_OK(lad_accumulate(win, mine, next, 0, LAD_MAXLOC));                                         \
        close_window();                                                                                   \
        CHECK(best[0].value == 3 && best[0].index == 70000 && best[1].value == 9 && best[1].index == -5); \
    } while (0)

TEST(padded_pairs) {
    CHECK_PADDED_PAIRS(located);
    CHECK_PADDED_PAIRS(long_pair);
    CHECK_PADDED_PAIRS(wide_pair);
}

typedef struct {
    short score;
    int owner;
} short_pair;
LAD_STRUCT(short_pair, score, owner);

TEST(pair_with_a_gap) {
    static short_pair best[2] = {{-5, -5}, {9, -5}};
    static const short_pair mine[2] = {{3, 70000}, {3, 70000}};
    open_window(lad_buf_of(best));
    const lad_err err = lad_accumulate(win, mine, next, 0, LAD_MAXLOC);
    close_window();
#ifdef OPEN_MPI
    CHECK_FAILS(err, LAD_ERR_UNSUPPORTED, "make the value in short_pair an int");
#else
    CHECK(!err && best[0].score == 3 && best[0].owner == 70000 && best[1].score == 9 && best[1].owner == -5);
#endif
}
