/* lad_type_from_mpi: takes a datatype apart, and builds the same from nodes. */
#include "bridge/decode.h"

#include "bridge/lifetime.h"
#include "type/construct.h"

#include <lading/interop.h>

/// One level of a Lading type can be several of MPI's, and a round trip must work.
enum { MOST_LEVELS = 10 * LAD_MAX_DEPTH };

/// How a datatype was made: its constructor's numbers, in the order of its parameters, and its inner types.
typedef struct {
    int combiner;
    size_t nargs, ntypes;
    ptrdiff_t *args;
    MPI_Datatype *handles;
    lad_node **nodes;
} recipe;

typedef struct {
    MPI_Count ints, addresses, large, types;
    int combiner;
} envelope;

/// MPI 4 has constructors with large counts, which only its own functions can take apart.
static lad_err read_envelope(MPI_Datatype datatype, envelope *e) {
#if MPI_VERSION >= 4
    return LAD_MPI(MPI_Type_get_envelope_c(datatype, &e->ints, &e->addresses, &e->large, &e->types, &e->combiner));
#else
    int ints, addresses, types, combiner;
    LAD_TRY_MPI(MPI_Type_get_envelope(datatype, &ints, &addresses, &types, &combiner));
    *e = (envelope){ints, addresses, 0, types, combiner};
    return LAD_OK;
#endif
}

static lad_err read_contents(MPI_Datatype datatype, const envelope *e, int *ints, MPI_Aint *addresses, MPI_Count *large,
                             MPI_Datatype *types) {
#if MPI_VERSION >= 4
    return LAD_MPI(
        MPI_Type_get_contents_c(datatype, e->ints, e->addresses, e->large, e->types, ints, addresses, large, types));
#else
    *large = 0;
    return LAD_MPI(
        MPI_Type_get_contents(datatype, (int)e->ints, (int)e->addresses, (int)e->types, ints, addresses, types));
#endif
}

static bool is_predefined(int combiner) {
    return combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
           combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX;
}

static void free_handles(void *erased) {
    const recipe *r = erased;
    envelope e;
    for (size_t i = 0; i < r->ntypes; i++)
        if (!read_envelope(r->handles[i], &e) && !is_predefined(e.combiner)) MPI_Type_free(&r->handles[i]);
}

static lad_err read_recipe(lad_arena *arena, MPI_Datatype datatype, const envelope *e, recipe *r) {
    int *ints = lad_arena_alloc(arena, (size_t)e->ints, sizeof *ints);
    MPI_Aint *addresses = lad_arena_alloc(arena, (size_t)e->addresses, sizeof *addresses);
    MPI_Count *large = lad_arena_alloc(arena, (size_t)e->large + 1, sizeof *large);
    *r = (recipe){.combiner = e->combiner, .ntypes = (size_t)e->types};
    r->args = lad_arena_zeroed(arena, (size_t)(e->ints + e->addresses + e->large) + 3, sizeof *r->args);
    r->handles = lad_arena_alloc(arena, r->ntypes, sizeof(MPI_Datatype));
    r->nodes = lad_arena_alloc(arena, r->ntypes, sizeof(lad_node *));
    LAD_GOT(ints && addresses && large && r->args && r->handles && r->nodes);
    LAD_TRY(read_contents(datatype, e, ints, addresses, large, r->handles));

    // Large counts belong after the ints that lead the parameter list.
    const MPI_Count leading = !e->large                              ? 0
                              : e->combiner == MPI_COMBINER_SUBARRAY ? 1
                              : e->combiner == MPI_COMBINER_DARRAY   ? 3
                                                                     : 0;
    for (MPI_Count i = 0; i < leading; i++) r->args[r->nargs++] = ints[i];
    for (MPI_Count i = 0; i < e->large; i++) r->args[r->nargs++] = (ptrdiff_t)large[i];
    for (MPI_Count i = leading; i < e->ints; i++) r->args[r->nargs++] = ints[i];
    for (MPI_Count i = 0; i < e->addresses; i++) r->args[r->nargs++] = addresses[i];
    return lad_arena_defer(arena, free_handles, r);
}

