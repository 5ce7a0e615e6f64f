#include "bridge/remote.h"

#include "base/pool.h"
#include "bridge/wire.h"

lad_err lad_remote_expose(MPI_Comm comm, int ranks, void *base, MPI_Aint size, MPI_Win *win) {
    const lad_err err = LAD_MPI(MPI_Win_create(base, size, 1, MPI_INFO_NULL, comm, win));
    if (!err || !LAD_ON_OPEN_MPI || ranks > 1) return err;
    return lad_reword_error(LAD_ERR_UNSUPPORTED,
                            "this Open MPI has no one-sided component for a program's own memory on one rank: start it "
                            "with OMPI_MCA_osc=sm,rdma,pt2pt, or use lad_win_allocate (%s)",
                            lad_last_error()->message);
}

/// The component shows in the name that it gives a window.
lad_err lad_remote_is_emulated(MPI_Comm comm, MPI_Win win, bool *emulated) {
    *emulated = false;
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
    char name[MPI_MAX_OBJECT_NAME];
    int length, ranks, here, all;
    MPI_Comm machine;
    LAD_TRY_MPI(MPI_Win_get_name(win, name, &length));
    LAD_TRY_MPI(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
    MPI_Comm_size(comm, &ranks);
    MPI_Comm_size(machine, &here);
    MPI_Comm_free(&machine);
    const int own = ranks > 1 && here == ranks && strncmp(name, "rdma", 4) == 0;
    LAD_TRY_MPI(MPI_Allreduce(&own, &all, 1, MPI_INT, MPI_MAX, comm));
    *emulated = all;
#else
    (void)comm, (void)win;
#endif
    return LAD_OK;
}

/// MPI promises no alignment, and may place the ranks' memory end to end. So each takes whole cache lines, and one
/// more.
lad_err lad_remote_allocate(MPI_Comm comm, size_t size, size_t align, char **base, MPI_Win *win) {
    const size_t unit = lad_max_size(align, LAD_CACHE_LINE), room = (size / unit + 2) * unit;
    char *memory = NULL;
    LAD_TRY_MPI(MPI_Win_allocate((MPI_Aint)room, 1, MPI_INFO_NULL, comm, &memory, win));
    bool emulated;
    LAD_TRY(lad_remote_is_emulated(comm, *win, &emulated));
    if (emulated) {
        LAD_TRY_MPI(MPI_Win_free(win));
        LAD_TRY_MPI(MPI_Win_allocate_shared((MPI_Aint)room, 1, MPI_INFO_NULL, comm, &memory, win));
    }
    *base = memset(memory + (0 - (uintptr_t)memory) % unit, 0, size);
    return LAD_OK;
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

/// Of data that is one number.
static char *address_of(const lad_data *data) {
    if (data->is_list) {
        const lad_data *member = data->members;
        while (!member->size) member++;
        return address_of(member);
    }
    ptrdiff_t index = 0;
    if (data->picked != LAD_NO_AXIS && lad_ints_get(&data->pick, 0, &index)) index *= data->dim[data->picked].stride;
    return lad_address(data->base, index + data->element->span.low);
}

lad_err lad_remote_compare_swap(const lad_remote_access *access, const lad_data *expected, bool emulated) {
    const lad_basic basic = lad_arithmetic_basic(access->origin->basic);
    const lad_family family = lad_basics[basic].family;
    LAD_REQUIRE(basic && family != LAD_REAL && family != LAD_COMPLEX && access->origin->size == lad_basics[basic].size,
                LAD_ERR_TYPE, "MPI compares and swaps only one integer, bool or byte, but %s holds %s",
                LAD_NAME(access->origin), lad_amount(access->origin, access->origin->size).text);
    LAD_REQUIRE(lad_mpi_basics[basic] != MPI_DATATYPE_NULL, LAD_ERR_UNSUPPORTED, "this MPI library lacks %s",
                lad_basics[basic].type->name);
    LAD_REQUIRE(!emulated || access->origin->size != 8, LAD_ERR_UNSUPPORTED,
                "on one machine, Open MPI 4 crashes when it swaps 8 bytes in such a window: make it with "
                "lad_win_allocate, or use int");
    const ptrdiff_t at = (ptrdiff_t)(uintptr_t)address_of(access->target);
    LAD_REQUIRE(at % access->disp_unit == 0, LAD_ERR_UNSUPPORTED,
                "the target lies inside a displacement unit of %td bytes: make the window with a unit of 1",
                access->disp_unit);
    return LAD_MPI(MPI_Compare_and_swap(address_of(access->origin), address_of(expected), address_of(access->result),
                                        lad_mpi_basics[basic], access->rank, at / access->disp_unit, access->win));
}
