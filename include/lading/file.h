/* Saving and loading distributed arrays, as NumPy's .npy files. See docs/files.md. */
#ifndef LADING_FILE_H
#define LADING_FILE_H

#include "distributed.h"

LAD_BEGIN_

typedef struct lad_file_opts {
    LAD_OPTIONS_HEAD_
} lad_file_opts;

typedef struct lad_load_opts {
    LAD_OPTIONS_HEAD_
    bool convert; ///< round numbers that the buffer's type cannot hold exactly
} lad_load_opts;

typedef struct lad_file_details {
    int ndim;
    ptrdiff_t shape[LAD_MAX_AXES];
    const lad_type *type; ///< of an element, laid out as C would; the caller frees it with lad_type_free
    uintptr_t spare_[8];
} lad_file_details;

/* All are collective, and fail on all ranks or on none. */

/// Writes the global array of a lad_on, or all ranks' rows of any other buffer. It replaces the file whole or not at
/// all, so other hard links keep the old contents.
lad_err lad_save(MPI_Comm comm, const char *path, const lad_buf *in, const lad_file_opts *opts);

/// The reverse, on any number of ranks. A vector gets its lad_share of the rows, with any further axes in a row.
/// An array without axes is one row. A zip loads any record by position. A nested name in lad_fields, such as box.low,
/// loads only from a file that was saved so. Numbers load into char as int8, or as uint8 if they are unsigned. To find
/// a value that does not fit, the file is read twice.
lad_err lad_load(MPI_Comm comm, const char *path, const lad_buf *out, const lad_load_opts *opts);

lad_err lad_file_info(MPI_Comm comm, const char *path, lad_file_details *out, const lad_file_opts *opts);

LAD_END_

#if LAD_MACROS_
#define lad_save(...) LAD_FILE_CALL_(lad_save, LAD_IN_, lad_file_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_load(...) LAD_FILE_CALL_(lad_load, LAD_OUT_, lad_load_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_file_info(...) LAD_FILE_CALL_(lad_file_info, LAD_UNWRAP_, lad_file_opts, #__VA_ARGS__, __VA_ARGS__)
#define LAD_FILE_CALL_(f, AS, T, text, comm, path, ...) \
    (f)(comm, path, AS(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(T, text, __VA_ARGS__))
#endif

#endif
