/* A tree as a Lading type, and as a datatype from MPI's own constructors. */
#include "tree.h"

static lad_err construct(const tree *t, const lad_type *const *old, const lad_type **out) {
    switch (t->kind) {
    case LEAF: *out = t->leaf->type; return LAD_OK;
    case OPAQUE: return lad_type_opaque(t->count, out);
    case CONTIGUOUS: return lad_type_contiguous(t->count, *old, out);
    case VECTOR: return lad_type_vector(t->count, t->length, t->stride, *old, out);
    case HVECTOR: return lad_type_hvector(t->count, t->length, t->stride, *old, out);
    case INDEXED: return lad_type_indexed(t->count, t->lengths, t->displs, *old, out);
    case HINDEXED: return lad_type_hindexed(t->count, t->lengths, t->displs, *old, out);
    case STRUCT: return lad_type_struct(t->count, t->lengths, t->displs, old, out);
    case SUBARRAY: return lad_type_subarray(t->count, t->sizes, t->lengths, t->starts, t->order, *old, out);
    case RESIZED: return lad_type_resized(*old, t->lb, t->extent, out);
    default: return lad_type_dup(*old, out);
    }
}

lad_err tree_build(const tree *t, const lad_type **out) {
    const lad_type *old[MOST_BLOCKS] = {0};
    lad_err err = LAD_OK;
    for (ptrdiff_t i = 0; i < tree_children(t) && !err; i++) err = tree_build(t->children[i], &old[i]);
    if (!err) err = construct(t, old, out);
    for (ptrdiff_t i = 0; i < tree_children(t); i++) lad_type_free(&old[i]);
    return err;
}

static int construct_list(const tree *t, const MPI_Datatype *old, MPI_Datatype *out) {
    const int n = (int)t->count;
    int lengths[MOST_BLOCKS] = {0}, displs[MOST_BLOCKS] = {0};
    MPI_Aint bytes[MOST_BLOCKS] = {0};
    for (int i = 0; i < n; i++) {
        lengths[i] = (int)t->lengths[i];
        bytes[i] = displs[i] = (int)t->displs[i];
    }
    if (t->kind == STRUCT) return MPI_Type_create_struct(n, lengths, bytes, old, out);
    if (t->kind == INDEXED)
        return t->one_length ? MPI_Type_create_indexed_block(n, lengths[0], displs, *old, out)
                             : MPI_Type_indexed(n, lengths, displs, *old, out);
    return t->one_length ? MPI_Type_create_hindexed_block(n, lengths[0], bytes, *old, out)
                         : MPI_Type_create_hindexed(n, lengths, bytes, *old, out);
}

static int construct_subarray(const tree *t, MPI_Datatype old, MPI_Datatype *out) {
    int sizes[MOST_AXES] = {0}, lengths[MOST_AXES] = {0}, starts[MOST_AXES] = {0};
    for (int k = 0; k < t->count; k++) {
        if (!t->lengths[k]) return MPI_Type_contiguous(0, old, out); // MPI has no empty subarrays
        sizes[k] = (int)t->sizes[k];
        lengths[k] = (int)t->lengths[k];
        starts[k] = (int)t->starts[k];
    }
    const int order = t->order == LAD_ROW_MAJOR ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    return MPI_Type_create_subarray((int)t->count, sizes, lengths, starts, order, old, out);
}

static int construct_natively(const tree *t, const MPI_Datatype *old, MPI_Datatype *out) {
    switch (t->kind) {
    case LEAF: *out = t->leaf->datatype; return MPI_SUCCESS;
    case OPAQUE: return MPI_Type_contiguous((int)t->count, MPI_BYTE, out);
    case CONTIGUOUS: return MPI_Type_contiguous((int)t->count, *old, out);
    case VECTOR: return MPI_Type_vector((int)t->count, (int)t->length, (int)t->stride, *old, out);
    case HVECTOR: return MPI_Type_create_hvector((int)t->count, (int)t->length, t->stride, *old, out);
    case SUBARRAY: return construct_subarray(t, *old, out);
    case RESIZED: return MPI_Type_create_resized(*old, t->lb, t->extent, out);
    case DUP: return MPI_Type_dup(*old, out);
    default: return construct_list(t, old, out);
    }
}

MPI_Datatype tree_build_natively(tree *t) {
    MPI_Datatype old[MOST_BLOCKS] = {0}, datatype;
    for (ptrdiff_t i = 0; i < tree_children(t); i++) old[i] = tree_build_natively(t->children[i]);
    construct_natively(t, old, &datatype); // a failure ends the job
    for (ptrdiff_t i = 0; i < tree_children(t); i++)
        if (t->children[i]->kind != LEAF) MPI_Type_free(&old[i]);

    MPI_Aint lb, extent;
    MPI_Type_get_extent(datatype, &lb, &extent);
    tree_lay_out(t);
    t->map.lb = lb;
    t->map.ub = lb + extent;
    return datatype;
}
