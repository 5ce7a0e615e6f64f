/* Between Lading's types and MPI's datatypes. All are local, and return their errors. See docs/types.md. */
#ifndef LADING_INTEROP_H
#define LADING_INTEROP_H

#include "runtime.h"

LAD_BEGIN_

/// A committed datatype that Lading owns. It lasts as long as the type, and no longer than MPI.
lad_err lad_type_to_mpi(const lad_type *type, MPI_Datatype *out);

/// Decodes any datatype, committed or not, with the bounds that MPI gives it. Free the result with lad_type_free.
lad_err lad_type_from_mpi(MPI_Datatype datatype, const lad_type **out);

/// The three arguments that an MPI function takes for a buffer.
typedef struct lad_mpi_buf {
    void *data;
    int count;
    MPI_Datatype type; ///< committed, and Lading's
    struct lad_node *held_;
} lad_mpi_buf;

/// Describes any buffer but a lad_value where it lies, at its present length.
lad_err lad_buf_to_mpi(const lad_buf *b, lad_mpi_buf *out);

/// Lets the datatype go, and zeroes *b. MPI operations already started with it are not affected.
void lad_mpi_buf_free(lad_mpi_buf *b);

LAD_END_

#if LAD_MACROS_
#define lad_type_to_mpi(type, out) LAD_LOCATED_(lad_type_to_mpi, type, out)
#define lad_type_from_mpi(datatype, out) LAD_LOCATED_(lad_type_from_mpi, datatype, out)
#define lad_buf_to_mpi(b, out) LAD_LOCATED_(lad_buf_to_mpi, LAD_IN_(b), out)
#endif

#endif
