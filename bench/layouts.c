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

#define x_face_view(a)                                                                                    \
    lad_slice(lad_array((double *)(a)->memory, (a)->n + 2, (a)->n + 2, (a)->m), lad_range(1, (a)->n + 1), \
              lad_range(1, (a)->n + 1), 1)
static MPI_Datatype x_face_type(const instance *a, size_t *span) {
    return subarray(3, (int[]){a->n + 2, a->n + 2, a->m}, (int[]){a->n, a->n, 1}, (int[]){1, 1, 1}, MPI_DOUBLE, span);
}

#define y_face_view(a)                                                                                       \
    lad_slice(lad_array((double *)(a)->memory, (a)->n + 2, (a)->m, (a)->n + 2), lad_range(1, (a)->n + 1), 1, \
              lad_range(1, (a)->n + 1))
static MPI_Datatype y_face_type(const instance *a, size_t *span) {
    return subarray(3, (int[]){a->n + 2, a->m, a->n + 2}, (int[]){a->n, 1, a->n}, (int[]){1, 1, 1}, MPI_DOUBLE, span);
}

#define z_face_view(a)                                                                                  \
    lad_slice(lad_array((double *)(a)->memory, 3, (a)->n + 2, (a)->n + 2), 1, lad_range(1, (a)->n + 1), \
              lad_range(1, (a)->n + 1))
static MPI_Datatype z_face_type(const instance *a, size_t *span) {
    return subarray(3, (int[]){3, a->n + 2, a->n + 2}, (int[]){1, a->n, a->n}, (int[]){1, 1, 1}, MPI_DOUBLE, span);
}

#define blocks_view(a) lad_slice(lad_array((double *)(a)->memory, (a)->n, (a)->m, 5), LAD_ALL, 0, LAD_ALL)
static MPI_Datatype blocks_type(const instance *a, size_t *span) {
    return columns(a->n, 5 * a->m, 0, 5, MPI_DOUBLE, span);
}

#define lattice_view(a) lad_slice(lad_array((float *)(a)->memory, (a)->n, (a)->m, LATTICE_BLOCK), LAD_ALL, 0, LAD_ALL)
static MPI_Datatype lattice_type(const instance *a, size_t *span) {
    return columns(a->n, LATTICE_BLOCK * a->m, 0, LATTICE_BLOCK, MPI_FLOAT, span);
}

static const lad_buf *halos_members(instance *a) {
    for (int k = 0; k < HALO_ARRAYS; k++)
        a->members[k] = lad_slice(lad_array((float *)a->memory + (size_t)k * (size_t)a->n * HALO_ROW, a->n, HALO_ROW),
                                  LAD_ALL, lad_range(3, 6));
    return a->members;
}
#define halos_view(a) lad_join(halos_members(a), HALO_ARRAYS)

static MPI_Datatype halos_type(const instance *a, size_t *span) {
    const MPI_Datatype one = columns(a->n, HALO_ROW, 3, 3, MPI_FLOAT, span);
    *span *= HALO_ARRAYS;
    return array_of(HALO_ARRAYS, one, *span / HALO_ARRAYS);
}

#define fft_view(a) lad_transpose(lad_array((double complex *)(a)->memory, (a)->n, (a)->n))

static MPI_Datatype fft_type(const instance *a, size_t *span) {
    MPI_Datatype column;
    MPI_Type_vector(a->n, 1, a->n, MPI_C_DOUBLE_COMPLEX, &column);
    *span = (size_t)a->n * (size_t)a->n * sizeof(double complex);
    return array_of(a->n, column, sizeof(double complex));
}

static const lad_buf *atoms_members(instance *a) {
    const size_t all = SPARSITY * (size_t)a->n;
    double *x = a->memory;
    const lad_buf list = lad_span(a->indices, a->n);
    a->members[0] = lad_pick(lad_array(x, all, 3), list);
    for (size_t k = 0; k < ATOM_SCALARS; k++) a->members[k + 1] = lad_pick(lad_span(x + (3 + k) * all, all), list);
    return a->members;
}
#define atoms_view(a) lad_join(atoms_members(a), 1 + ATOM_SCALARS)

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

#define floats_view(a) lad_pick(lad_span((float *)(a)->memory, SPARSITY *(a)->n), lad_span((a)->indices, (a)->n))

static MPI_Datatype floats_type(const instance *a, size_t *span) {
    MPI_Datatype type;
    MPI_Type_create_indexed_block(a->n, 1, a->indices, MPI_FLOAT, &type);
    *span = SPARSITY * (size_t)a->n * sizeof(float);
    return type;
}

#define structs_view(a) lad_span((padded *)(a)->memory, (a)->n)

