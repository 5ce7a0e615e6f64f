/* Most blocks of numbers lie within a few dozen powers of two. Such a block is split, without error, into two integers
 * a number, and those are summed in vectors. The numbers of any other block go to bins, one for each sign and exponent,
 * or in a short sum straight to the total's digits.
 * This file must be compiled with IEEE arithmetic, and without contraction. */
#include "algo/accumulate.h"

#include "base/arith.h"

#include <float.h>

enum {
    BLOCK = LAD_READ_BLOCK,
    WORTH_BINS = 2048, ///< fewer numbers would not repay clearing the bins and emptying them
    WIDE_RUN = 15,     ///< blocks after a wide one that are taken to be wide too
    CARRY_RUN = 1024,  ///< blocks between carries, which is far within a total's room
    PLACES = 64,       ///< digits at which a double can begin
    MARGIN = LAD_DIGITS - PLACES,
};

#define LEADING_ONE (UINT64_C(1) << LAD_FRACTION_BITS)

typedef struct {
    lad_total *total;
    const double *ahead[2]; ///< where the next block may be, which is fetched while the bins are filled
    unsigned wide_blocks_left;
    bool may_use_bins, uses_bins;
    uint64_t bins[LAD_HEADS + 1]; ///< the last stays empty, and completes the last digit's
} accumulator;

LAD_ALWAYS_INLINE uint64_t fraction_of(uint64_t bits) { return bits & (LEADING_ONE - 1); }

/// Adds less than 2^33 to each digit. Returns false if a number is not finite, and the digits then mean nothing.
LAD_WIDEST static bool add_to_digits(int64_t *restrict digit, const double *restrict x, size_t n) {
    typedef int64_t pair __attribute__((vector_size(16), may_alias));
    _Alignas(64) uint64_t addends[2 * BLOCK], at[BLOCK];
    _Alignas(64) int64_t margined[2 * (MARGIN + PLACES + MARGIN)];
    int64_t *const sums = margined + 2 * MARGIN; // for each digit, what adds to it and what to the next
    uint64_t beyond = 0;
    for (size_t i = 0; i < sizeof margined / sizeof *margined; i++) margined[i] = 0;
    for (size_t i = 0; i < n; i++) {
        const uint64_t bits = lad_bits_of(x[i]), size = bits & INT64_MAX, exponent = size >> LAD_FRACTION_BITS,
                       place = exponent - (exponent != 0), shift = place % LAD_DIGIT_BITS, sign = 0 - (bits >> 63),
                       units = ((size - (place << LAD_FRACTION_BITS)) ^ sign) - sign;
        at[i] = (place - shift) / (LAD_DIGIT_BITS / sizeof(pair));
        addends[2 * i] = units << shift & UINT32_MAX;
        addends[2 * i + 1] = (uint64_t)((int64_t)units >> (LAD_DIGIT_BITS - shift));
        beyond |= size + LEADING_ONE;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < n; i++) *(pair *)(void *)((char *)sums + at[i]) += *(pair *)&addends[2 * i];
    for (ptrdiff_t i = 0; i < LAD_DIGITS; i++)
        digit[i] +=
            ((sums[2 * i] + sums[2 * i - 1]) & UINT32_MAX) + ((sums[2 * i - 2] + sums[2 * i - 3]) >> LAD_DIGIT_BITS);
    return !(beyond >> 63);
}

/// For any numbers, up to a block.
static void add_each(lad_total *total, const double *x, size_t n) {
    if (add_to_digits(total->digit, x, n)) return;
    for (size_t i = 0; i < n; i++) {
        total->infinities[0] |= !(x[i] <= DBL_MAX);
        total->infinities[1] |= !(x[i] >= -DBL_MAX);
    }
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
static bool add_narrow(lad_total *total, const double *x, size_t n) {
    const unsigned upper = (unsigned)lad_max_size(greatest_exponent(x, n) + 2, LAD_FRACTION_BITS + 1),
                   lower = upper - LAD_FRACTION_BITS;
    if (FLT_EVAL_METHOD != 0 || upper >= LAD_TOP_EXPONENT - 1) return false;
    uint64_t units[2];
    double rest[BLOCK];
    size_t inexact = split(x, n, anchor_at(upper), anchor_at(lower), units, rest);
    if (inexact > n / 16) return false;
    add_signed(total, units[0], upper);
    add_signed(total, units[1], lower);
    for (size_t i = 0, kept = 0; kept < inexact; i++) kept += (rest[kept] = rest[i]) != 0;
    if (inexact) add_each(total, rest, inexact);
    return true;
}

static __attribute__((cold, noinline)) void spill(accumulator *a, uint64_t *bin) {
    lad_add_units(a->total, *bin, (unsigned)(bin - a->bins));
    *bin = 0;
}

LAD_ALWAYS_INLINE void add_to_bin(accumulator *a, uint64_t bits) {
    uint64_t *bin = a->bins + (bits >> LAD_FRACTION_BITS);
    if ((*bin += fraction_of(bits) | LEADING_ONE) > INT64_MAX) spill(a, bin);
}

/// Numbers of the least and the greatest exponent have no leading one, so their bins only show that they were there.
static void redo_abnormal(accumulator *a, const double *x, size_t n) {
    uint64_t *bins = a->bins, *negative = bins + LAD_HEADS / 2;
    if (!(bins[0] | bins[LAD_TOP_EXPONENT] | negative[0] | negative[LAD_TOP_EXPONENT])) return;
    bins[0] = bins[LAD_TOP_EXPONENT] = negative[0] = negative[LAD_TOP_EXPONENT] = 0;
    double abnormal[BLOCK];
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        const uint64_t twice = lad_bits_of(x[i]) << 1;
        if (twice - 1 < 2 * LEADING_ONE - 1 || twice >= 2 * LEADING_ONE * LAD_TOP_EXPONENT) abnormal[kept++] = x[i];
    }
    if (kept) add_each(a->total, abnormal, kept);
}

