/* Between dtypes and HDF5's datatypes, with h5py's conventions for what HDF5 lacks. The arena holds the results. */
#ifndef LAD_HDF5_DATATYPES_H
#define LAD_HDF5_DATATYPES_H

#include "hdf5/handles.h"
#include "io/dtype.h"

/// For one item of `t`.
lad_err lad_h5_type_of(const lad_dtype *t, lad_arena *arena, hid_t *out);

/// Describes the packed, native form of a file's datatype, and gives the datatype that has HDF5 read it so.
lad_err lad_h5_describe(hid_t stored, lad_arena *arena, lad_dtype *t, hid_t *native);

#endif