static lad_err build_vector(lad_arena *arena, const recipe *r, ptrdiff_t unit, lad_node **out) {
    const lad_node *part = r->nodes[0];
    for (lad_basic basic = LAD_CHAR; basic < LAD_BASIC_COUNT && part->leaf && r->args[0] == 1; basic++) {
        *out = &lad_leaves[basic];
        if (r->args[2] == lad_number_mark(basic) && part->leaf == lad_number_part(basic) &&
            (size_t)r->args[1] == (*out)->size / part->size)
            return LAD_OK;
    }
    lad_piece piece = lad_run_of(r->nodes[0], 0, (size_t)r->args[1]);
    LAD_TRY(lad_node_temporary(arena, "block", &piece, 1, out));
    piece = (lad_piece){0, (size_t)r->args[0], r->args[2] * unit, *out};
    return lad_node_temporary(arena, "vector", &piece, 1, out);
}

static lad_err build_list(lad_arena *arena, const recipe *r, ptrdiff_t unit, bool one_length, lad_node **out) {
    const size_t n = (size_t)r->args[0];
    const bool is_struct = r->combiner == MPI_COMBINER_STRUCT;
    const ptrdiff_t *lengths = r->args + 1, *displs = lengths + (one_length ? 1 : n);
    lad_piece *pieces = lad_arena_alloc(arena, n, sizeof *pieces);
    LAD_GOT(pieces);
    for (size_t i = 0; i < n; i++)
        pieces[i] = lad_run_of(r->nodes[is_struct ? i : 0], displs[i] * unit, (size_t)lengths[one_length ? 0 : i]);
    return lad_node_temporary(arena, is_struct ? "struct" : "indexed", pieces, n, out);
}

static lad_err build_subarray(lad_arena *arena, const recipe *r, lad_node **out) {
    const ptrdiff_t ndim = r->args[0];
    const size_t *sizes = (const size_t *)r->args + 1;
    const lad_order order = r->args[1 + 3 * ndim] == MPI_ORDER_C ? LAD_ROW_MAJOR : LAD_COLUMN_MAJOR;
    const lad_type *type;
    LAD_TRY(lad_type_subarray(ndim, sizes, sizes + ndim, sizes + 2 * ndim, order, r->nodes[0]->type, &type));
    *out = lad_made_node(type);
    return lad_node_release_with(arena, *out);
}

static lad_err build(lad_arena *arena, const recipe *r, lad_node **out) {
    if (r->combiner == MPI_COMBINER_STRUCT) return build_list(arena, r, 1, false, out);
    LAD_REQUIRE(r->ntypes == 1, LAD_ERR_UNSUPPORTED, "MPI combiner %d is unknown", r->combiner);
    const ptrdiff_t extent = lad_extent(r->nodes[0]);
    const lad_piece run = lad_run_of(r->nodes[0], 0, (size_t)r->args[0]);
    switch (r->combiner) {
    case MPI_COMBINER_DUP:
    case MPI_COMBINER_RESIZED: *out = r->nodes[0]; return LAD_OK;
    case MPI_COMBINER_CONTIGUOUS: return lad_node_temporary(arena, "contiguous", &run, 1, out);
    case MPI_COMBINER_VECTOR: return build_vector(arena, r, extent, out);
    case MPI_COMBINER_HVECTOR: return build_vector(arena, r, 1, out);
    case MPI_COMBINER_INDEXED: return build_list(arena, r, extent, false, out);
    case MPI_COMBINER_HINDEXED: return build_list(arena, r, 1, false, out);
    case MPI_COMBINER_INDEXED_BLOCK: return build_list(arena, r, extent, true, out);
    case MPI_COMBINER_HINDEXED_BLOCK: return build_list(arena, r, 1, true, out);
    case MPI_COMBINER_SUBARRAY: return build_subarray(arena, r, out);
    case MPI_COMBINER_DARRAY: return lad_decode_darray(arena, r->args, r->nodes[0], out);
    default: return LAD_FAIL(LAD_ERR_UNSUPPORTED, "MPI combiner %d is unknown", r->combiner);
    }
}

