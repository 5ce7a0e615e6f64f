#include "bridge/remote.h"

#include "bridge/decode.h"
#include "bridge/faults.h"
#include "bridge/wire.h"

bool lad_is_window_base(const void *base, const void *memory) {
#ifdef MPICH
    // Version 4.0 rounds the base down to a multiple of 16 bytes, and counts displacements from there.
    if ((uintptr_t)base == ((uintptr_t)memory & ~(uintptr_t)15)) return true;
#endif
    return base == memory;
}

/// The node's data, moved so that it starts within one displacement unit after *disp.
static lad_err place_target(const lad_remote_access *a, lad_node *tree, MPI_Aint *disp, MPI_Datatype *type) {
    const ptrdiff_t base = (ptrdiff_t)(uintptr_t)a->target->base;
    *disp = (base + tree->span.low) / a->disp_unit;
    const lad_piece moved = lad_run_of(tree, base - *disp * a->disp_unit, 1);
    if (moved.offset) LAD_TRY(lad_node_temporary(a->arena, "target", &moved, 1, &tree));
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
    return place_target(a, node, &e->disp, &e->type);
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

/// The part of a tree that is of one basic type, which becomes one that MPI can do arithmetic on.
static lad_err filter(lad_arena *arena, const lad_node *node, lad_basic basic, lad_node **out) {
    *out = &lad_leaves[lad_arithmetic_basic(basic)];
    if (node->leaf) return LAD_OK;
    lad_piece *pieces = lad_arena_alloc(arena, node->npieces, sizeof *pieces);
    LAD_GOT(pieces);
    size_t n = 0;
    const lad_node *last = NULL;
    for (const lad_piece *piece = node->pieces; piece < node->pieces + node->npieces; piece++) {
        if (!(piece->child->basics >> basic & 1)) continue;
        if (piece->child != last) LAD_TRY(filter(arena, piece->child, basic, out));
        last = piece->child;
        pieces[n++] = (lad_piece){piece->offset, piece->count, piece->stride, *out};
    }
    return lad_node_temporary(arena, "filtered", pieces, n, out);
}

/// One call for every `step`-th basic element, where MPI cannot take them all at once.
static lad_err accumulate_singly(const lad_remote_access *a, const lad_node *origin, const lad_node *target,
                                 size_t step, MPI_Datatype type, MPI_Op op) {
    for (size_t i = 0; i < origin->elements; i += step) {
        ptrdiff_t from, to;
        lad_node_locate(origin, i, &from);
        lad_node_locate(target, i, &to);
        to += (ptrdiff_t)(uintptr_t)a->target->base;
        MPI_Datatype target_type = type;
        const MPI_Aint rest = to % a->disp_unit;
        if (rest) LAD_TRY_MPI(MPI_Type_create_hindexed_block(1, 1, &rest, type, &target_type));
        lad_err err = rest ? LAD_MPI(MPI_Type_commit(&target_type)) : LAD_OK;
        if (!err)
            err = LAD_MPI(MPI_Accumulate(lad_address(a->origin->base, from), 1, type, a->rank, to / a->disp_unit, 1,
                                         target_type, op, a->win));
        if (rest) MPI_Type_free(&target_type);
        LAD_TRY(err);
    }
    return LAD_OK;
}

static lad_err accumulate_locations(const lad_remote_access *a, const lad_op *op, const lad_node *origin,
                                    const lad_node *target) {
    MPI_Datatype here, there = MPI_DATATYPE_NULL;
    LAD_TRY(lad_pair_datatype(a->arena, a->origin->element, &here));
    if (a->target->element && a->target->element->elements == 2)
        LAD_TRY(lad_pair_datatype(a->arena, a->target->element, &there));
    LAD_REQUIRE(here != MPI_DATATYPE_NULL && here == there, LAD_ERR_UNSUPPORTED,
                "MPI can accumulate with %s only its own pairs, a value and then an int, but %s holds %s", op->name,
                LAD_NAME(a->origin), lad_element_name(a->origin));
    return accumulate_singly(a, origin, target, 2, here, lad_mpi_ops[op->code]);
}

/// Open MPI hands short runs of 4- and 8-byte integers to atomic instructions, which get the logical operations
/// wrong and order all numbers as signed. From version 5, the bitwise ones on 8 bytes are wrong too. That depends on
/// the window and the target, so it cannot be tried out.
static bool atomics_err(const lad_op *op, lad_basic basic) {
#ifdef OPEN_MPI
    const bool bitwise = op->code == LAD_OP_BAND || op->code == LAD_OP_BOR || op->code == LAD_OP_BXOR;
    if (bitwise) return OMPI_MAJOR_VERSION >= 5 && lad_basics[basic].size == 8;
    const bool orders = op->code == LAD_OP_MIN || op->code == LAD_OP_MAX;
    const bool logical = op->code == LAD_OP_LAND || op->code == LAD_OP_LOR || op->code == LAD_OP_LXOR;
    return lad_basics[basic].size >= 4 && (logical || (orders && lad_basics[basic].family == LAD_UNSIGNED));
#else
    (void)op, (void)basic;
    return false;
#endif
}

static lad_native_support support_for(const lad_op *op, lad_basic basic) {
    if (atomics_err(op, basic)) return LAD_NATIVE_WRONG;
    if (op->code != LAD_OP_REPLACE) return (lad_native_support)lad_native[op->code][lad_arithmetic_basic(basic)];
    return lad_mpi_basics[basic] == MPI_DATATYPE_NULL ? LAD_NATIVE_WRONG : LAD_NATIVE_RIGHT;
}

/// The part of an accumulate that is of one basic type, since one MPI call takes no more.
typedef struct {
    lad_node *origin, *target;
    bool singly;
    MPI_Datatype from, to;
    MPI_Aint disp;
} part;

static lad_err prepare_part(const lad_remote_access *a, const lad_op *op, lad_basic basic, part *p) {
    const lad_native_support support = support_for(op, basic);
    LAD_REQUIRE(support != LAD_NATIVE_WRONG, LAD_ERR_UNSUPPORTED,
                "this MPI library lacks %s on %s or gets it wrong, and a one-sided call cannot replace it", op->name,
                lad_basics[basic].type->name);
    LAD_TRY(filter(a->arena, p->origin, basic, &p->origin));
    LAD_TRY(filter(a->arena, p->target, basic, &p->target));
    const bool may_be_split = lad_misplaces_complex && lad_basics[basic].family == LAD_COMPLEX;
    p->singly = support == LAD_NATIVE_SINGLY || may_be_split;
    if (p->singly) return LAD_OK;
    LAD_TRY(lad_datatype_of(p->origin, &p->from));
    return place_target(a, p->target, &p->disp, &p->to);
}

static lad_err accumulate_part(const lad_remote_access *a, MPI_Op op, const part *p) {
    if (p->singly) return accumulate_singly(a, p->origin, p->target, 1, lad_mpi_basics[p->origin->basic], op);
    return LAD_MPI(MPI_Accumulate(a->origin->base, 1, p->from, a->rank, p->disp, 1, p->to, op, a->win));
}

/// In chunks, because MPICH's target keeps the size of an accumulate in an int. Each starts at a whole unit.
static lad_err accumulate_dense(const lad_remote_access *a, const lad_op *op, lad_basic basic) {
    const size_t item = lad_basics[basic].size, size = a->origin->size, step = item * (size_t)a->disp_unit;
    const size_t chunk = step * lad_max_size(1, lad_min_size(lad_library.count_limit, (size_t)1 << 28) / step);
    for (size_t at = 0; at < size; at += chunk) {
        const int count = (int)(lad_min_size(chunk, size - at) / item);
        const MPI_Aint disp = (a->target->reach.low + (ptrdiff_t)at) / a->disp_unit;
        LAD_TRY_MPI(MPI_Accumulate(lad_data_start(a->origin) + at, count, lad_mpi_basics[basic], a->rank, disp, count,
                                   lad_mpi_basics[basic], lad_mpi_ops[op->code], a->win));
    }
    return LAD_OK;
}

/// Whether both ends are contiguous numbers that MPI can take as they are.
static bool is_plain_run(const lad_remote_access *a, const lad_op *op) {
    const lad_basic basic = a->origin->basic;
    if (!a->origin->dense || !a->target->dense || a->target->reach.low % a->disp_unit) return false;
    return basic && basic != LAD_CHAR && a->origin->element->leaf == basic &&
           support_for(op, basic) >= LAD_NATIVE_BUT_NAN;
}

lad_err lad_remote_accumulate(const lad_remote_access *access, const lad_op *op) {
    LAD_REQUIRE(op && op->code > 0 && op->code < LAD_OP_COUNT, LAD_ERR_OP,
                "MPI can accumulate only with the predefined operations");
    LAD_TRY(lad_check_op(op, access->origin));
    if (is_plain_run(access, op)) return accumulate_dense(access, op, access->origin->basic);

    lad_node *origin, *target;
    LAD_TRY(lad_data_tree(access->origin, access->arena, &origin));
    LAD_TRY(lad_data_tree(access->target, access->arena, &target));
    if (lad_is_location((lad_op_code)op->code)) return accumulate_locations(access, op, origin, target);

    // All that can fail comes before the first part is sent.
    part parts[LAD_BASIC_COUNT];
    size_t n = 0;
    for (uint32_t left = origin->basics; left; left &= left - 1, n++) {
        parts[n] = (part){.origin = origin, .target = target};
        LAD_TRY(prepare_part(access, op, (lad_basic)__builtin_ctz(left), &parts[n]));
    }
    for (size_t i = 0; i < n; i++) LAD_TRY(accumulate_part(access, lad_mpi_ops[op->code], &parts[i]));
    return LAD_OK;
}
