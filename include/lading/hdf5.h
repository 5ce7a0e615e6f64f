/* Checkpoints of many named arrays and objects, on parallel HDF5. Link with lading::hdf5. See docs/hdf5.md. */
#ifndef LADING_HDF5_H
#define LADING_HDF5_H

#include <hdf5.h>
#include <lading.h>

LAD_BEGIN_

/* All are collective, and fail on all ranks or on none. */

/// Begins a file that takes the place of `path` at lad_h5_close.
lad_err lad_h5_create(MPI_Comm comm, const char *path, hid_t *file, const lad_file_opts *opts);

/// Opens a file for reading.
lad_err lad_h5_open(MPI_Comm comm, const char *path, hid_t *file, const lad_file_opts *opts);

/// Closes the file, and sets *file to H5I_INVALID_HID. If a write to a created file has failed, so does this, and the
/// old file stays. It also stays if the program ends without this call.
lad_err lad_h5_close(MPI_Comm comm, hid_t *file, const lad_file_opts *opts);

/// As lad_save and lad_load, for a dataset under a file or a group. A lad_object is rank 0's, and is read on all ranks.
/// A name that exists is refused. Enums are read as their numbers. HDF5 prints nothing: its reason is in the message.
lad_err lad_h5_write(MPI_Comm comm, hid_t where, const char *name, const lad_buf *in, const lad_file_opts *opts);
lad_err lad_h5_read(MPI_Comm comm, hid_t where, const char *name, const lad_buf *out, const lad_load_opts *opts);

LAD_END_

#if LAD_MACROS_
#define lad_h5_create(...) LAD_FILE_CALL_(lad_h5_create, LAD_UNWRAP_, lad_file_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_h5_open(...) LAD_FILE_CALL_(lad_h5_open, LAD_UNWRAP_, lad_file_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_h5_close(comm, ...) \
    (lad_h5_close)(comm, LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_file_opts, "", __VA_ARGS__))
#define lad_h5_write(...) LAD_DATASET_CALL_(lad_h5_write, LAD_IN_, lad_file_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_h5_read(...) LAD_DATASET_CALL_(lad_h5_read, LAD_OUT_, lad_load_opts, #__VA_ARGS__, __VA_ARGS__)
#define LAD_DATASET_CALL_(f, AS, T, text, comm, where, name, ...) \
    (f)(comm, where, name, AS(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(T, text, __VA_ARGS__))
#endif

#endif
