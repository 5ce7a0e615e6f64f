/* MPI_Accumulate takes one basic type, distinct places and only its own pairs. This makes calls that keep to that. */
#include "bridge/remote.h"

#include "bridge/decode.h"
#include "bridge/faults.h"
#include "bridge/wire.h"

#include <stdlib.h>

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

/// One call of MPI.
typedef struct {
    lad_wire origin, result, target; ///< the last has no address
    MPI_Aint disp;
} call;

static lad_err post(const lad_remote_access *a, MPI_Op op, call c) {
    if (!a->result)
        return LAD_MPI(MPI_Accumulate(c.origin.address, c.origin.count, c.origin.type, a->rank, c.disp, c.target.count,
                                      c.target.type, op, a->win));
    return LAD_MPI(MPI_Get_accumulate(c.origin.address, c.origin.count, c.origin.type, c.result.address, c.result.count,
                                      c.result.type, a->rank, c.disp, c.target.count, c.target.type,
                                      a->result == a->origin ? MPI_NO_OP : op, a->win));
}

/// Without a result, the origin stands in for it.
typedef struct {
    lad_node *origin, *target, *result;
} trees;

static const lad_data *result_of(const lad_remote_access *a) { return a->result ? a->result : a->origin; }

/// The places of the basic elements at all ends.
typedef struct {
    size_t n;
    ptrdiff_t *from, *to, *back;
} places;

static lad_err list_places(const lad_remote_access *a, trees t, places *out) {
    const size_t n = t.origin->elements;
    ptrdiff_t *all = lad_arena_alloc(a->arena, n, 3 * sizeof *all);
    LAD_GOT(all);
    *out = (places){n, all, all + n, all + 2 * n};
    lad_node_offsets(t.origin, (ptrdiff_t)(uintptr_t)a->origin->base, out->from);
    lad_node_offsets(t.target, (ptrdiff_t)(uintptr_t)a->target->base, out->to);
    lad_node_offsets(t.result, (ptrdiff_t)(uintptr_t)result_of(a)->base, out->back);
    return LAD_OK;
}

static int by_value(const void *a, const void *b) {
    const ptrdiff_t x = *(const ptrdiff_t *)a, y = *(const ptrdiff_t *)b;
    return (x > y) - (x < y);
}

/// An output's axes never name a place twice, but a pick may, and so may a type with its own list.
static lad_err find_repeats(const lad_remote_access *a, const lad_node *target, bool *repeats) {
    *repeats = false;
    if (!lad_may_pick(a->target) && (a->target->element->type->size || a->target->element->dense)) return LAD_OK;
    ptrdiff_t *sorted = lad_arena_alloc(a->arena, target->elements, sizeof *sorted);
    LAD_GOT(sorted);
    lad_node_offsets(target, 0, sorted);
    qsort(sorted, target->elements, sizeof *sorted, by_value);
    for (size_t i = 1; i < target->elements; i++) *repeats |= sorted[i - 1] == sorted[i];
    return LAD_OK;
}

/// One call for every `step`-th basic element, where MPI cannot take them all at once.
static lad_err accumulate_singly(const lad_remote_access *a, const places *at, size_t step, MPI_Datatype type,
                                 MPI_Op op) {
    // Between machines, Open MPI 4 aborts on a padded pair that is not inside a derived type.
    const bool wrap_always =
        LAD_ON_OPEN_MPI && (type == MPI_DOUBLE_INT || type == MPI_LONG_INT || type == MPI_LONG_DOUBLE_INT);
    for (size_t i = 0; i < at->n; i += step) {
        MPI_Datatype target_type = type;
        const MPI_Aint rest = at->to[i] % a->disp_unit;
        const bool wrapped = rest || wrap_always;
        if (wrapped) LAD_TRY_MPI(MPI_Type_create_hindexed_block(1, 1, &rest, type, &target_type));
        lad_err err = wrapped ? LAD_MPI(MPI_Type_commit(&target_type)) : LAD_OK;
        if (!err)
            err = post(a, op,
                       (call){{lad_address(NULL, at->from[i]), 1, type},
                              {lad_address(NULL, at->back[i]), 1, type},
                              {NULL, 1, target_type},
                              at->to[i] / a->disp_unit});
        if (wrapped) MPI_Type_free(&target_type);
        LAD_TRY(err);
    }
    return LAD_OK;
}

