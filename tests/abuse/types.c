/* Scenarios of types, vectors, views and packing, and of their conversion for MPI. */
#include "scene.h"

#include "support/mixed.h"

#include <string.h>

enum { STEPS = 10 };

/// The column of `grid` as t[STEPS - 1], by way of every constructor.
static lad_err build_column(const scene *s, const lad_type *t[STEPS]) {
    const size_t rest = (size_t)s->n - 4, ones[] = {1, 1};
    const ptrdiff_t row = sizeof *grid;
    lad_err err = lad_type_contiguous(1, lad_type_of(int), &t[0]);
    THEN(err, lad_type_resized(t[0], 0, row, &t[1]));
    THEN(err, lad_type_indexed(2, ones, (const ptrdiff_t[]){0, 1}, t[1], &t[2]));
    THEN(err, lad_type_hindexed(1, ones, (const ptrdiff_t[]){0}, t[2], &t[3]));
    THEN(err, lad_type_vector(2, 1, 2, t[0], &t[4]));
    THEN(err, lad_type_hvector(1, 1, 0, t[4], &t[5]));
    THEN(err, lad_type_subarray(2, (const size_t[]){rest, 2}, (const size_t[]){rest, 1}, (const size_t[]){0, 0},
                                LAD_ROW_MAJOR, t[0], &t[6]));
    THEN(err, lad_type_opaque(0, &t[7]));
    THEN(err, lad_type_struct(4, (const size_t[]){1, 1, 1, 1}, (const ptrdiff_t[]){0, 2 * row, 4 * row, 0},
                              (const lad_type *[]){t[3], t[5], t[6], t[7]}, &t[8]));
    return err ? err : lad_type_dup(t[8], &t[9]);
}

/// Converts the column's type, unless `convert` is NULL, and copies through the result.
static lad_err copy_by_type(scene *s, lad_err (*convert)(const lad_type *, const lad_type **)) {
    const lad_type *t[STEPS] = {NULL}, *converted = NULL;
    lad_err err = build_column(s, t);
    EXPECT(s, !err == (t[STEPS - 1] != NULL));
    if (convert) THEN(err, convert(t[STEPS - 1], &converted));
    THEN(err, lad_copy(lad_typed(grid, 1, convert ? converted : t[STEPS - 1]), into_vector(s, 1)));
    for (int i = 0; i < STEPS; i++) lad_type_free(&t[i]);
    lad_type_free(&converted);
    return err;
}

LOCAL_SCENARIO(constructors) { return copy_by_type(s, NULL); }

static void count_destruction(void *counter) { ++*(int *)counter; }

LOCAL_SCENARIO(names_and_attributes) {
    static const lad_key key = {count_destruction};
    const lad_type *copy = NULL;
    int destroyed = 0;
    lad_err err = lad_type_dup(lad_type_of(item), &copy);
    THEN(err, lad_type_set_name(copy, "renamed"));
    if (copy) EXPECT(s, strcmp(lad_type_name(copy), err ? "item" : "renamed") == 0);
    THEN(err, lad_type_set_attr(copy, &key, &destroyed));
    if (copy) EXPECT(s, lad_type_get_attr(copy, &key) == (err ? NULL : &destroyed));
    lad_type_free(&copy);
    EXPECT(s, destroyed == !err);
    return err;
}

/// All scenes share the type. Each has its own key.
LOCAL_SCENARIO(attributes_of_a_struct) {
    const lad_key key = {NULL};
    const lad_err err = lad_type_set_attr(lad_type_of(phasor), &key, s);
    if (err) return err;
    EXPECT(s, lad_type_get_attr(lad_type_of(phasor), &key) == s);
    return lad_type_delete_attr(lad_type_of(phasor), &key);
}

typedef struct {
    item pair[2];
    padded last;
} nest;
LAD_STRUCT(nest, pair, last);

LOCAL_SCENARIO(inspection) {
    char text[64] = "";
    lad_type_details type;
    lad_buf_details view;
    lad_err err = lad_type_format(lad_type_of(nest), LAD_AS_TEXT, text, sizeof text);
    EXPECT(s, err || strstr(text, "nest {pair: 2 x item") == text);
    THEN(err, lad_type_format(lad_type_of(item), LAD_AS_DRAWING, text, sizeof text));
    THEN(err, lad_type_info(lad_type_of(nest), &type));
    THEN(err, lad_buf_info(lad_fields(lad_span(items, s->n), weight), &view));
    EXPECT(s, err || (!strcmp(text, "iiii....dddddddd") && type.elements == 7 && view.count == (size_t)s->n));
    return err;
}

