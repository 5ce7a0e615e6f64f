/* MPI's one-sided calls on data where it lies. */
#ifndef LAD_BRIDGE_REMOTE_H
#define LAD_BRIDGE_REMOTE_H

#include "bridge/op.h"

/// Data of the same signature and size at both ends. The target's addresses count from the start of its window.
typedef struct {
    lad_arena *arena;
    MPI_Win win;
    int rank;
    ptrdiff_t disp_unit;
    const lad_data *origin, *target;
} lad_remote_access;

/// Whether `base`, which MPI gives for a window, is that of one made at `memory`.
bool lad_is_window_base(const void *base, const void *memory);

/// Collective. MPI_Win_create, with a displacement unit of one byte.
lad_err lad_remote_expose(MPI_Comm comm, int ranks, void *base, MPI_Aint size, MPI_Win *win);

/// The tree's data, moved so that it starts within one displacement unit after *disp.
lad_err lad_place_target(const lad_remote_access *access, lad_node *tree, MPI_Aint *disp, MPI_Datatype *type);

lad_err lad_remote_put(const lad_remote_access *access);
lad_err lad_remote_get(const lad_remote_access *access);
lad_err lad_remote_accumulate(const lad_remote_access *access, const lad_op *op);

#endif
