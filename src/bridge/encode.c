#include "bridge/encode.h"

#include "bridge/faults.h"

#include <stdio.h>

static void free_scaffold(void *handle) {
    if (*(MPI_Datatype *)handle != MPI_DATATYPE_NULL) MPI_Type_free(handle);
}

/// A place for a datatype that is needed only while building. NULL on failure.
static MPI_Datatype *scaffold(lad_arena *arena) {
    MPI_Datatype *handle = lad_arena_alloc(arena, 1, sizeof(MPI_Datatype));
    if (!handle) return NULL;
    *handle = MPI_DATATYPE_NULL;
    return lad_arena_defer(arena, free_scaffold, handle) ? NULL : handle;
}

/// Blocks of `lengths` items each, as a struct takes them.
typedef struct {
    int *lengths;
    MPI_Aint *offsets;
    MPI_Datatype *types;
} blocks;

static lad_err combine(lad_arena *arena, blocks b, size_t n, MPI_Datatype *out) {
    if (n > lad_library.count_limit) {
        const size_t half = n / 2;
        MPI_Datatype halves[2];
        LAD_TRY(combine(arena, b, half, &halves[0]));
        LAD_TRY(combine(arena, (blocks){b.lengths + half, b.offsets + half, b.types + half}, n - half, &halves[1]));
        return combine(arena, (blocks){(int[]){1, 1}, (MPI_Aint[]){0, 0}, halves}, 2, out);
    }
    MPI_Datatype *made = scaffold(arena);
    LAD_GOT(made);
    bool one_type = n > 1;
    for (size_t i = 1; i < n; i++) one_type &= b.types[i] == b.types[0];
    if (one_type)
        LAD_TRY_MPI(MPI_Type_create_hindexed((int)n, b.lengths, b.offsets, b.types[0], made));
    else
        LAD_TRY_MPI(MPI_Type_create_struct((int)n, b.lengths, b.offsets, b.types, made));
    *out = *made;
    return LAD_OK;
}

/// `count` items, each `stride` after the last. Long repeats are cut into chunks. So are those with a
/// stride of -1, into pairs: Open MPI takes that stride to mean "contiguous", and reads out of bounds.
static lad_err repeat(lad_arena *arena, size_t count, MPI_Aint stride, MPI_Datatype item, MPI_Datatype *out) {
    *out = item;
    if (count == 1) return LAD_OK;
    if (count == 2 && stride == -1)
        return combine(arena, (blocks){(int[]){1, 1}, (MPI_Aint[]){0, -1}, (MPI_Datatype[]){item, item}}, 2, out);

    const size_t chunk = stride == -1 ? 2 : lad_min_size(lad_library.count_limit, (size_t)1 << 30);
    if (count > chunk) {
        const size_t chunks = count / chunk, rest = count % chunk;
        MPI_Datatype one, parts[2];
        LAD_TRY(repeat(arena, chunk, stride, item, &one));
        LAD_TRY(repeat(arena, chunks, chunks > 1 ? (MPI_Aint)chunk * stride : 0, one, &parts[0]));
        *out = parts[0];
        if (!rest) return LAD_OK;
        LAD_TRY(repeat(arena, rest, stride, item, &parts[1]));
        return combine(arena, (blocks){(int[]){1, 1}, (MPI_Aint[]){0, (MPI_Aint)(count - rest) * stride}, parts}, 2,
                       out);
    }
    MPI_Aint lb, extent;
    MPI_Datatype *made = scaffold(arena);
    LAD_GOT(made);
    LAD_TRY_MPI(MPI_Type_get_extent(item, &lb, &extent));
    if (stride == extent && extent > 0)
        LAD_TRY_MPI(MPI_Type_contiguous((int)count, item, made));
    else
        LAD_TRY_MPI(MPI_Type_create_hvector((int)count, 1, stride, item, made));
    *out = *made;
    return LAD_OK;
}

/// The libraries disagree about default bounds, so every datatype gets ours. ROMIO, the MPI-IO of MPICH 4.0, adds a
/// resized type's lower bound to the places of its data; so the bounds are set from zero, and then all is moved back.
static lad_err set_bounds(lad_arena *arena, const lad_node *node, MPI_Datatype body, MPI_Datatype *out) {
    MPI_Aint lb = node->bounds.low, back;
    if (!lb || !node->size || __builtin_sub_overflow(0, lb, &back))
        return LAD_MPI(MPI_Type_create_resized(body, lb, lad_extent(node), out));
    MPI_Datatype *moved = scaffold(arena), *sized = scaffold(arena);
    LAD_GOT(moved && sized);
    LAD_TRY_MPI(MPI_Type_create_hindexed(1, (int[]){1}, &back, body, moved));
    LAD_TRY_MPI(MPI_Type_create_resized(*moved, 0, lad_extent(node), sized));
    return LAD_MPI(MPI_Type_create_hindexed(1, (int[]){1}, &lb, *sized, out));
}

