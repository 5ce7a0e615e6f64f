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
    const lad_data
        *result; ///< where an accumulate puts what the target held, or NULL. It is `origin` too if that is all.
} lad_remote_access;

/// Whether `base`, which MPI gives for a window, is that of one made at `memory`.
bool lad_is_window_base(const void *base, const void *memory);

/// Collective. MPI_Win_create, with a displacement unit of one byte.
lad_err lad_remote_expose(MPI_Comm comm, int ranks, void *base, MPI_Aint size, MPI_Win *win);

/// Collective. The same on new memory, which is zeroed and has this alignment. The window is never emulated.
lad_err lad_remote_allocate(MPI_Comm comm, size_t size, size_t align, char **base, MPI_Win *win);

/// Collective. Whether Open MPI 4's osc/rdma emulates the window's atomics, as it does within one machine. Its
/// compare-and-swap of 8 bytes then crashes.
lad_err lad_remote_is_emulated(MPI_Comm comm, MPI_Win win, bool *emulated);

/// The tree's data, moved so that it starts within one displacement unit after *disp.
lad_err lad_place_target(const lad_remote_access *access, lad_node *tree, MPI_Aint *disp, MPI_Datatype *type);

lad_err lad_remote_put(const lad_remote_access *access);
lad_err lad_remote_get(const lad_remote_access *access);
lad_err lad_remote_accumulate(const lad_remote_access *access, const lad_op *op);

/// All ends are one integer.
lad_err lad_remote_compare_swap(const lad_remote_access *access, const lad_data *expected, bool emulated);

#endif
