#include "type/float16.h"

#include <math.h>

enum { SIGN = 0x8000, INFINITE = 0x7C00, QUIET_NAN = 0x7E00, FRACTION_BITS = 10, LEAST_EXPONENT = -14 };

double lad_from_float16(uint16_t bits) {
    const int magnitude = bits & ~SIGN, biased = magnitude >> FRACTION_BITS, steps = biased ? biased - 1 : 0;
    const double x = magnitude > INFINITE ? NAN
                     : magnitude == INFINITE
                         ? INFINITY
                         : ldexp(magnitude - (steps << FRACTION_BITS), steps + LEAST_EXPONENT - FRACTION_BITS);
    return bits & SIGN ? -x : x;
}

uint16_t lad_to_float16(long double x) {
    const int sign = signbit(x) ? SIGN : 0;
    if (isnan(x)) return (uint16_t)(sign | QUIET_NAN);
    if (fabsl(x) >= 0x1p16L) return (uint16_t)(sign | INFINITE);
    const int exponent = fabsl(x) < 0x1p-14L ? LEAST_EXPONENT : ilogbl(x);
    // The leading one, and a carry from rounding, both add to the exponent.
    const int significand = (int)lrintl(ldexpl(fabsl(x), FRACTION_BITS - exponent));
    return (uint16_t)(sign | (((exponent - LEAST_EXPONENT) << FRACTION_BITS) + significand));
}
