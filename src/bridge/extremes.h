/* The minimum and maximum of float and double. Any NaN gives NaN, and -0 is below +0. MPI's own operations give a
 * result that depends on the order of the operands, and so differs between ranks. Nothing need be aligned. */
#ifndef LAD_BRIDGE_EXTREMES_H
#define LAD_BRIDGE_EXTREMES_H

#include "type/basic.h"

#include <math.h>
#include <string.h>

typedef struct {
    lad_basic key; ///< the signed integer of the same size

    /// right = the greater, or the lesser, of left and right.
    void (*combine)(bool greater, size_t n, const char *left, char *right);

    /// Maps numbers to keys, of which the largest is the one to choose. `keys` may be `numbers`.
    void (*to_keys)(bool greater, size_t n, const char *numbers, char *keys);
    void (*from_keys)(bool greater, size_t n, char *keys);
} lad_extremes;

extern const lad_extremes lad_float_extremes, lad_double_extremes;

/// NULL for any other type.
static inline const lad_extremes *lad_extremes_of(lad_basic basic) {
    return basic == LAD_FLOAT ? &lad_float_extremes : basic == LAD_DOUBLE ? &lad_double_extremes : NULL;
}

#define LAD_NAN_float UINT32_C(0x7FC00000)
#define LAD_NAN_double UINT64_C(0x7FF8000000000000)

// clang-format off
/* T is the number, and U an unsigned integer of its size. */
#define LAD_KEYS_OF(T, U)                                                                                              \
    static inline T lad_load_##T(const char *at, size_t i) {                                                           \
        T x;                                                                                                           \
        return memcpy(&x, at + i * sizeof x, sizeof x), x;                                                             \
    }                                                                                                                  \
    static inline U lad_bits_of_##T(T x) {                                                                             \
        U bits;                                                                                                        \
        return memcpy(&bits, &x, sizeof x), bits;                                                                      \
    }                                                                                                                  \
    static inline U lad_sign_##T(bool negative) { return (U)negative << (8 * sizeof(U) - 1); }                         \
                                                                                                                       \
    /* Negative numbers have their order reversed. Doing it twice undoes it. */                                        \
    static inline U lad_ordered_##T(U bits) { return bits ^ -(bits >> (8 * sizeof(U) - 1)) >> 1; }                     \
                                                                                                                       \
    /* The usual NaN, as a key, lies above infinity. */                                                                \
    static inline void lad_##T##_to_keys(bool greater, size_t n, const char *numbers, char *keys) {                    \
        const U flip = lad_sign_##T(!greater);                                                                         \
        for (size_t i = 0; i < n; i++) {                                                                               \
            const T x = lad_load_##T(numbers, i);                                                                      \
            const U usual = lad_ordered_##T(lad_bits_of_##T(x) ^ flip);                                                \
            memcpy(keys + i * sizeof(U), &(U){isunordered(x, x) ? LAD_NAN_##T : usual}, sizeof(U));                    \
        }                                                                                                              \
    }                                                                                                                  \
                                                                                                                       \
    static inline void lad_##T##_from_keys(bool greater, size_t n, char *keys) {                                       \
        const U flip = lad_sign_##T(!greater);                                                                         \
        for (size_t i = 0; i < n; i++) {                                                                               \
            U bits;                                                                                                    \
            memcpy(&bits, keys + i * sizeof(U), sizeof(U));                                                            \
            memcpy(keys + i * sizeof(U), &(U){bits == LAD_NAN_##T ? bits : lad_ordered_##T(bits) ^ flip}, sizeof(U));  \
        }                                                                                                              \
    }

LAD_KEYS_OF(float, uint32_t)
LAD_KEYS_OF(double, uint64_t)
// clang-format on

/* For a few numbers, which do not repay a call. */

static inline void lad_few_to_keys(lad_basic basic, bool greater, size_t n, const void *numbers, void *keys) {
    basic == LAD_FLOAT ? lad_float_to_keys(greater, n, numbers, keys) : lad_double_to_keys(greater, n, numbers, keys);
}

static inline void lad_few_from_keys(lad_basic basic, bool greater, size_t n, void *keys) {
    basic == LAD_FLOAT ? lad_float_from_keys(greater, n, keys) : lad_double_from_keys(greater, n, keys);
}

#endif
