/* A global array as a file holds it. */
#ifndef LAD_IO_STORED_H
#define LAD_IO_STORED_H

#include "io/dtype.h"
#include "io/path.h"

typedef struct lad_stored lad_stored;

/// It is the first member of each format's own struct.
struct lad_stored {
    lad_dtype array; ///< its axes are the array's
    bool fortran_order;
    /// Local. Reads or writes n neighbouring elements, as they are in the file.
    lad_err (*move)(lad_stored *s, size_t first, size_t n, char *elements, bool write);
    const lad_open_file *file; ///< or NULL, where only HDF5 has it open
};

#endif
