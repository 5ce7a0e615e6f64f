/* Numbers to and from text, exactly. */
#include "object/json/text.h"
#include "type/float16.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#ifdef __SIZEOF_INT128__
typedef __uint128_t widest;
#else
typedef uint64_t widest;
#endif

lad_err lad_in_c_locale(lad_err (*work)(void *context), void *context) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    LAD_REQUIRE(plain, LAD_ERR_NO_MEMORY, "cannot allocate the C locale");
    const locale_t users = uselocale(plain);
    const lad_err err = work(context);
    uselocale(users);
    freelocale(plain);
    return err;
}

/// Where a number of `size` bytes lies inside a `widest`.
static char *low_bytes(widest *bits, size_t size) {
    return (char *)bits + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof *bits - size : 0);
}

static widest load_bits(const char *at, size_t size) {
    widest bits = 0;
    memcpy(low_bytes(&bits, size), at, size);
    return bits;
}

static widest all_ones(size_t size) { return ~(widest)0 >> 8 * (sizeof(widest) - size); }

/// A char counts as unsigned, whatever this machine makes of it.
static bool is_signed(lad_basic basic) { return lad_basics[basic].family == LAD_SIGNED && basic != LAD_CHAR; }

static lad_phrase integer_text(const char *at, lad_basic basic) {
    const size_t size = lad_basics[basic].size;
    widest magnitude = load_bits(at, size);
    const bool negative = is_signed(basic) && magnitude >> (8 * size - 1);
    if (negative) magnitude = -magnitude & all_ones(size);
    char digits[48], *first = digits + sizeof digits;
    *--first = '\0';
    do *--first = (char)('0' + (int)(magnitude % 10));
    while (magnitude /= 10);
    return lad_phrase_of("%s%s", negative ? "-" : "", first);
}

static long double load_real(const char *at, lad_basic basic) {
    union {
        uint16_t e;
        float f;
        double d;
        long double g;
    } x = {.g = 0};
    memcpy(&x, at, lad_basics[basic].size);
    if (basic == LAD_FLOAT16) return lad_from_float16(x.e);
    return basic == LAD_FLOAT ? x.f : basic == LAD_DOUBLE ? x.d : x.g;
}

/// Rounds once, to the type itself; but libc reads no _Float16.
static void store_real(const char *text, lad_basic basic, char *at) {
    if (basic == LAD_FLOAT16)
        memcpy(at, &(uint16_t){lad_to_float16(strtold(text, NULL))}, sizeof(uint16_t));
    else if (basic == LAD_FLOAT)
        memcpy(at, &(float){strtof(text, NULL)}, sizeof(float));
    else if (basic == LAD_DOUBLE)
        memcpy(at, &(double){strtod(text, NULL)}, sizeof(double));
    else
        memcpy(at, &(long double){strtold(text, NULL)}, sizeof(long double));
}

/// A NaN that is not the usual one is given by its bits, except a long double's.
static lad_phrase nan_text(const char *at, lad_basic basic, bool negative) {
    const size_t size = lad_basics[basic].size;
    const char *name = negative ? "-NaN" : "NaN";
    char usual[sizeof(long double)];
    store_real(name, basic, usual);
    if (basic == LAD_LDOUBLE || memcmp(at, usual, size) == 0) return lad_phrase_of("%s", name);
    return lad_phrase_of("NaN:%" PRIx64, (uint64_t)load_bits(at, size));
}