/// Gives the node the bounds that this library gives the datatype. A shared leaf is wrapped first.
static lad_err adopt_bounds(lad_arena *arena, MPI_Datatype datatype, bool marked, lad_node **node) {
    MPI_Count lb, extent;
    LAD_TRY_MPI(MPI_Type_get_extent_x(datatype, &lb, &extent));
    if ((*node)->leaf && lb == 0 && extent == lad_extent(*node)) return LAD_OK;
    const lad_piece whole = lad_run_of(*node, 0, 1);
    if ((*node)->leaf) LAD_TRY(lad_node_temporary(arena, "resized", &whole, 1, node));
    (*node)->bounds = (lad_interval){(ptrdiff_t)lb, (ptrdiff_t)(lb + extent)};
    (*node)->marked |= marked;
    return LAD_OK;
}

static lad_err decode(lad_arena *arena, MPI_Datatype datatype, int level, lad_node **out) {
    LAD_REQUIRE(level <= MOST_LEVELS, LAD_ERR_LIMIT, "MPI's datatypes nest at most %d deep", MOST_LEVELS);
    envelope e;
    LAD_TRY(read_envelope(datatype, &e));
    if (e.combiner == MPI_COMBINER_F90_INTEGER) return lad_decode_sized(datatype, LAD_SIGNED, out);
    if (e.combiner == MPI_COMBINER_F90_REAL) return lad_decode_sized(datatype, LAD_REAL, out);
    if (e.combiner == MPI_COMBINER_F90_COMPLEX) return lad_decode_sized(datatype, LAD_COMPLEX, out);
    if (e.combiner == MPI_COMBINER_NAMED) {
        LAD_TRY(lad_decode_named(arena, datatype, out));
    } else {
        recipe *r = lad_arena_alloc(arena, 1, sizeof *r);
        LAD_GOT(r);
        LAD_TRY(read_recipe(arena, datatype, &e, r));
        for (size_t i = 0; i < r->ntypes; i++) {
            if (i && r->handles[i] == r->handles[i - 1])
                r->nodes[i] = r->nodes[i - 1];
            else
                LAD_TRY(decode(arena, r->handles[i], level + 1, &r->nodes[i]));
        }
        LAD_TRY(build(arena, r, out));
    }
    return adopt_bounds(arena, datatype, e.combiner == MPI_COMBINER_RESIZED || e.combiner == MPI_COMBINER_DARRAY, out);
}

static lad_err publish(MPI_Datatype datatype, lad_node *node, const lad_type **out) {
    if (!node->leaf) {
        char name[MPI_MAX_OBJECT_NAME] = "";
        int length = 0;
        LAD_TRY_MPI(MPI_Type_get_name(datatype, name, &length));
        if (length) LAD_TRY(lad_node_rename(node, name));
        lad_node_retain(node)->held = true;
    }
    *out = node->type;
    return LAD_OK;
}

lad_err lad_type_from_mpi(MPI_Datatype datatype, const lad_type **out) {
    LAD_TRY(lad_library_ready());
    LAD_REQUIRE(out, LAD_ERR_ARG, "there is nowhere to put the new type");
    LAD_REQUIRE(datatype != MPI_DATATYPE_NULL, LAD_ERR_TYPE, "the datatype is MPI_DATATYPE_NULL");
    lad_arena arena;
    lad_arena_init(&arena);
    lad_node *node;
    lad_err err = decode(&arena, datatype, 0, &node);
    if (!err) err = publish(datatype, node, out);
    lad_arena_free(&arena);
    return err;
}