static bool lie_as(const lad_node *pair, const places *at) {
    const ptrdiff_t distance = pair->pieces[1].offset;
    bool alike = true;
    for (size_t i = 0; i < at->n; i += 2)
        alike &= at->from[i + 1] - at->from[i] == distance && at->to[i + 1] - at->to[i] == distance &&
                 at->back[i + 1] - at->back[i] == distance;
    return alike;
}

static lad_err accumulate_locations(const lad_remote_access *a, const lad_op *op, trees t) {
    lad_pair pair;
    places at;
    LAD_TRY(lad_pair_like(a->arena, a->origin->element, &pair));
    LAD_TRY(list_places(a, t, &at));
    LAD_REQUIRE(pair.node && lie_as(pair.node, &at), LAD_ERR_UNSUPPORTED,
                "MPI can accumulate with %s only its own pairs, a value and then an int, but %s holds %s", op->name,
                LAD_NAME(a->origin), lad_element_name(a->origin));
    LAD_REQUIRE(!LAD_ON_OPEN_MPI || pair.type != MPI_SHORT_INT, LAD_ERR_UNSUPPORTED,
                "Open MPI loses half of the index when it accumulates a short and an int: make the value in %s an int",
                lad_element_name(a->origin));
    return accumulate_singly(a, &at, 2, pair.type, lad_mpi_ops[op->code]);
}

/// Open MPI hands short runs of 4- and 8-byte integers to atomic instructions, which get the logical operations
/// wrong and order all numbers as signed. From version 5, the bitwise ones on 8 bytes are wrong too. That depends on
/// the window and the target, so it cannot be tried out.
static bool atomics_err(const lad_op *op, lad_basic basic) {
    if (!LAD_ON_OPEN_MPI) return false;
    const bool bitwise = op->code == LAD_OP_BAND || op->code == LAD_OP_BOR || op->code == LAD_OP_BXOR;
    if (bitwise) return LAD_OPEN_MPI_VERSION >= 5 && lad_basics[basic].size == 8;
    const bool orders = op->code == LAD_OP_MIN || op->code == LAD_OP_MAX;
    const bool logical = op->code == LAD_OP_LAND || op->code == LAD_OP_LOR || op->code == LAD_OP_LXOR;
    return lad_basics[basic].size >= 4 && (logical || (orders && lad_basics[basic].family == LAD_UNSIGNED));
}

static lad_native_support support_for(const lad_op *op, lad_basic basic) {
    if (atomics_err(op, basic)) return LAD_NATIVE_WRONG;
    if (op->code != LAD_OP_REPLACE) return (lad_native_support)lad_native[op->code][lad_arithmetic_basic(basic)];
    return lad_mpi_basics[basic] == MPI_DATATYPE_NULL ? LAD_NATIVE_WRONG : LAD_NATIVE_RIGHT;
}

/// The part of an accumulate that is of one basic type, since one MPI call takes no more.
typedef struct {
    trees t;
    bool singly;
    places at; ///< if it goes singly
    MPI_Datatype from, to, back;
    MPI_Aint disp;
} part;

static lad_err prepare_part(const lad_remote_access *a, const lad_op *op, lad_basic basic, part *p) {
    const lad_native_support support = support_for(op, basic);
    LAD_REQUIRE(support != LAD_NATIVE_WRONG, LAD_ERR_UNSUPPORTED,
                "this MPI library lacks %s on %s or gets it wrong, and a one-sided call cannot replace it", op->name,
                lad_basics[basic].type->name);
    LAD_TRY(filter(a->arena, p->t.origin, basic, &p->t.origin));
    LAD_TRY(filter(a->arena, p->t.target, basic, &p->t.target));
    LAD_TRY(filter(a->arena, p->t.result, basic, &p->t.result));
    const bool may_be_split = lad_misplaces_complex && lad_basics[basic].family == LAD_COMPLEX;
    p->singly = support == LAD_NATIVE_SINGLY || may_be_split;
    if (!p->singly) LAD_TRY(find_repeats(a, p->t.target, &p->singly));
    if (p->singly) return list_places(a, p->t, &p->at);
    LAD_TRY(lad_datatype_of(p->t.origin, &p->from));
    LAD_TRY(lad_datatype_of(p->t.result, &p->back));
    return lad_place_target(a, p->t.target, &p->disp, &p->to);
}