lad_phrase lad_number_text(const char *at, lad_basic basic, bool *is_number) {
    *is_number = true;
    if (lad_basics[basic].family != LAD_REAL) return integer_text(at, basic);
    const long double x = load_real(at, basic);
    *is_number = isfinite(x);
    if (isnan(x)) return nan_text(at, basic, signbit(x));
    if (isinf(x)) return lad_phrase_of("%sInfinity", x < 0 ? "-" : "");
    const int sure_digits = basic == LAD_FLOAT16 ? 3 : basic == LAD_FLOAT ? FLT_DIG : DBL_DIG;
    for (int digits = sure_digits;; digits++) { // the fewest from there on that read back
        const lad_phrase text = lad_phrase_of("%.*Lg", digits, x);
        char back[sizeof x];
        store_real(text.text, basic, back);
        if (load_real(back, basic) == x || digits > DECIMAL_DIG)
            return strpbrk(text.text, ".e") ? text : lad_phrase_of("%s.0", text.text);
    }
}

/// The number as the user wrote it, without the exponent that the scan gave it.
static lad_phrase as_written(const char *text) {
    const size_t length = strlen(text);
    return lad_phrase_of(
        "%.*s", (int)lad_min_size(60, length > 2 && strcmp(text + length - 2, "e0") == 0 ? length - 2 : length), text);
}

static lad_err out_of_range(const char *text, lad_basic basic) {
    return LAD_FAIL(LAD_ERR_RANGE, "%s does not fit in %s", as_written(text).text, lad_basics[basic].type->name);
}

/// Works on the decimal digits, so that 1.0 and 1e3 are integers and no size is rounded.
static lad_err read_integer(const char *text, lad_basic basic, char *at) {
    const bool negative = *text == '-';
    const char *digit = text + negative, *end = digit + strcspn(digit, "eE");
    const long exponent = *end ? strtol(end + 1, NULL, 10) : 0, bound = 1L << 30;
    long places = (long)strcspn(digit, ".eE") + (exponent > bound ? bound : exponent < -bound ? -bound : exponent);
    widest magnitude = 0;
    for (; digit < end || (places > 0 && magnitude); places--) {
        digit += *digit == '.';
        const unsigned value = digit < end ? (unsigned)(*digit++ - '0') : 0;
        LAD_REQUIRE(places > 0 || !value, LAD_ERR_RANGE, "%s is not a whole number", as_written(text).text);
        if (places <= 0) continue;
        if (magnitude > (~(widest)0 - value) / 10) return out_of_range(text, basic);
        magnitude = magnitude * 10 + value;
    }
    const size_t size = lad_basics[basic].size;
    const widest most = is_signed(basic) ? (all_ones(size) >> 1) + negative : negative ? 0 : all_ones(size);
    if (magnitude > most) return out_of_range(text, basic);
    if (negative) magnitude = -magnitude;
    memcpy(at, low_bytes(&magnitude, size), size);
    return LAD_OK;
}

static lad_err read_special(const char *text, lad_basic basic, char *at) {
    const char *name = text + (*text == '-');
    if (strcmp(name, "Infinity") == 0 || strcmp(name, "NaN") == 0) {
        store_real(text, basic, at);
        return LAD_OK;
    }
    const size_t size = lad_basics[basic].size;
    if (basic != LAD_LDOUBLE && strncmp(text, "NaN:", 4) == 0 && strspn(text + 4, "0123456789abcdef") == 2 * size &&
        !text[4 + 2 * size]) {
        widest bits = strtoull(text + 4, NULL, 16);
        memcpy(at, low_bytes(&bits, size), size);
        if (isnan(load_real(at, basic))) return LAD_OK;
    }
    return LAD_FAIL(LAD_ERR_FORMAT, "expected a number, \"Infinity\", \"-Infinity\" or \"NaN\", but found a string");
}

lad_err lad_number_read(const char *text, bool is_number, lad_basic basic, char *at) {
    if (lad_basics[basic].family != LAD_REAL) return read_integer(text, basic, at);
    if (!is_number) return read_special(text, basic, at);
    store_real(text, basic, at);
    const long double x = load_real(at, basic);
    const bool is_zero = strspn(text, "-0.") == strcspn(text, "eE");
    return isinf(x) || (x == 0 && !is_zero) ? out_of_range(text, basic) : LAD_OK;
}
