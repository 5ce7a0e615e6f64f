/* Replacing a file whole or not at all: a new one is written beside it, synced, and then renamed. */
#ifndef LAD_IO_REPLACE_H
#define LAD_IO_REPLACE_H

#include "io/path.h"

#include <limits.h>

/// Must not move once begun.
typedef struct {
    lad_open_file file; ///< the new one, on every rank
    char temporary[PATH_MAX];
    char target[PATH_MAX]; ///< on rank 0, with its links followed
} lad_replacement;

/// Collective, and fails on all ranks or on none. Unless it fails, the next must follow.
lad_err lad_begin_replacing(lad_operation *op, const char *path, lad_replacement *r);

/// Collective. Puts the new file in place unless some rank has `failed`, and otherwise removes it.
lad_err lad_end_replacing(const lad_operation *op, lad_replacement *r, lad_err failed);

#endif
