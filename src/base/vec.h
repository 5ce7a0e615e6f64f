/* Vectors of any element type. */
#ifndef LAD_BASE_VEC_H
#define LAD_BASE_VEC_H

#include "base/error.h"

/// The layout of every lad_vec(T).
typedef struct __attribute__((may_alias)) {
    char *data;
    size_t len, cap;
} lad_any_vec;

/// Makes room for n elements. It at least doubles the capacity, so that repeated growth takes linear time.
lad_err lad_vec_grow(lad_any_vec *vec, size_t n, size_t size);

/// Adds n elements, not initialised, and returns the first; or NULL with the error set.
void *lad_vec_extend(lad_any_vec *vec, size_t n, size_t size);

#endif
