#include "bridge/remote.h"

#include "bridge/wire.h"

lad_err lad_remote_expose(MPI_Comm comm, int ranks, void *base, MPI_Aint size, MPI_Win *win) {
    const lad_err err = LAD_MPI(MPI_Win_create(base, size, 1, MPI_INFO_NULL, comm, win));
    if (!err || !LAD_ON_OPEN_MPI || ranks > 1) return err;
    return lad_reword_error(LAD_ERR_UNSUPPORTED,
                            "this Open MPI has no one-sided component for a program's own memory on one rank: start it "
                            "with OMPI_MCA_osc=sm,rdma,pt2pt, or use MPI_Win_allocate and lad_win_adopt (%s)",
                            lad_last_error()->message);
}

bool lad_is_window_base(const void *base, const void *memory) {
#ifdef MPICH
    // Version 4.0 rounds the base down to a multiple of 16 bytes, and counts displacements from there.
    if ((uintptr_t)base == ((uintptr_t)memory & ~(uintptr_t)15)) return true;
#endif
    return base == memory;
}

lad_err lad_place_target(const lad_remote_access *access, lad_node *tree, MPI_Aint *disp, MPI_Datatype *type) {
    const ptrdiff_t base = (ptrdiff_t)(uintptr_t)access->target->base;
    *disp = (base + tree->span.low) / access->disp_unit;
    const lad_piece moved = lad_run_of(tree, base - *disp * access->disp_unit, 1);
    if (moved.offset) LAD_TRY(lad_node_temporary(access->arena, "target", &moved, 1, &tree));
    return lad_datatype_of(tree, type);
}

/// Both ends as MPI takes them.
typedef struct {
    lad_wire origin;
    MPI_Aint disp;
    int count;
    MPI_Datatype type;
} ends;

static lad_err describe(const lad_remote_access *a, ends *e) {
    lad_node *node;
    LAD_TRY(lad_wire_in_place(a->arena, a->origin, &e->origin, &node));
    const lad_data *target = a->target;
    if (target->dense && target->basic && target->reach.low % a->disp_unit == 0) {
        lad_wire wire;
        LAD_TRY(lad_wire_packed(a->arena, NULL, target->size, target->basic, 1, &wire));
        *e = (ends){e->origin, target->reach.low / a->disp_unit, wire.count, wire.type};
        return LAD_OK;
    }
    e->count = 1;
    LAD_TRY(lad_data_tree(target, a->arena, &node));
    return lad_place_target(a, node, &e->disp, &e->type);
}

lad_err lad_remote_put(const lad_remote_access *access) {
    ends e;
    LAD_TRY(describe(access, &e));
    return LAD_MPI(
        MPI_Put(e.origin.address, e.origin.count, e.origin.type, access->rank, e.disp, e.count, e.type, access->win));
}

lad_err lad_remote_get(const lad_remote_access *access) {
    ends e;
    LAD_TRY(describe(access, &e));
    return LAD_MPI(
        MPI_Get(e.origin.address, e.origin.count, e.origin.type, access->rank, e.disp, e.count, e.type, access->win));
}