static lad_err accumulate_part(const lad_remote_access *a, MPI_Op op, const part *p) {
    if (p->singly) return accumulate_singly(a, &p->at, 1, lad_mpi_basics[p->t.origin->basic], op);
    return post(a, op,
                (call){{a->origin->base, 1, p->from}, {result_of(a)->base, 1, p->back}, {NULL, 1, p->to}, p->disp});
}

/// In chunks, because MPICH's target keeps the size of an accumulate in an int. Each starts at a whole unit.
static lad_err accumulate_dense(const lad_remote_access *a, const lad_op *op, lad_basic basic) {
    const size_t item = lad_basics[basic].size, size = a->origin->size, step = item * (size_t)a->disp_unit;
    const size_t chunk = step * lad_max_size(1, lad_min_size(lad_library.count_limit, (size_t)1 << 28) / step);
    const MPI_Datatype type = lad_mpi_basics[basic];
    if (a->result && size == item) // which a network may do by itself
        return LAD_MPI(MPI_Fetch_and_op(lad_data_start(a->origin), lad_data_start(a->result), type, a->rank,
                                        a->target->reach.low / a->disp_unit,
                                        a->result == a->origin ? MPI_NO_OP : lad_mpi_ops[op->code], a->win));
    for (size_t at = 0; at < size; at += chunk) {
        const int count = (int)(lad_min_size(chunk, size - at) / item);
        const MPI_Aint disp = (a->target->reach.low + (ptrdiff_t)at) / a->disp_unit;
        LAD_TRY(post(a, lad_mpi_ops[op->code],
                     (call){{lad_data_start(a->origin) + at, count, type},
                            {lad_data_start(result_of(a)) + at, count, type},
                            {NULL, count, type},
                            disp}));
    }
    return LAD_OK;
}

/// Whether all ends are contiguous numbers that MPI can take as they are.
static bool is_plain_run(const lad_remote_access *a, const lad_op *op) {
    const lad_basic basic = a->origin->basic;
    if (!a->origin->dense || !a->target->dense || !result_of(a)->dense || a->target->reach.low % a->disp_unit)
        return false;
    return basic && basic != LAD_CHAR && a->origin->element->leaf == basic &&
           support_for(op, basic) >= LAD_NATIVE_BUT_NAN;
}

lad_err lad_remote_accumulate(const lad_remote_access *access, const lad_op *op) {
    LAD_REQUIRE(op && op->code > 0 && op->code < LAD_OP_COUNT, LAD_ERR_OP,
                "MPI can accumulate only with the predefined operations");
    LAD_TRY(lad_check_op(op, access->origin));
    if (is_plain_run(access, op)) return accumulate_dense(access, op, access->origin->basic);

    trees t;
    LAD_TRY(lad_data_tree(access->origin, access->arena, &t.origin));
    LAD_TRY(lad_data_tree(access->target, access->arena, &t.target));
    LAD_TRY(lad_data_tree(result_of(access), access->arena, &t.result));
    if (lad_is_location((lad_op_code)op->code)) return accumulate_locations(access, op, t);

    // All that can fail comes before the first part is sent.
    part parts[LAD_BASIC_COUNT];
    size_t n = 0;
    for (uint32_t left = t.origin->basics; left; left &= left - 1, n++) {
        parts[n] = (part){.t = t};
        LAD_TRY(prepare_part(access, op, (lad_basic)__builtin_ctz(left), &parts[n]));
    }
    for (size_t i = 0; i < n; i++) LAD_TRY(accumulate_part(access, lad_mpi_ops[op->code], &parts[i]));
    return LAD_OK;
}
