/* The header of NumPy's .npy format: a magic string, a version, a length, and a dictionary as Python writes it. */
#ifndef LAD_IO_NPY_H
#define LAD_IO_NPY_H

#include "base/vec.h"
#include "io/stored.h"

enum { LAD_NPY_PREFIX = 12, LAD_MAX_NPY_HEADER = 1 << 20 };

/// From the file's first n bytes, which are LAD_NPY_PREFIX or all that it has: the size of the whole header.
lad_err lad_npy_header_size(const char *prefix, size_t n, size_t *size);

/// For a whole header.
lad_err lad_parse_npy(const char *header, size_t size, lad_arena *arena, lad_stored *out);

/// For a packed, row-major array in this machine's byte order.
lad_err lad_print_npy(const lad_dtype *array, lad_any_vec *header);

#define LAD_NPY_MAGIC "\x93NUMPY"

#endif
