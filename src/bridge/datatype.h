/* From nodes to MPI datatypes. There is one datatype for each layout, kept while any node of that layout lives. */
#ifndef LAD_BRIDGE_DATATYPE_H
#define LAD_BRIDGE_DATATYPE_H

#include "bridge/library.h"
#include "type/node.h"

/// MPI_DATATYPE_NULL for LAD_MIXED and for the 128-bit integers, which MPI lacks.
extern MPI_Datatype lad_mpi_basics[LAD_BASIC_COUNT];

/// A number that MPI lacks or misplaces is one block of its parts with this stride, which means nothing to MPI but
/// can be decoded.
static inline MPI_Aint lad_number_mark(lad_basic basic) { return 0x4C414400 + (MPI_Aint)basic; }

/// Those parts: reals for a complex number, bytes for a 128-bit integer; LAD_MIXED for any other.
static inline lad_basic lad_number_part(lad_basic basic) {
    if (basic == LAD_INT128 || basic == LAD_UINT128) return LAD_BYTE;
    return lad_basics[basic].family == LAD_COMPLEX ? lad_basic_with(LAD_REAL, lad_basics[basic].size / 2) : LAD_MIXED;
}

void lad_datatypes_begin(void);
void lad_datatypes_end(void);

/// The node's committed datatype, borrowed from it.
lad_err lad_datatype_of(lad_node *node, MPI_Datatype *out);

/// Builds a datatype that the caller owns.
lad_err lad_datatype_build(const lad_node *node, MPI_Datatype *out);

#endif
