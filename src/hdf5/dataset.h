/* A dataset as a stored array. The operation's arena closes it. */
#ifndef LAD_HDF5_DATASET_H
#define LAD_HDF5_DATASET_H

#include "hdf5/handles.h"
#include "io/stored.h"

typedef struct {
    lad_stored stored;
    hid_t id, space;
    hid_t type; ///< of its elements in memory
} lad_h5_dataset;

/// Collective, and fails on all ranks or on none. `d` has its `stored.array` and `type`.
lad_err lad_h5_create_dataset(lad_operation *op, hid_t where, const char *name, lad_h5_dataset *d);

/// Local.
lad_err lad_h5_open_dataset(lad_arena *arena, hid_t where, const char *name, lad_h5_dataset *d);

#endif
