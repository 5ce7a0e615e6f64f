/* The minimum and maximum of float and double. Any NaN gives NaN, and -0 is below +0. MPI's own operations give a
 * result that depends on the order of the operands, and so differs between ranks. Nothing need be aligned. */
#ifndef LAD_BRIDGE_EXTREMES_H
#define LAD_BRIDGE_EXTREMES_H

#include "type/basic.h"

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

#endif
