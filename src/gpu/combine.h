/* What one GPU thread does to combine a number. It gives the bits that the host's code does, but for a NaN's payload.
 */
#ifndef LAD_GPU_COMBINE_H
#define LAD_GPU_COMBINE_H

#include "gpu/thread.h"

/// `sign` is the bit that makes them negative, or 0.
LAD_GPU uint64_t lad_gpu_combine_integers(lad_device_op op, uint64_t a, uint64_t b, uint64_t sign) {
    switch (op) {
    case LAD_DEVICE_SUM: return a + b;
    case LAD_DEVICE_PROD: return a * b;
    case LAD_DEVICE_MIN: return (a ^ sign) < (b ^ sign) ? a : b;
    case LAD_DEVICE_MAX: return (a ^ sign) > (b ^ sign) ? a : b;
    case LAD_DEVICE_LAND: return a && b;
    case LAD_DEVICE_LOR: return a || b;
    case LAD_DEVICE_LXOR: return !a != !b;
    case LAD_DEVICE_BAND: return a & b;
    case LAD_DEVICE_BOR: return a | b;
    default: return a ^ b;
    }
}

/// On their bits, which order as integers do once those of negative numbers are inverted.
LAD_GPU uint64_t lad_gpu_extreme(lad_device_op op, uint64_t a, uint64_t b, size_t size) {
    const uint64_t sign = UINT64_C(1) << (8 * size - 1), leading_one = UINT64_C(1) << (size == 4 ? 23 : 52);
    const uint64_t infinity = sign - leading_one, rest = sign - 1;
    if ((a & rest) > infinity || (b & rest) > infinity) return infinity | leading_one >> 1;
    const bool less = (a ^ sign ^ (a & sign ? rest : 0)) < (b ^ sign ^ (b & sign ? rest : 0));
    return less == (op == LAD_DEVICE_MIN) ? a : b;
}

LAD_GPU void lad_gpu_combine(const lad_device_numbers *n, size_t i) {
    if (i >= n->count) return;
    char *left = n->left + i * n->size;
    const char *right = n->right + i * n->size;
    const bool adds = n->op == LAD_DEVICE_SUM, computes = n->is_real && (adds || n->op == LAD_DEVICE_PROD);
    if (computes && n->size == sizeof(float)) {
        const float a = *(const float *)(void *)left, b = *(const float *)(const void *)right;
        *(float *)(void *)left = adds ? a + b : a * b;
    } else if (computes) {
        const double a = *(const double *)(void *)left, b = *(const double *)(const void *)right;
        *(double *)(void *)left = adds ? a + b : a * b;
    } else {
        const uint64_t a = lad_gpu_load(left, n->size).low, b = lad_gpu_load(right, n->size).low;
        const uint64_t sign = n->is_signed ? UINT64_C(1) << (8 * n->size - 1) : 0;
        const lad_gpu_word word = {
            n->is_real ? lad_gpu_extreme(n->op, a, b, n->size) : lad_gpu_combine_integers(n->op, a, b, sign), 0};
        lad_gpu_store(left, word, n->size);
    }
}

#endif
