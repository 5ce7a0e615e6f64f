#include "bridge/arithmetic.h"

#include "bridge/extremes.h"
#include "type/float16.h"

#include <math.h>
#include <string.h>

bool lad_op_suits(lad_op_code op, lad_basic basic) {
    const lad_family family = lad_basics[basic].family;
    if (lad_is_integer(basic) || op == LAD_OP_REPLACE) return true;
    if (op == LAD_OP_SUM || op == LAD_OP_PROD) return family == LAD_REAL || family == LAD_COMPLEX;
    if (lad_is_extreme(op) || lad_is_location(op)) return family == LAD_REAL;
    return family == (op >= LAD_OP_BAND ? LAD_OCTET : LAD_LOGICAL);
}

/// One C type's code.
typedef struct {
    void (*combine)(lad_op_code op, size_t n, const char *left, char *right);
    /// Negative if LAD_OP_MIN or LAD_OP_MAX would choose `left`, positive if `right`, and 0 for a tie.
    int (*compare)(lad_op_code op, const char *left, const char *right);
    void (*identity)(lad_op_code op, char *out);
} number;

/// A NaN comes before any number.
static int compare_reals(lad_op_code op, long double a, long double b) {
    if (isnan(a) || isnan(b)) return !isnan(a) - !isnan(b);
    const int order = a == b ? !signbit(a) - !signbit(b) : (a > b) - (a < b);
    return op == LAD_OP_MIN ? order : -order;
}

