/* The files between lad_h5_create and lad_h5_close. */
#ifndef LAD_HDF5_CREATED_H
#define LAD_HDF5_CREATED_H

#include "hdf5/handles.h"
#include "io/replace.h"

typedef struct lad_h5_created {
    struct lad_h5_created *next;
    hid_t id;
    MPI_Group ranks;
    bool leads;     ///< this is rank 0
    size_t settled; ///< for rank 0: the bytes before this have their room on the disk
    const char *site;
    lad_err spoiled; ///< the first failure of a write
    char cause[512];
    lad_replacement replacement;
    char path[];
} lad_h5_created;

/// The one that a file or a group is in, or NULL.
lad_h5_created *lad_h5_find_created(hid_t where);

/// Keeps the file from replacing the old one, for the last error. With NULL it does so for all, since any may be meant.
void lad_h5_spoil(const lad_operation *op, const lad_h5_created *file, lad_err err);

/// After a whole dataset was written. It spares the close a search for holes in that.
void lad_h5_settle(lad_h5_created *file, hid_t dataset);

/// Collective. Refuses a file that is not open on the operation's ranks, whose changes would hang or get lost.
lad_err lad_h5_check_ranks(lad_operation *op, hid_t where);

#endif
