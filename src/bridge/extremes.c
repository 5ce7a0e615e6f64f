/* The loops have no branches, so that compilers vectorise them. */
#include "bridge/extremes.h"

#include "base/arith.h"

#include <math.h>
#include <string.h>

// clang-format off
/* T is the number, and U an unsigned integer of its size. */
#define EXTREMES(T, U, key, quiet_nan)                                                                         \
    static inline T load_##T(const char *at, size_t i) {                                                       \
        T x;                                                                                                   \
        return memcpy(&x, at + i * sizeof x, sizeof x), x;                                                     \
    }                                                                                                          \
    static inline U bits_of_##T(T x) {                                                                         \
        U bits;                                                                                                \
        return memcpy(&bits, &x, sizeof x), bits;                                                              \
    }                                                                                                          \
    static inline U sign_##T(bool negative) { return (U)negative << (8 * sizeof(U) - 1); }                     \
                                                                                                               \
    /* Negative numbers have their order reversed. Doing it twice undoes it. */                                \
    static inline U ordered_##T(U bits) { return bits ^ -(bits >> (8 * sizeof(U) - 1)) >> 1; }                 \
                                                                                                               \
    /* The minimum is the negative of the negatives' maximum. Of two zeros, the and of the bits is the greater. */ \
    LAD_WIDEST static void combine_##T(bool greater, size_t n, const char *restrict left, char *restrict right) { \
        const U flip = sign_##T(!greater);                                                                     \
        for (size_t i = 0; i < n; i++) {                                                                       \
            const U x = bits_of_##T(load_##T(left, i)) ^ flip, y = bits_of_##T(load_##T(right, i)) ^ flip;     \
            const T a = load_##T((const char *)&x, 0), b = load_##T((const char *)&y, 0);                      \
            const U chosen = (bits_of_##T(a > b ? a : b) & bits_of_##T(b > a ? b : a)) ^ flip;                 \
            memcpy(right + i * sizeof(U), &(U){isunordered(a, b) ? (quiet_nan) : chosen}, sizeof(U));          \
        }                                                                                                      \
    }                                                                                                          \
                                                                                                               \
    /* The usual NaN, as a key, lies above infinity. */                                                        \
    LAD_WIDEST static void to_keys_##T(bool greater, size_t n, const char *numbers, char *keys) {              \
        const U flip = sign_##T(!greater);                                                                     \
        for (size_t i = 0; i < n; i++) {                                                                       \
            const T x = load_##T(numbers, i);                                                                  \
            const U usual = ordered_##T(bits_of_##T(x) ^ flip);                                                \
            memcpy(keys + i * sizeof(U), &(U){isunordered(x, x) ? (quiet_nan) : usual}, sizeof(U));            \
        }                                                                                                      \
    }                                                                                                          \
                                                                                                               \
    LAD_WIDEST static void from_keys_##T(bool greater, size_t n, char *keys) {                                 \
        const U flip = sign_##T(!greater);                                                                     \
        for (size_t i = 0; i < n; i++) {                                                                       \
            U bits;                                                                                            \
            memcpy(&bits, keys + i * sizeof(U), sizeof(U));                                                    \
            memcpy(keys + i * sizeof(U), &(U){bits == (quiet_nan) ? bits : ordered_##T(bits) ^ flip}, sizeof(U)); \
        }                                                                                                      \
    }                                                                                                          \
    const lad_extremes lad_##T##_extremes = {key, combine_##T, to_keys_##T, from_keys_##T};

EXTREMES(float, uint32_t, LAD_INT, UINT32_C(0x7FC00000))
EXTREMES(double, uint64_t, LAD_LLONG, UINT64_C(0x7FF8000000000000))
// clang-format on
