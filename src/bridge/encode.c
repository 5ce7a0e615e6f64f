/* Building a node's datatype from MPI 3.1's constructors, whose counts are ints. */
#include "bridge/datatype.h"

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

static lad_err build_pieces(lad_arena *arena, const lad_node *node, MPI_Datatype *out) {
    const size_t n = node->npieces;
    const blocks b = {lad_arena_alloc(arena, n, sizeof(int)), lad_arena_alloc(arena, n, sizeof(MPI_Aint)),
                      lad_arena_alloc(arena, n, sizeof(MPI_Datatype))};
    LAD_GOT(b.lengths && b.offsets && b.types);
    for (size_t i = 0; i < n; i++) {
        const lad_piece *piece = &node->pieces[i];
        const bool is_block = n > 1 && piece->stride > 0 && piece->stride == lad_extent(piece->child) &&
                              piece->count <= lad_library.count_limit;
        b.lengths[i] = is_block ? (int)piece->count : 1;
        b.offsets[i] = piece->offset;
        LAD_TRY(lad_datatype_of(piece->child, &b.types[i]));
        if (!is_block) LAD_TRY(repeat(arena, piece->count, piece->stride, b.types[i], &b.types[i]));
    }
    if (n != 1 || b.offsets[0]) return combine(arena, b, n, out);
    *out = b.types[0];
    return LAD_OK;
}

static lad_err build_wide_integer(lad_arena *arena, const lad_node *node, MPI_Datatype *out) {
    MPI_Datatype *made = scaffold(arena);
    LAD_GOT(made);
    LAD_TRY_MPI(MPI_Type_create_hvector(1, (int)node->size, lad_wide_integer_mark(node->leaf), MPI_BYTE, made));
    *out = *made;
    return LAD_OK;
}

lad_err lad_datatype_build(const lad_node *node, MPI_Datatype *out) {
    lad_arena arena;
    lad_arena_init(&arena);
    MPI_Datatype body;
    lad_err err = (node->leaf ? build_wide_integer : build_pieces)(&arena, node, &body);
    // The libraries disagree about default bounds, so every datatype gets ours.
    if (!err) err = LAD_MPI(MPI_Type_create_resized(body, node->bounds.low, lad_extent(node), out));
    lad_arena_free(&arena);
    LAD_TRY(err);
    char name[MPI_MAX_OBJECT_NAME];
    (void)snprintf(name, sizeof name, "%s", node->name);
    LAD_TRY_MPI(MPI_Type_set_name(*out, name));
    return LAD_MPI(MPI_Type_commit(out));
}
