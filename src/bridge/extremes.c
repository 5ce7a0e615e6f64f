/* The loops have no branches, so that compilers vectorise them. */
#include "bridge/extremes.h"

#include "base/arith.h"

// clang-format off
/* T is the number, and U an unsigned integer of its size. */
#define EXTREMES(T, U, key)                                                                                            \
    /* The minimum is the negative of the negatives' maximum. Of two zeros, the and of the bits is the greater. */     \
    LAD_WIDEST static void combine_##T(bool greater, size_t n, const char *restrict left, char *restrict right) {      \
        const U flip = lad_sign_##T(!greater);                                                                         \
        for (size_t i = 0; i < n; i++) {                                                                               \
            const U x = lad_bits_of_##T(lad_load_##T(left, i)) ^ flip, y = lad_bits_of_##T(lad_load_##T(right, i)) ^ flip; \
            const T a = lad_load_##T((const char *)&x, 0), b = lad_load_##T((const char *)&y, 0);                      \
            const U chosen = (lad_bits_of_##T(a > b ? a : b) & lad_bits_of_##T(b > a ? b : a)) ^ flip;                 \
            memcpy(right + i * sizeof(U), &(U){isunordered(a, b) ? LAD_NAN_##T : chosen}, sizeof(U));                  \
        }                                                                                                              \
    }                                                                                                                  \
                                                                                                                       \
    LAD_WIDEST static void to_keys_##T(bool greater, size_t n, const char *numbers, char *keys) {                      \
        lad_##T##_to_keys(greater, n, numbers, keys);                                                                  \
    }                                                                                                                  \
    LAD_WIDEST static void from_keys_##T(bool greater, size_t n, char *keys) {                                         \
        lad_##T##_from_keys(greater, n, keys);                                                                         \
    }                                                                                                                  \
    const lad_extremes lad_##T##_extremes = {key, combine_##T, to_keys_##T, from_keys_##T};

EXTREMES(float, uint32_t, LAD_INT)
EXTREMES(double, uint64_t, LAD_LLONG)
// clang-format on