/// Kept out of line, where compilers address the bins in fewer instructions.
static __attribute__((noinline)) void add_to_bins(accumulator *a, const double *x, size_t n) {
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

/// Adds the bins of one sign, those of a digit at a time. They start at the least normal exponent.
LAD_WIDEST static void empty_bins(int64_t *restrict digit, const uint64_t *restrict bins, int64_t sign) {
    for (size_t i = 0; i < LAD_HEADS / 2 / LAD_DIGIT_BITS; i++, bins += LAD_DIGIT_BITS) {
        uint64_t parts[3] = {0};
        for (uint64_t shift = 0; shift < LAD_DIGIT_BITS; shift++) {
            const uint64_t upper = bins[shift] >> (LAD_DIGIT_BITS - shift);
            parts[0] += bins[shift] << shift & UINT32_MAX;
            parts[1] += upper & UINT32_MAX;
            parts[2] += upper >> LAD_DIGIT_BITS;
        }
        for (size_t k = 0; k < 3; k++) digit[i + k] += sign * (int64_t)parts[k];
    }
}

static void add_block(accumulator *a, const double *x, size_t n) {
    if (a->wide_blocks_left)
        a->wide_blocks_left--;
    else if (add_narrow(a->total, x, n))
        return;
    else
        a->wide_blocks_left = WIDE_RUN;
    if (a->may_use_bins)
        add_to_bins(a, x, n);
    else
        add_each(a->total, x, n);
}

LAD_WIDEST static const double *multiply(const double *x, const double *y, size_t n, double *restrict products) {
    for (size_t i = 0; i < n; i++) products[i] = x[i] * y[i];
    return products;
}

/// A guess from the first few numbers, which spares a short sum the attempt to split them.
static bool looks_wide(const double *x, size_t n) {
    enum { FEW = 8 };
    if (n < FEW) return false;
    uint64_t least = UINT64_MAX, greatest = 0;
    for (size_t i = 0; i < FEW; i++) {
        const uint64_t twice = lad_bits_of(x[i]) << 1;
        least = twice - 1 < least ? twice - 1 : least; // which passes over zeros
        greatest = twice > greatest ? twice : greatest;
    }
    return greatest > least && greatest - least > 2 * LEADING_ONE * LAD_FRACTION_BITS;
}

void lad_accumulate_block(lad_total *total, const double *x, const double *y, size_t n) {
    double products[BLOCK];
    *total = (lad_total){0};
    if (y) x = multiply(x, y, n, products);
    if (looks_wide(x, n) || !add_narrow(total, x, n)) add_each(total, x, n);
}

lad_err lad_accumulate_exactly(lad_total *total, lad_reader *a, lad_reader *b) {
    accumulator sum;
    double products[BLOCK];
    *total = (lad_total){0};
    sum.total = total;
    sum.wide_blocks_left = 0;
    sum.may_use_bins = a->count >= WORTH_BINS;
    sum.uses_bins = false;
    for (size_t first = 0; first < a->count; first += BLOCK) {
        LAD_TRY(lad_read_block(a, first));
        if (b) LAD_TRY(lad_read_block(b, first));
        sum.ahead[0] = a->block + a->n;
        sum.ahead[1] = (b ? b : a)->block + a->n;
        add_block(&sum, b ? multiply(a->block, b->block, a->n, products) : a->block, a->n);
        if (first / BLOCK % CARRY_RUN == CARRY_RUN - 1) lad_carry(total);
    }
    if (sum.uses_bins) {
        empty_bins(total->digit, sum.bins + 1, 1);
        empty_bins(total->digit, sum.bins + LAD_HEADS / 2 + 1, -1);
    }
    lad_carry(total);
    return LAD_OK;
}
