/* Each layout as a view, and as the derived datatype that an MPI programmer would build. */
#include "layouts.h"

static MPI_Datatype subarray(int ndim, const int *sizes, const int *subsizes, const int *starts, MPI_Datatype old,
                             size_t *span) {
    MPI_Datatype type;
    MPI_Aint lb, extent;
    MPI_Type_create_subarray(ndim, sizes, subsizes, starts, MPI_ORDER_C, old, &type);
    MPI_Type_get_extent(type, &lb, &extent);
    *span = (size_t)extent;
    return type;
}

/// `taken` elements from `first` on, out of each of n rows.
static MPI_Datatype columns(int n, int row, int first, int taken, MPI_Datatype old, size_t *span) {
    return subarray(2, (int[]){n, row}, (int[]){n, taken}, (int[]){0, first}, old, span);
}

/// n items, `extent` apart. It frees `item`.
static MPI_Datatype array_of(int n, MPI_Datatype item, size_t extent) {
    MPI_Datatype resized, type;
    MPI_Type_create_resized(item, 0, (MPI_Aint)extent, &resized);
    MPI_Type_contiguous(n, resized, &type);
    MPI_Type_free(&resized);
    MPI_Type_free(&item);
    return type;
}

static lad_buf x_face_view(instance *a) {
    return lad_slice(lad_array((double *)a->memory, a->n + 2, a->n + 2, a->m), lad_range(1, a->n + 1),
                     lad_range(1, a->n + 1), 1);
}
static MPI_Datatype x_face_type(const instance *a, size_t *span) {
    return subarray(3, (int[]){a->n + 2, a->n + 2, a->m}, (int[]){a->n, a->n, 1}, (int[]){1, 1, 1}, MPI_DOUBLE, span);
}

static lad_buf y_face_view(instance *a) {
    return lad_slice(lad_array((double *)a->memory, a->n + 2, a->m, a->n + 2), lad_range(1, a->n + 1), 1,
                     lad_range(1, a->n + 1));
}
static MPI_Datatype y_face_type(const instance *a, size_t *span) {
    return subarray(3, (int[]){a->n + 2, a->m, a->n + 2}, (int[]){a->n, 1, a->n}, (int[]){1, 1, 1}, MPI_DOUBLE, span);
}

static lad_buf z_face_view(instance *a) {
    return lad_slice(lad_array((double *)a->memory, 3, a->n + 2, a->n + 2), 1, lad_range(1, a->n + 1),
                     lad_range(1, a->n + 1));
}
static MPI_Datatype z_face_type(const instance *a, size_t *span) {
    return subarray(3, (int[]){3, a->n + 2, a->n + 2}, (int[]){1, a->n, a->n}, (int[]){1, 1, 1}, MPI_DOUBLE, span);
}

static lad_buf blocks_view(instance *a) {
    return lad_slice(lad_array((double *)a->memory, a->n, a->m, 5), LAD_ALL, 0, LAD_ALL);
}
static MPI_Datatype blocks_type(const instance *a, size_t *span) {
    return columns(a->n, 5 * a->m, 0, 5, MPI_DOUBLE, span);
}

static lad_buf lattice_view(instance *a) {
    return lad_slice(lad_array((float *)a->memory, a->n, a->m, LATTICE_BLOCK), LAD_ALL, 0, LAD_ALL);
}
static MPI_Datatype lattice_type(const instance *a, size_t *span) {
    return columns(a->n, LATTICE_BLOCK * a->m, 0, LATTICE_BLOCK, MPI_FLOAT, span);
}

static lad_buf halos_view(instance *a) {
    for (int k = 0; k < HALO_ARRAYS; k++)
        a->members[k] = lad_slice(lad_array((float *)a->memory + (size_t)k * (size_t)a->n * HALO_ROW, a->n, HALO_ROW),
                                  LAD_ALL, lad_range(3, 6));
    return lad_join(a->members, HALO_ARRAYS);
}

static MPI_Datatype halos_type(const instance *a, size_t *span) {
    const MPI_Datatype one = columns(a->n, HALO_ROW, 3, 3, MPI_FLOAT, span);
    *span *= HALO_ARRAYS;
    return array_of(HALO_ARRAYS, one, *span / HALO_ARRAYS);
}

static lad_buf fft_view(instance *a) { return lad_transpose(lad_array((double complex *)a->memory, a->n, a->n)); }

static MPI_Datatype fft_type(const instance *a, size_t *span) {
    MPI_Datatype column;
    MPI_Type_vector(a->n, 1, a->n, MPI_C_DOUBLE_COMPLEX, &column);
    *span = (size_t)a->n * (size_t)a->n * sizeof(double complex);
    return array_of(a->n, column, sizeof(double complex));
}

