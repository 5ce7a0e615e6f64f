/* A sum of doubles, held exactly as one long integer. Totals add as arrays of int64_t do, so MPI_SUM combines them. */
#ifndef LAD_ALGO_TOTAL_H
#define LAD_ALGO_TOTAL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/// A double spans 2098 bits, and 2^63 terms need 63 more.
enum { LAD_DIGIT_BITS = 32, LAD_DIGITS = 68 };

/// Valid when zeroed. Digit i counts units of 2^(32 i - 1074), and has room for 2^30 additions between carries.
typedef struct {
    int64_t digit[LAD_DIGITS];
    int64_t infinities[2]; ///< positive and negative; a NaN counts as one of each
} lad_total;

enum { LAD_TOTAL_WORDS = sizeof(lad_total) / sizeof(int64_t) };

/* A double's bits. Its head is the sign and the exponent. */
enum { LAD_FRACTION_BITS = 52, LAD_TOP_EXPONENT = 0x7FF, LAD_HEADS = 1 << 12, LAD_LEAST_POWER = -1074 };

static inline uint64_t lad_bits_of(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double lad_double_of(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/// Adds `units` of the last place of a finite double that has this head.
static inline void lad_add_units(lad_total *total, uint64_t units, unsigned head) {
    const unsigned exponent = head & LAD_TOP_EXPONENT, place = exponent - (exponent != 0);
    const unsigned shift = place % LAD_DIGIT_BITS;
    const int64_t sign = head > LAD_TOP_EXPONENT ? -1 : 1;
    const uint64_t upper = units >> (LAD_DIGIT_BITS - shift);
    int64_t *digit = total->digit + place / LAD_DIGIT_BITS;
    digit[0] += sign * (uint32_t)(units << shift);
    digit[1] += sign * (uint32_t)upper;
    digit[2] += sign * (int64_t)(upper >> LAD_DIGIT_BITS);
}

/// Brings every digit below 2^33 in magnitude.
void lad_carry(lad_total *total);

/* These two overwrite the digits. */

/// For a finite total that is not negative: the least p for which it is below 2^p, or LAD_LEAST_POWER for zero.
int lad_power_above(lad_total *total);

/// To the nearest double, and a tie to the even one. It uses integers alone.
double lad_round_total(lad_total *total);

#endif