static lad_err build_from_parts(lad_arena *arena, const lad_node *node, MPI_Datatype *out) {
    const lad_basic part = lad_number_part(node->leaf);
    MPI_Datatype *made = scaffold(arena);
    LAD_GOT(made);
    LAD_TRY_MPI(MPI_Type_create_hvector(1, (int)(node->size / lad_basics[part].size), lad_number_mark(node->leaf),
                                        lad_mpi_basics[part], made));
    *out = *made;
    return LAD_OK;
}

/// The size of the largest complex number in the node, or 0.
static ptrdiff_t complex_size(const lad_node *node) {
    for (lad_basic basic = LAD_CLDOUBLE; basic >= LAD_CFLOAT; basic--)
        if (node->basics >> basic & 1) return (ptrdiff_t)lad_basics[basic].size;
    return 0;
}

/// Whether the node may put complex numbers at a distance that is no multiple of their size.
static bool scatters_complex(const lad_node *node) {
    for (const lad_piece *piece = node->pieces; piece < node->pieces + node->npieces; piece++) {
        const ptrdiff_t size = complex_size(piece->child);
        if (size && (piece->offset % size || (piece->count > 1 && piece->stride % size))) return true;
    }
    return false;
}

static lad_err build_pieces(lad_arena *arena, lad_datatype_source *source, const lad_node *node, bool split,
                            MPI_Datatype *out);

/// With `split`, complex numbers become pairs of reals. Such a datatype is not the child's own, so it is not cached.
static lad_err build_child(lad_arena *arena, lad_datatype_source *source, lad_node *child, bool split,
                           MPI_Datatype *out) {
    if (!split || !complex_size(child)) return source(child, out);
    if (child->leaf) return build_from_parts(arena, child, out);
    MPI_Datatype body, *made = scaffold(arena);
    LAD_GOT(made);
    LAD_TRY(build_pieces(arena, source, child, true, &body));
    LAD_TRY(set_bounds(arena, child, body, made));
    *out = *made;
    return LAD_OK;
}

static lad_err build_pieces(lad_arena *arena, lad_datatype_source *source, const lad_node *node, bool split,
                            MPI_Datatype *out) {
    const size_t n = node->npieces;
    const blocks b = {lad_arena_alloc(arena, n, sizeof(int)), lad_arena_alloc(arena, n, sizeof(MPI_Aint)),
                      lad_arena_alloc(arena, n, sizeof(MPI_Datatype))};
    LAD_GOT(b.lengths && b.offsets && b.types);
    split |= lad_misplaces_complex && scatters_complex(node);
    MPI_Datatype item = MPI_DATATYPE_NULL;
    for (size_t i = 0; i < n; i++) {
        const lad_piece *piece = &node->pieces[i];
        const bool is_block = n > 1 && piece->stride > 0 && piece->stride == lad_extent(piece->child) &&
                              piece->count <= lad_library.count_limit;
        b.lengths[i] = is_block ? (int)piece->count : 1;
        b.offsets[i] = piece->offset;
        if (!i || piece->child != piece[-1].child) LAD_TRY(build_child(arena, source, piece->child, split, &item));
        b.types[i] = item;
        if (!is_block) LAD_TRY(repeat(arena, piece->count, piece->stride, b.types[i], &b.types[i]));
    }
    if (n != 1 || b.offsets[0]) return combine(arena, b, n, out);
    *out = b.types[0];
    return LAD_OK;
}

lad_err lad_datatype_build(const lad_node *node, lad_datatype_source *source, MPI_Datatype *out) {
    lad_arena arena;
    lad_arena_init(&arena);
    MPI_Datatype body;
    lad_err err = node->leaf ? build_from_parts(&arena, node, &body) : build_pieces(&arena, source, node, false, &body);
    if (!err) err = set_bounds(&arena, node, body, out);
    lad_arena_free(&arena);
    LAD_TRY(err);
    char name[MPI_MAX_OBJECT_NAME];
    (void)snprintf(name, sizeof name, "%s", node->name);
    LAD_TRY_MPI(MPI_Type_set_name(*out, name));
    return LAD_MPI(MPI_Type_commit(out));
}
