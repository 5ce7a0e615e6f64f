/* MPI's datatypes for the basic types. */
#ifndef LAD_BRIDGE_BASICS_H
#define LAD_BRIDGE_BASICS_H

#include "bridge/guard.h"
#include "type/basic.h"

/// MPI_DATATYPE_NULL for LAD_MIXED, and for the 128-bit integers and _Float16, which MPI lacks.
extern MPI_Datatype lad_mpi_basics[LAD_BASIC_COUNT] __attribute__((visibility("hidden")));

/// The least count of each that one call of MPI cannot take: 0 for those that it lacks.
extern size_t lad_too_many[LAD_BASIC_COUNT] __attribute__((visibility("hidden")));

void lad_basics_begin(void);

/// A number that MPI lacks or misplaces is one block of its parts with this stride, which means nothing to MPI but
/// can be decoded.
static inline MPI_Aint lad_number_mark(lad_basic basic) { return 0x4C414400 + (MPI_Aint)basic; }

/// Those parts: reals for a complex number, bytes for one that MPI lacks; LAD_MIXED for any other.
static inline lad_basic lad_number_part(lad_basic basic) {
    if (basic == LAD_INT128 || basic == LAD_UINT128 || basic == LAD_FLOAT16) return LAD_BYTE;
    return lad_basics[basic].family == LAD_COMPLEX ? lad_basic_with(LAD_REAL, lad_basics[basic].size / 2) : LAD_MIXED;
}

#endif
