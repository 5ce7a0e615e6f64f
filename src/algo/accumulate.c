/* Most blocks of numbers lie within a few dozen powers of two. Such a block is split, without error, into two integers
 * a number, and those are summed in vectors. The numbers of any other block go to bins, one for each sign and exponent.
 * This file must be compiled with IEEE arithmetic, and without contraction. */
#include "algo/accumulate.h"

#include "base/arith.h"

#include <float.h>

enum {
    BLOCK = LAD_READ_BLOCK,
    WORTH_BINS = 2048, ///< fewer numbers would not repay clearing the bins and emptying them
    WIDE_RUN = 15,     ///< blocks after a wide one that are taken to be wide too
    CARRY_RUN = 1024,  ///< blocks between carries, which is far within a total's room
};

#define LEADING_ONE (UINT64_C(1) << LAD_FRACTION_BITS)

typedef struct {
    lad_total *total;
    const double *ahead[2]; ///< where the next block may be, which is fetched while the bins are filled
    unsigned wide_blocks_left;
    bool may_use_bins, uses_bins, must_carry;
    uint64_t bins[LAD_HEADS];
} accumulator;

LAD_ALWAYS_INLINE uint64_t fraction_of(uint64_t bits) { return bits & (LEADING_ONE - 1); }

/// It adds up to 2^52 to a digit, so its block must be followed by a carry.
LAD_ALWAYS_INLINE void add_one(accumulator *a, double x) {
    lad_total *total = a->total;
    a->must_carry = true;
    const uint64_t bits = lad_bits_of(x);
    const unsigned exponent = bits >> LAD_FRACTION_BITS & LAD_TOP_EXPONENT;
    if (exponent != LAD_TOP_EXPONENT) {
        const unsigned place = exponent - (exponent != 0), shift = place % LAD_DIGIT_BITS;
        const int64_t sign = (int64_t)bits >> 63,
                      units = ((int64_t)(fraction_of(bits) | (exponent ? LEADING_ONE : 0)) ^ sign) - sign;
        total->digit[place / LAD_DIGIT_BITS] += (uint32_t)((uint64_t)units << shift);
        total->digit[place / LAD_DIGIT_BITS + 1] += units >> (LAD_DIGIT_BITS - shift);
        return;
    }
    total->infinities[bits >> 63] = 1;
    if (fraction_of(bits)) total->infinities[!(bits >> 63)] = 1;
}

LAD_WIDEST static unsigned greatest_exponent(const double *x, size_t n) {
    int32_t greatest = 0;
    for (size_t i = 0; i < n; i++) {
        const int32_t upper = (int32_t)(lad_bits_of(x[i]) >> 32) & INT32_MAX;
        greatest = upper > greatest ? upper : greatest;
    }
    return (unsigned)greatest >> (LAD_FRACTION_BITS - 32);
}

/// Adding this to a number of a quarter its size or less rounds that to a whole number of its last place, which the
/// bits of the sum then count.
static double anchor_at(unsigned exponent) { return lad_double_of(exponent * LEADING_ONE | LEADING_ONE >> 1); }

/// Counts the units of both anchors in the numbers. Returns how many leave something over, in `rest`.
LAD_WIDEST static size_t split(const double *restrict x, size_t n, double upper, double lower, uint64_t units[2],
                               double *restrict rest) {
    uint64_t high = 0, low = 0;
    size_t inexact = 0;
    for (size_t i = 0; i < n; i++) {
        const double first = x[i] + upper, remainder = x[i] - (first - upper), second = remainder + lower;
        rest[i] = remainder - (second - lower);
        high += lad_bits_of(first);
        low += lad_bits_of(second);
        inexact += rest[i] != 0;
    }
    units[0] = high - n * lad_bits_of(upper);
    units[1] = low - n * lad_bits_of(lower);
    return inexact;
}

static void add_signed(lad_total *total, uint64_t units, unsigned exponent) {
    const bool negative = units >> 63;
    lad_add_units(total, negative ? 0 - units : units, exponent + (negative ? LAD_HEADS / 2 : 0));
}