LOCAL_SCENARIO(growing_vectors) {
    lad_vec(int) v = {0};
    lad_err err = lad_reserve(&v, 2);
    for (int i = 0; i < s->n && !err; i++) {
        err = lad_push(&v, i);
        EXPECT(s, v.len == (size_t)(i + !err));
    }
    THEN(err, lad_resize(&v, 5 * s->n));
    EXPECT(s, !v.len || memcmp(v.data, numbers, (err ? v.len : (size_t)s->n) * sizeof(int)) == 0);
    lad_vec_free(&v);
    return err;
}

static lad_err pack_and_unpack(scene *s, lad_buf out, bool portable) {
    lad_vec(char) bytes = {0};
    lad_err err = lad_pack(column(s), &bytes, .portable = portable);
    EXPECT(s, bytes.len == (err ? 0 : (size_t)s->n * sizeof(int)));
    THEN(err, lad_unpack(&bytes, out, .portable = portable));
    lad_vec_free(&bytes);
    return err;
}

LOCAL_SCENARIO(packing) { return pack_and_unpack(s, into_vector(s, 1), false); }
LOCAL_SCENARIO(portable_packing) { return pack_and_unpack(s, into_vector(s, 1), true); }
LOCAL_SCENARIO(portable_packing_into_a_view) { return pack_and_unpack(s, into_cells(s), true); }

LOCAL_SCENARIO(packing_a_range) {
    int packed[MOST_N];
    const size_t size = (size_t)s->n * sizeof(int);
    const lad_err err = lad_pack_range(lad_fields(items, number), 0, size, packed);
    return err ? err : lad_unpack_range(into_cells(s), 0, size, packed);
}

LOCAL_SCENARIO(copying_a_field) { return lad_copy(lad_fields(lad_span(items, s->n), number), into_cells(s)); }

LOCAL_SCENARIO(copying_a_pick) { return lad_copy(lad_pick(column(s), column(s)), into_vector(s, 1)); }

LOCAL_SCENARIO(copying_a_join) {
    lad_buf tenths[10];
    for (int i = 0; i < 10; i++) tenths[i] = lad_slice(column(s), lad_range(i * s->n / 10, (i + 1) * s->n / 10));
    return lad_copy(lad_join(tenths, 10), into_vector(s, 1));
}

LOCAL_SCENARIO(copying_over_itself) {
    int row[MOST_N];
    for (int i = 0; i < s->n; i++) row[i] = s->n - 1 - i;
    const lad_err err = lad_copy(lad_slice(row, lad_step(s->n - 1, -1, -1)), lad_span(row, s->n));
    for (int i = 0; i < s->n; i++) EXPECT(s, row[i] == (err ? s->n - 1 - i : i));
    return err;
}

static lad_err there_and_back(const lad_type *type, const lad_type **out) {
    MPI_Datatype datatype;
    const lad_err err = lad_type_to_mpi(type, &datatype);
    return err ? err : lad_type_from_mpi(datatype, out);
}

SCENARIO(to_mpi_and_back) { return copy_by_type(s, there_and_back); }

SCENARIO(a_named_pair_from_mpi) {
    const lad_type *pair = NULL;
    lad_type_details details;
    lad_err err = lad_type_from_mpi(MPI_DOUBLE_INT, &pair);
    THEN(err, lad_type_info(pair, &details));
    EXPECT(s, err || details.size == sizeof(double) + sizeof(int));
    lad_type_free(&pair);
    return err;
}

SCENARIO(a_distributed_array_from_mpi) {
    const lad_type *type = NULL;
    MPI_Datatype datatype;
    MPI_Type_create_darray(2, 0, 2, (const int[]){s->n, 2}, (const int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK},
                           (const int[]){3, 1}, (const int[]){1, 2}, MPI_ORDER_C, MPI_INT, &datatype);
    lad_err err = lad_type_from_mpi(datatype, &type);
    MPI_Type_free(&datatype);
    THEN(err, lad_copy(lad_typed(grid, 1, type), into_vector(s, 1)));
    lad_type_free(&type);
    return err;
}

static lad_err pack_by_mpi(scene *s, lad_buf b) {
    int packed[MOST_N], position = 0;
    lad_mpi_buf m;
    const lad_err err = lad_buf_to_mpi(b, &m);
    if (err) return err;
    MPI_Pack(m.data, m.count, m.type, packed, sizeof packed, &position, s->comm);
    lad_mpi_buf_free(&m);
    EXPECT(s, (size_t)position == (size_t)s->n * sizeof(int) && memcmp(packed, numbers, (size_t)position) == 0);
    return LAD_OK;
}

SCENARIO(a_pick_for_mpi) { return pack_by_mpi(s, lad_pick(column(s), column(s))); }

SCENARIO(a_join_for_mpi) {
    const lad_buf halves[] = {lad_span(numbers, 5), lad_slice(column(s), lad_range(5, s->n))};
    return pack_by_mpi(s, lad_join(halves, 2));
}