static MPI_Datatype structs_type(const instance *a, size_t *span) {
    MPI_Datatype one;
    MPI_Type_create_struct(3, (int[]){3, 1, 1}, (MPI_Aint[]){0, offsetof(padded, id), offsetof(padded, kind)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_INT32_T, MPI_CHAR}, &one);
    *span = (size_t)a->n * sizeof(padded);
    return array_of(a->n, one, sizeof(padded));
}

#define fields_view(a) lad_fields(lad_span((body *)(a)->memory, (a)->n), pos, id)

static MPI_Datatype fields_type(const instance *a, size_t *span) {
    MPI_Datatype one;
    MPI_Type_create_struct(2, (int[]){3, 1}, (MPI_Aint[]){0, offsetof(body, id)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_INT64_T}, &one);
    *span = (size_t)a->n * sizeof(body);
    return array_of(a->n, one, sizeof(body));
}

#define three_view(a) lad_fields(lad_span((body *)(a)->memory, (a)->n), pos[1], vel[2], id)

static MPI_Datatype three_type(const instance *a, size_t *span) {
    MPI_Datatype one;
    MPI_Type_create_struct(3, (int[]){1, 1, 1},
                           (MPI_Aint[]){offsetof(body, pos[1]), offsetof(body, vel[2]), offsetof(body, id)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_DOUBLE, MPI_INT64_T}, &one);
    *span = (size_t)a->n * sizeof(body);
    return array_of(a->n, one, sizeof(body));
}

#define second_view(a) lad_slice(lad_span((float *)(a)->memory, (a)->m *(a)->n), lad_step(0, (a)->m *(a)->n, (a)->m))
static MPI_Datatype second_type(const instance *a, size_t *span) { return columns(a->n, a->m, 0, 1, MPI_FLOAT, span); }

#define shorts_view(a) lad_slice(lad_array((int16_t *)(a)->memory, (a)->n, (a)->m), LAD_ALL, 0)
static MPI_Datatype shorts_type(const instance *a, size_t *span) {
    return columns(a->n, a->m, 0, 1, MPI_INT16_T, span);
}

#define channel_view(a) lad_slice(lad_array((uint8_t *)(a)->memory, (a)->n, 3), LAD_ALL, 1)
static MPI_Datatype channel_type(const instance *a, size_t *span) { return columns(a->n, 3, 1, 1, MPI_UINT8_T, span); }

#define colours_view(a) lad_slice(lad_array((uint8_t *)(a)->memory, (a)->n, 4), LAD_ALL, lad_range(0, 3))
static MPI_Datatype colours_type(const instance *a, size_t *span) { return columns(a->n, 4, 0, 3, MPI_UINT8_T, span); }

#define reversed_view(a) lad_slice(lad_span((float *)(a)->memory, (a)->n), lad_step((a)->n - 1, -1, -1))

static MPI_Datatype reversed_type(const instance *a, size_t *span) {
    MPI_Datatype backwards, type;
    *span = (size_t)a->n * sizeof(float);
    MPI_Type_vector(a->n, 1, -1, MPI_FLOAT, &backwards);
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){(MPI_Aint)(*span - sizeof(float))}, backwards, &type);
    MPI_Type_free(&backwards);
    return type;
}

/* Each call makes its view anew, as a program's would. */
#define CALLS(symbol, ...)                                                                                 \
    static lad_buf make_##symbol(instance *a) { return symbol##_view(a); }                                 \
    static void send_##symbol(instance *a, int to) { lad_send(MPI_COMM_WORLD, symbol##_view(a), to); }     \
    static void recv_##symbol(instance *a, int from) { lad_recv(MPI_COMM_WORLD, symbol##_view(a), from); } \
    static void swap_##symbol(instance *a, instance *b, int peer) {                                        \
        lad_sendrecv(MPI_COMM_WORLD, symbol##_view(a), peer, symbol##_view(b), peer);                      \
    }                                                                                                      \
    static void copy_##symbol(instance *a, instance *b, char *packed, size_t size) {                       \
        lad_pack(symbol##_view(a), lad_span(packed, size));                                                \
        lad_unpack(lad_span(packed, size), symbol##_view(b));                                              \
    }
LAYOUTS(CALLS)

#define ENTRY(symbol, title, n0, m0, n1, m1, n2, m2, n3, m3)                                          \
    {title,         {n0, n1, n2, n3}, {m0, m1, m2, m3}, make_##symbol, send_##symbol,  recv_##symbol, \
     swap_##symbol, copy_##symbol,    symbol##_type,    pack_##symbol, unpack_##symbol},
const layout layouts[] = {LAYOUTS(ENTRY)};
const size_t layout_count = sizeof layouts / sizeof *layouts;
