/* Opening a file by a path that is only a path. */
#ifndef LAD_IO_PATH_H
#define LAD_IO_PATH_H

#include "exec/operation.h"

typedef struct {
    int fd; ///< or -1
    size_t size, block_size;
    const char *name; ///< for MPI-IO and HDF5, while `fd` is open
    lad_phrase alias;
} lad_open_file;

/// LAD_ERR_FILE for what errno says: "cannot open it: ...".
lad_err lad_system_failure(const char *action);

/// Local. The file must exist, and be a regular one. The path must outlive it.
lad_err lad_open_path(const char *path, bool for_writing, lad_open_file *file);
void lad_close_path(lad_open_file *file);

/// Local, once all ranks have opened the file. A save by another job in between would have given them different ones.
lad_err lad_check_not_replaced(const char *path, const lad_open_file *file);

/// Whether an open file's name is one that would mean nothing to the user.
bool lad_is_alias_path(const char *name);

/// Has the system begin to store what has been written, so that the disk works while the rest is packed.
void lad_begin_write_back(const lad_open_file *file);

/// Gives the holes among some bytes a place on the disk, also past the file's end. Only a lack of room is a failure.
lad_err lad_reserve_room(const lad_open_file *file, size_t offset, size_t size);

/// Collective. How every call on a file begins: it fails on all ranks unless they have the same path or name.
lad_err lad_begin_file_call(lad_operation *op, const lad_call *call, const char *path, lad_err failed);

/// Puts the path before the cause of a failure, and returns `err`.
lad_err lad_blame_path(lad_err err, const char *path);

/// Collective. Gives all ranks rank 0's *size bytes, with a NUL after them, in the operation's arena. It fails on all
/// ranks if one has `failed`.
lad_err lad_share_bytes(lad_operation *op, lad_err failed, const char **bytes, size_t *size);

#endif