/// Returns false, having added nothing, for a block that is too wide.
static bool add_narrow(accumulator *a, const double *x, size_t n) {
    const unsigned upper = (unsigned)lad_max_size(greatest_exponent(x, n) + 2, LAD_FRACTION_BITS + 1),
                   lower = upper - LAD_FRACTION_BITS;
    if (FLT_EVAL_METHOD != 0 || upper >= LAD_TOP_EXPONENT - 1) return false;
    uint64_t units[2];
    double rest[BLOCK];
    size_t inexact = split(x, n, anchor_at(upper), anchor_at(lower), units, rest);
    if (inexact > n / 16) return false;
    add_signed(a->total, units[0], upper);
    add_signed(a->total, units[1], lower);
    for (const double *r = rest; inexact; r++, inexact--) {
        while (*r == 0) r++;
        add_one(a, *r);
    }
    return true;
}

LAD_ALWAYS_INLINE void add_to_bin(accumulator *a, uint64_t bits) {
    const uint64_t head = bits >> LAD_FRACTION_BITS;
    a->bins[head] += fraction_of(bits) | LEADING_ONE;
    if (__builtin_expect(a->bins[head] <= INT64_MAX, 1)) return;
    lad_add_units(a->total, a->bins[head], (unsigned)head);
    a->bins[head] = 0;
}

/// Numbers of the least and the greatest exponent have no leading one, so their bins only show that they were there.
static void redo_abnormal(accumulator *a, const double *x, size_t n) {
    uint64_t *bins = a->bins, *negative = bins + LAD_HEADS / 2;
    if (!(bins[0] | bins[LAD_TOP_EXPONENT] | negative[0] | negative[LAD_TOP_EXPONENT])) return;
    bins[0] = bins[LAD_TOP_EXPONENT] = negative[0] = negative[LAD_TOP_EXPONENT] = 0;
    for (size_t i = 0; i < n; i++) {
        const uint64_t twice = lad_bits_of(x[i]) << 1;
        if (twice - 1 < 2 * LEADING_ONE - 1 || twice >= 2 * LEADING_ONE * LAD_TOP_EXPONENT) add_one(a, x[i]);
    }
}

static void add_to_bins(accumulator *a, const double *x, size_t n) {
    enum { LINE = 8 };
    _Static_assert(BLOCK <= INT64_MAX / (2 * LEADING_ONE), "one block must not fill a bin");
    if (!a->uses_bins) memset(a->bins, 0, sizeof a->bins);
    a->uses_bins = true;
    size_t i = 0;
    for (; i + LINE <= n; i += LINE) {
        for (size_t k = 0; k < 2; k++) __builtin_prefetch(lad_address(a->ahead[k], (ptrdiff_t)(i * sizeof *x)));
#pragma GCC unroll 8
        for (size_t k = 0; k < LINE; k++) add_to_bin(a, lad_bits_of(x[i + k]));
    }
    for (; i < n; i++) add_to_bin(a, lad_bits_of(x[i]));
    redo_abnormal(a, x, n);
}

static void add_block(accumulator *a, const double *x, size_t n) {
    if (a->wide_blocks_left)
        a->wide_blocks_left--;
    else if (add_narrow(a, x, n))
        return;
    else
        a->wide_blocks_left = WIDE_RUN;
    if (a->may_use_bins)
        add_to_bins(a, x, n);
    else
        for (size_t i = 0; i < n; i++) add_one(a, x[i]);
}

LAD_WIDEST static const double *multiply(const double *x, const double *y, size_t n, double *restrict products) {
    for (size_t i = 0; i < n; i++) products[i] = x[i] * y[i];
    return products;
}

lad_err lad_accumulate_exactly(lad_total *total, lad_reader *a, lad_reader *b) {
    accumulator sum;
    double products[BLOCK];
    *total = (lad_total){0};
    sum.total = total;
    sum.wide_blocks_left = 0;
    sum.may_use_bins = a->count >= WORTH_BINS;
    sum.uses_bins = sum.must_carry = false;
    for (size_t first = 0; first < a->count; first += BLOCK) {
        LAD_TRY(lad_read_block(a, first));
        if (b) LAD_TRY(lad_read_block(b, first));
        sum.ahead[0] = a->block + a->n;
        sum.ahead[1] = (b ? b : a)->block + a->n;
        sum.must_carry = first / BLOCK % CARRY_RUN == CARRY_RUN - 1;
        add_block(&sum, b ? multiply(a->block, b->block, a->n, products) : a->block, a->n);
        if (sum.must_carry) lad_carry(total);
    }
    for (unsigned head = 0; sum.uses_bins && head < LAD_HEADS; head++)
        if (sum.bins[head]) lad_add_units(total, sum.bins[head], head);
    if (!sum.must_carry || sum.uses_bins) lad_carry(total);
    return LAD_OK;
}