static long double extreme(lad_op_code op, long double a, long double b) {
    return isnan(a) || isnan(b) ? NAN : compare_reals(op, a, b) < 0 ? a : b;
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types

#define EACH(T, result)                                                                                        \
    for (size_t i = 0; i < n; i++) {                                                                           \
        T a, b;                                                                                                \
        memcpy(&a, left + i * sizeof a, sizeof a);                                                             \
        memcpy(&b, right + i * sizeof b, sizeof b);                                                            \
        b = (T)(result);                                                                                       \
        memcpy(right + i * sizeof b, &b, sizeof b);                                                            \
    }                                                                                                          \
    return

/* Sums and products are worked out in W, which for integers is unsigned, so that they wrap. */
#define ARITHMETIC(T, W)                                                                                       \
    case LAD_OP_SUM: EACH(T, (W)a + (W)b);                                                                     \
    case LAD_OP_PROD: EACH(T, (W)a * (W)b);
#define ORDER(T)                                                                                               \
    case LAD_OP_MIN: EACH(T, a < b ? a : b);                                                                   \
    case LAD_OP_MAX: EACH(T, a > b ? a : b);
#define REAL_ORDER(T)                                                                                          \
    case LAD_OP_MIN: case LAD_OP_MAX: EACH(T, extreme(op, a, b));
#define LOGIC(T)                                                                                               \
    case LAD_OP_LAND: EACH(T, a && b);                                                                         \
    case LAD_OP_LOR: EACH(T, a || b);                                                                          \
    case LAD_OP_LXOR: EACH(T, !a != !b);                                                                       \
    case LAD_OP_BAND: EACH(T, a & b);                                                                          \
    case LAD_OP_BOR: EACH(T, a | b);                                                                           \
    case LAD_OP_BXOR: EACH(T, a ^ b);

#define NUMBER(name, T, CASES, ordering, least, most)                                                          \
    static void combine_##name(lad_op_code op, size_t n, const char *left, char *right) {                      \
        switch (op) { CASES default: return; }                                                                 \
    }                                                                                                          \
    static int compare_##name(lad_op_code op, const char *left, const char *right) {                           \
        T a, b;                                                                                                \
        memcpy(&a, left, sizeof a);                                                                            \
        memcpy(&b, right, sizeof b);                                                                           \
        return ordering;                                                                                       \
    }                                                                                                          \
    static void identity_##name(lad_op_code op, char *out) {                                                   \
        const T values[LAD_OP_COUNT] = {[LAD_OP_PROD] = 1, [LAD_OP_MIN] = (T)(most), [LAD_OP_MAX] = (T)(least), \
                                        [LAD_OP_LAND] = 1, [LAD_OP_BAND] = (T)-1};                             \
        memcpy(out, &values[op], sizeof(T));                                                                   \
    }                                                                                                          \
    static const number name = {combine_##name, compare_##name, identity_##name};

#define INTEGER(name, T, W, least, most)                                                                       \
    NUMBER(name, T, ARITHMETIC(T, W) ORDER(T) LOGIC(T), ((a > b) - (a < b)) * (op == LAD_OP_MIN ? 1 : -1), least, most)
#define INTEGERS(bits, S, U, W)                                                                                \
    INTEGER(signed##bits, S, W, -(S)((U)-1 >> 1) - 1, (U)-1 >> 1)                                              \
    INTEGER(unsigned##bits, U, W, 0, -1)
#define REAL(name, T)                                                                                          \
    NUMBER(real_##name, T, ARITHMETIC(T, T) REAL_ORDER(T), compare_reals(op, a, b), -INFINITY, INFINITY)       \
    NUMBER(complex_##name, T _Complex, ARITHMETIC(T _Complex, T _Complex), ((void)op, 0), 0, 0)

INTEGERS(8, int8_t, uint8_t, unsigned)
INTEGERS(16, int16_t, uint16_t, unsigned)
INTEGERS(32, int32_t, uint32_t, uint32_t)
INTEGERS(64, int64_t, uint64_t, uint64_t)
#ifdef __SIZEOF_INT128__
INTEGERS(128, __int128_t, __uint128_t, __uint128_t)
#endif
REAL(float, float)
REAL(double, double)
REAL(long_double, long double)

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

/* A _Float16 is worked on as a double, in which a sum or a product of two is exact. */

static double widen(const char *at) {
    uint16_t bits;
    memcpy(&bits, at, sizeof bits);
    return lad_from_float16(bits);
}

static void narrow(double x, char *at) { memcpy(at, &(uint16_t){lad_to_float16(x)}, sizeof(uint16_t)); }

static void combine_float16(lad_op_code op, size_t n, const char *left, char *right) {
    for (; n--; left += sizeof(uint16_t), right += sizeof(uint16_t)) {
        double a = widen(left), b = widen(right);
        combine_real_double(op, 1, (const char *)&a, (char *)&b);
        narrow(b, right);
    }
}

static int compare_float16(lad_op_code op, const char *left, const char *right) {
    return compare_reals(op, widen(left), widen(right));
}

static void identity_float16(lad_op_code op, char *out) {
    double x;
    identity_real_double(op, (char *)&x);
    narrow(x, out);
}

static const number real_float16 = {combine_float16, compare_float16, identity_float16};

static const number *number_of(lad_basic basic) {
    const bool is_signed = lad_basics[basic].family == LAD_SIGNED;
    switch (basic) {
    case LAD_FLOAT16: return &real_float16;
    case LAD_FLOAT: return &real_float;
    case LAD_DOUBLE: return &real_double;
    case LAD_LDOUBLE: return &real_long_double;
    case LAD_CFLOAT: return &complex_float;
    case LAD_CDOUBLE: return &complex_double;
    case LAD_CLDOUBLE: return &complex_long_double;
    default: break;
    }
    switch (lad_basics[basic].size) {
    case 1: return is_signed ? &signed8 : &unsigned8;
    case 2: return is_signed ? &signed16 : &unsigned16;
    case 4: return is_signed ? &signed32 : &unsigned32;
#ifdef __SIZEOF_INT128__
    case 16: return is_signed ? &signed128 : &unsigned128;
#endif
    default: return is_signed ? &signed64 : &unsigned64;
    }
}

/// A walk over packed elements.
typedef struct {
    lad_op_code op;
    const char *left;
    char *right;
    size_t done; ///< basic elements
} cursor;

static lad_err combine_leaves(void *context, lad_basic leaf, size_t count) {
    cursor *c = context;
    if (lad_is_extreme(c->op) && lad_extremes_of(leaf))
        lad_extremes_of(leaf)->combine(c->op == LAD_OP_MAX, count, c->left, c->right);
    else
        number_of(leaf)->combine(c->op, count, c->left, c->right);
    c->left += count * lad_basics[leaf].size;
    c->right += count * lad_basics[leaf].size;
    return LAD_OK;
}

/// The better value wins; among equal values, or NaNs, the smaller index.
static void combine_locations(lad_op_code op, const lad_node *pair, size_t count, const char *left, char *right) {
    ptrdiff_t unused;
    const lad_basic value = lad_node_locate(pair, 0, &unused), index = lad_node_locate(pair, 1, &unused);
    const size_t at = lad_basics[value].size;
    for (size_t i = 0; i < count; i++, left += pair->size, right += pair->size) {
        int order = number_of(value)->compare(op == LAD_OP_MINLOC ? LAD_OP_MIN : LAD_OP_MAX, left, right);
        if (order == 0) order = number_of(index)->compare(LAD_OP_MIN, left + at, right + at);
        if (order < 0) memcpy(right, left, pair->size);
    }
}

void lad_combine(lad_op_code op, const lad_node *element, size_t count, const char *left, char *right) {
    if (lad_is_location(op))
        combine_locations(op, element, count, left, right);
    else
        lad_node_visit(element, count, combine_leaves, &(cursor){op, left, right, 0});
}

static lad_err fill_leaves(void *context, lad_basic leaf, size_t count) {
    cursor *c = context;
    for (size_t i = 0; i < count; i++, c->done++, c->right += lad_basics[leaf].size) {
        lad_op_code op = c->op;
        if (lad_is_location(op)) op = op == LAD_OP_MAXLOC && c->done % 2 == 0 ? LAD_OP_MAX : LAD_OP_MIN;
        number_of(leaf)->identity(op, c->right);
    }
    return LAD_OK;
}

void lad_fill_identity(lad_op_code op, const lad_node *element, size_t count, char *out) {
    const size_t size = count * element->size;
    if (count) lad_node_visit(element, 1, fill_leaves, &(cursor){.op = op, .right = out});
    for (size_t done = element->size; done < size; done *= 2) memcpy(out + done, out, lad_min_size(done, size - done));
}
