#include "algo/total.h"

#include "base/arith.h"

#include <math.h>

LAD_WIDEST static void carry_once(int64_t *digit) {
    int64_t carries[LAD_DIGITS - 1];
    for (int i = 0; i < LAD_DIGITS - 1; i++) carries[i] = digit[i] >> LAD_DIGIT_BITS, digit[i] &= UINT32_MAX;
    for (int i = 0; i < LAD_DIGITS - 1; i++) digit[i + 1] += carries[i];
}

void lad_carry(lad_total *total) { carry_once(total->digit); }

/// The digits from `low` to `top`. All others are zero, or cannot change how it rounds.
typedef struct {
    int64_t *digit;
    int low, top;
    bool negative;
} magnitude;

/// Multiplies by the sign, and leaves all digits but the top one between 0 and 2^32 - 1.
static void normalize(const magnitude *m, int64_t sign) {
    int64_t carry = 0;
    for (int i = m->low; i < m->top; i++) {
        carry += sign * m->digit[i];
        m->digit[i] = (uint32_t)carry;
        carry >>= LAD_DIGIT_BITS;
    }
    m->digit[m->top] = sign * m->digit[m->top] + carry;
}

/// Whether a carry into this digit, or a borrow from it, would stop there.
static bool is_mixed(int64_t digit) { return digit != 0 && digit != UINT32_MAX; }

/// The digits below `low` add less than 2^32 of its units. If the next one is mixed, they cannot change those above
/// that, and the total is no tie. So the top few digits mostly decide, provided that they have not cancelled.
static bool narrow_to_top(magnitude *m) {
    enum { KEPT = 6, LEADING = 4 }; // a mixed digit LEADING places up leaves a whole significand above the next one
    const magnitude top = {m->digit, m->top - KEPT, m->top, false};
    if (top.low <= m->low) return false;
    normalize(&top, 1);
    if (!is_mixed(top.digit[top.low + 1]) || !is_mixed(top.digit[top.low + LEADING])) return false;
    m->low = top.low;
    return true;
}

static bool are_zero(const int64_t *digit) { return !(digit[0] | digit[1] | digit[2] | digit[3]); }

static magnitude magnitude_of(lad_total *total) {
    magnitude m = {total->digit, 0, LAD_DIGITS - 1, false};
    while (m.top > 3 && are_zero(m.digit + m.top - 3)) m.top -= 4;
    while (m.top > 0 && !m.digit[m.top]) m.top--;
    while (m.low + 3 < m.top && are_zero(m.digit + m.low)) m.low += 4;
    m.top += m.top < LAD_DIGITS - 1;
    if (!narrow_to_top(&m)) normalize(&m, 1);
    m.negative = m.digit[m.top] < 0;
    if (m.negative) normalize(&m, -1);
    while (m.top >= m.low && !m.digit[m.top]) m.top--;
    if (m.top < m.low) m.top = -1;
    return m;
}

static int length_in_bits(const magnitude *m) {
    return m->top < 0 ? 0 : m->top * LAD_DIGIT_BITS + lad_bit_length((uint64_t)m->digit[m->top]);
}

int lad_power_above(lad_total *total) {
    const magnitude m = magnitude_of(total);
    return length_in_bits(&m) + LAD_LEAST_POWER;
}

static uint64_t bits_from(const magnitude *m, int place) {
    const int64_t *digit = m->digit + place / LAD_DIGIT_BITS;
    const int shift = place % LAD_DIGIT_BITS;
    const uint64_t upper = (uint64_t)digit[2] << LAD_DIGIT_BITS | (uint64_t)digit[1];
    return upper << (LAD_DIGIT_BITS - shift) | (uint64_t)digit[0] >> shift;
}

static bool has_bits_below(const magnitude *m, int place) {
    int64_t any = m->digit[place / LAD_DIGIT_BITS] & ((INT64_C(1) << place % LAD_DIGIT_BITS) - 1);
    for (int i = m->low; i < place / LAD_DIGIT_BITS; i++) any |= m->digit[i];
    return any;
}

/// The significand's leading one, and a carry out of it, add themselves to the exponent.
static uint64_t round_magnitude(const magnitude *m) {
    const int dropped = length_in_bits(m) - (LAD_FRACTION_BITS + 1);
    if (dropped <= 0) return bits_from(m, 0);
    if (dropped >= LAD_TOP_EXPONENT - 1) return lad_bits_of((double)INFINITY);
    const uint64_t halves = bits_from(m, dropped - 1), kept = halves >> 1;
    const bool up = halves & 1 && (kept & 1 || has_bits_below(m, dropped - 1));
    return ((uint64_t)dropped << LAD_FRACTION_BITS) + kept + up;
}

double lad_round_total(lad_total *total) {
    const bool up = total->infinities[0], down = total->infinities[1];
    if (up || down) return (double)(!down ? INFINITY : !up ? -INFINITY : NAN);
    const magnitude m = magnitude_of(total);
    return lad_double_of((uint64_t)m.negative << 63 | round_magnitude(&m));
}