static lad_buf atoms_view(instance *a) {
    const size_t all = SPARSITY * (size_t)a->n;
    double *x = a->memory;
    const lad_buf list = lad_span(a->indices, a->n);
    a->members[0] = lad_pick(lad_array(x, all, 3), list);
    for (size_t k = 0; k < ATOM_SCALARS; k++) a->members[k + 1] = lad_pick(lad_span(x + (3 + k) * all, all), list);
    return lad_join(a->members, 1 + ATOM_SCALARS);
}

static MPI_Datatype atoms_type(const instance *a, size_t *span) {
    const MPI_Aint array = SPARSITY * (MPI_Aint)a->n * (MPI_Aint)sizeof(double);
    MPI_Datatype triple, positions, scalars, type;
    MPI_Type_contiguous(3, MPI_DOUBLE, &triple);
    MPI_Type_create_indexed_block(a->n, 1, a->indices, triple, &positions);
    MPI_Type_create_indexed_block(a->n, 1, a->indices, MPI_DOUBLE, &scalars);
    MPI_Type_create_struct(4, (int[]){1, 1, 1, 1}, (MPI_Aint[]){0, 3 * array, 4 * array, 5 * array},
                           (MPI_Datatype[]){positions, scalars, scalars, scalars}, &type);
    MPI_Type_free(&triple);
    MPI_Type_free(&positions);
    MPI_Type_free(&scalars);
    *span = (size_t)array * (3 + ATOM_SCALARS);
    return type;
}

static lad_buf floats_view(instance *a) {
    return lad_pick(lad_span((float *)a->memory, SPARSITY * a->n), lad_span(a->indices, a->n));
}

static MPI_Datatype floats_type(const instance *a, size_t *span) {
    MPI_Datatype type;
    MPI_Type_create_indexed_block(a->n, 1, a->indices, MPI_FLOAT, &type);
    *span = SPARSITY * (size_t)a->n * sizeof(float);
    return type;
}

static lad_buf structs_view(instance *a) { return lad_span((padded *)a->memory, a->n); }

static MPI_Datatype structs_type(const instance *a, size_t *span) {
    MPI_Datatype one;
    MPI_Type_create_struct(3, (int[]){3, 1, 1}, (MPI_Aint[]){0, offsetof(padded, id), offsetof(padded, kind)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_INT32_T, MPI_CHAR}, &one);
    *span = (size_t)a->n * sizeof(padded);
    return array_of(a->n, one, sizeof(padded));
}

static lad_buf fields_view(instance *a) { return lad_fields(lad_span((body *)a->memory, a->n), pos, id); }

static MPI_Datatype fields_type(const instance *a, size_t *span) {
    MPI_Datatype one;
    MPI_Type_create_struct(2, (int[]){3, 1}, (MPI_Aint[]){0, offsetof(body, id)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_INT64_T}, &one);
    *span = (size_t)a->n * sizeof(body);
    return array_of(a->n, one, sizeof(body));
}

static lad_buf channel_view(instance *a) { return lad_slice(lad_array((uint8_t *)a->memory, a->n, 3), LAD_ALL, 1); }
static MPI_Datatype channel_type(const instance *a, size_t *span) { return columns(a->n, 3, 1, 1, MPI_UINT8_T, span); }

static lad_buf colours_view(instance *a) {
    return lad_slice(lad_array((uint8_t *)a->memory, a->n, 4), LAD_ALL, lad_range(0, 3));
}
static MPI_Datatype colours_type(const instance *a, size_t *span) { return columns(a->n, 4, 0, 3, MPI_UINT8_T, span); }

static lad_buf reversed_view(instance *a) {
    return lad_slice(lad_span((float *)a->memory, a->n), lad_step(a->n - 1, -1, -1));
}

static MPI_Datatype reversed_type(const instance *a, size_t *span) {
    MPI_Datatype backwards, type;
    *span = (size_t)a->n * sizeof(float);
    MPI_Type_vector(a->n, 1, -1, MPI_FLOAT, &backwards);
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){(MPI_Aint)(*span - sizeof(float))}, backwards, &type);
    MPI_Type_free(&backwards);
    return type;
}

#define ENTRY(symbol, title, n0, m0, n1, m1, n2, m2)            \
    {title,                                                     \
     {n0, n1, n2},                                              \
     {m0, m1, m2},                                              \
     symbol##_view,                                             \
     symbol##_type,                                             \
     {pack_##symbol##_0, pack_##symbol##_1, pack_##symbol##_2}, \
     {unpack_##symbol##_0, unpack_##symbol##_1, unpack_##symbol##_2}},
const layout layouts[] = {LAYOUTS(ENTRY)};
const size_t layout_count = sizeof layouts / sizeof *layouts;
