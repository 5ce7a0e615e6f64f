/* Done by arithmetic that is exact in any binary format, so that one piece of code serves x87, binary64 and binary128.
 */
#include "pack/quad.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    BIAS = 16383,
    TOP_EXPONENT = 0x7FFF,
    HIGH_BITS = 48,                                               ///< of the fraction, in the first 8 bytes
    VALUE_BYTES = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double), ///< x87's format is followed by padding
};

#define HIDDEN_BIT (UINT64_C(1) << HIGH_BITS)

void lad_quad_write(char *quad, const char *native) {
    long double x;
    memcpy(&x, native, sizeof x);
    uint64_t high = 0, low = 0;
    if (!isfinite(x)) {
        high = (uint64_t)TOP_EXPONENT << HIGH_BITS | (isnan(x) ? HIDDEN_BIT >> 1 : 0);
    } else if (x != 0) {
        int exponent;
        frexpl(x, &exponent);
        exponent = exponent - 1 < 1 - BIAS ? 1 - BIAS : exponent - 1;
        const long double scaled = ldexpl(fabsl(x), HIGH_BITS - exponent);
        high = (uint64_t)scaled;
        low = (uint64_t)ldexpl(scaled - (long double)high, 64);
        high += (uint64_t)(exponent + BIAS - 1) << HIGH_BITS; // a normal number's hidden bit adds the last 1
    }
    if (signbit(x)) high |= UINT64_C(1) << 63;
    for (int i = 0; i < LAD_QUAD_SIZE; i++) quad[i] = (char)((i < 8 ? high : low) >> (56 - 8 * (i % 8)));
}

bool lad_quad_read(char *native, const char *quad) {
    uint64_t word[2] = {0, 0};
    for (int i = 0; i < LAD_QUAD_SIZE; i++) word[i / 8] = word[i / 8] << 8 | (unsigned char)quad[i];
    const int field = (int)(word[0] >> HIGH_BITS) & TOP_EXPONENT;
    const uint64_t high = word[0] & (HIDDEN_BIT - 1);
    long double x = high || word[1] ? (long double)NAN : (long double)INFINITY;
    if (field != TOP_EXPONENT) {
        const long double significand =
            (long double)(field ? high | HIDDEN_BIT : high) + ldexpl((long double)word[1], -64);
        x = ldexpl(significand, (field ? field : 1) - BIAS - HIGH_BITS);
    }
    if (word[0] >> 63) x = -x;
    memset(native, 0, sizeof x);
    memcpy(native, &x, VALUE_BYTES);
    return field == TOP_EXPONENT || isfinite(x);
}
