/* Buffers of every kind, conversions, and what is refused. */
#include "files.h"

#include <math.h>
#include <stdlib.h>

IN_EMPTY_FOLDERS

TEST(padding_never_reaches_the_file) {
    particle own[2] = {particle_number(2 * rank), particle_number(2 * rank + 1)},
             *all = calloc(2 * (size_t)size, sizeof *all);
    CHECK_OK(SAVE("all", own));
    CHECK_OK(LOAD("all", lad_span(all, rank ? 0 : 2 * size)));
    CHECK(rank || (is_particle(&all[2 * size - 1], 2 * size - 1) && !all[0].cache));
    if (rank == 0) CHECK_OK(save_buffer(MPI_COMM_SELF, "one", lad_span(all, 2 * size)));
    CHECK(are_same_files("all", "one"));
    free(all);
}

typedef struct {
    long id;
    float position[3];
} outline;
LAD_STRUCT(outline, id, position);

typedef struct {
    double r, i;
} resistor;
LAD_STRUCT(resistor, r, i);

TEST(fields_go_by_name) {
    particle p = particle_number(rank);
    outline o;
    CHECK_OK(SAVE("p", &p));
    CHECK(!LOAD("p", &o) && o.id == -rank && o.position[2] == (float)rank + 0.5F);
    CHECK_OK(SAVE("o", &o));
    p.id = 1;
    CHECK_FAILS(LOAD("o", &p), LAD_ERR_TYPE, "has no field 'alive', but has 'id', 'position'");
    CHECK(p.id == 1 && !LOAD("o", lad_fields(&p, position, id)) && is_particle(&p, rank));
    resistor r = {1, 2};
    CHECK(!SAVE("r", &r) && (r.i = 0, !LOAD("r", &r)) && r.i == 2);
}

TEST(a_zip_is_a_record) {
    lad_vec(double) mass = {0};
    lad_vec(int) id = {0};
    const lad_buf arrays[] = {lad_buf_of(&mass), lad_buf_of(&id)};
    for (int i = 0; i < (rank ? 0 : size); i++) lad_push(&mass, i / 2.0), lad_push(&id, i);
    CHECK(!SAVE("z", lad_zip(arrays, 2)) && !LOAD("z", lad_zip(arrays, 2)));
    CHECK(mass.len == 1 && id.len == 1 && mass.data[0] == rank / 2.0 && id.data[0] == rank);
    lad_vec_free(&mass);
    lad_vec_free(&id);
}

typedef struct {
    int f1, f2;
} later_columns;
LAD_STRUCT(later_columns, f1, f2);

TEST(a_zip_goes_by_position_unless_all_names_match) {
    int a[1], b[1];
    const lad_buf arrays[] = {lad_buf_of(a), lad_buf_of(b)};
    CHECK(!SAVE("z", ((later_columns[]){{1, 2}})) && !LOAD("z", lad_zip(arrays, 2)) && a[0] == 1 && b[0] == 2);
}

TEST(a_vector_takes_whole_rows) {
    const int rows[2][3] = {{rank, 1, 2}, {3, 4, 5}};
    lad_vec(int) v = {0};
    CHECK(!SAVE("rows", rows) && !LOAD("rows", &v) && v.len == 6);
    CHECK_VALUES(int, v.data, rank, 1, 2, 3, 4, 5);
    v.len = 0;
    CHECK(!SAVE("none", &v) && (v.len = 6, !LOAD("none", &v)) && v.len == 0);
    lad_vec_free(&v);
}

TEST(numbers_are_converted_if_every_value_is_kept) {
    const bool last = rank == size - 1;
    int small[2] = {7, 7};
    float narrow[2] = {7, 7};
    CHECK(!SAVE("n", ((int64_t[]){rank, -3})) && !LOAD("n", small) && small[0] == rank && small[1] == -3);
    CHECK_FAILS(LOAD("n", ((unsigned[2]){0})), LAD_ERR_RANGE, "element (1) has -3, which does not fit in unsigned");
    CHECK_OK(SAVE("n", ((int64_t[]){1, last ? INT64_C(1) << 40 : 2})));
    CHECK_FAILS(load_buffer("n", lad_buf_of(small), true), LAD_ERR_RANGE, "has 1099511627776");
    CHECK(small[0] == rank && small[1] == -3);

    CHECK_OK(SAVE("x", ((double[]){NAN, last ? 0.1 : 0.5})));
    CHECK_FAILS(LOAD("x", narrow), LAD_ERR_RANGE, "0.1, which does not fit in float; .convert = true rounds it");
    CHECK(narrow[0] == 7 && !load_buffer("x", lad_buf_of(narrow), true) && isnan(narrow[0]));
    CHECK(narrow[1] == (last ? 0.1F : 0.5F));
    CHECK_FAILS(load_buffer("x", lad_buf_of(small), true), LAD_ERR_RANGE, "element (0) has nan");
}

TEST(bad_calls_are_refused_on_all_ranks) {
    int two[2] = {1, 2}, three[3] = {0};
    particle p;
    lad_grid g;
    CHECK_OK(lad_grid_create(comm, lad_shape(4, 5), &g));
    int *u = lad_grid_alloc(&g, sizeof *u);
    CHECK_FAILS(LOAD("absent", two), LAD_ERR_FILE, "'absent': cannot open it: No such file");
    CHECK_FAILS(LOAD(".", two), LAD_ERR_FILE, "it is a directory");
    CHECK_FAILS(SAVE("absent/a", two), LAD_ERR_FILE, "'absent/a': cannot write in its directory");
    CHECK_FAILS(SAVE(rank ? "a" : NULL, two), LAD_ERR_ARG, "NULL");
    CHECK_FAILS(SAVE("a", lad_transpose(lad_on(&g, u))), LAD_ERR_BUFFER, "inside it");
    if (size > 1) {
        CHECK_FAILS(SAVE(rank ? "a" : "b", two), LAD_ERR_MISMATCH, "rank 1 names 'a', but rank 0 names 'b'");
        CHECK_FAILS(SAVE("a", rank ? lad_buf_of(two) : lad_value(1.0)), LAD_ERR_TYPE,
                    "rank 1 has int, but rank 0 has double");
    }
    CHECK(count_files() == 0);
    CHECK_OK(SAVE("a", lad_on(&g, u)));
    CHECK_FAILS(LOAD("a", three), LAD_ERR_SIZE, "it has the shape 4 x 5, but");
    CHECK_OK(SAVE("a", lad_value(1)));
    CHECK_FAILS(LOAD("a", lad_on(&g, u)), LAD_ERR_SIZE, "has 4 x 5");
    CHECK_FAILS(LOAD("a", &p), LAD_ERR_TYPE, "it holds int, which cannot be read as a record");
    CHECK_OK(SAVE("a", lad_span(two, rank == 0)));
    if (size > 1)
        CHECK_FAILS(LOAD("a", lad_span(three, 1)), LAD_ERR_SIZE, "load a shared value as lad_span(&x, rank == 0)");
    CHECK(!three[0] && !lad_grid_free(&g));
    free(u);
}

TEST(damaged_files_are_refused) {
    int values[300] = {0};
    char bytes[1 << 14];
    CHECK_OK(SAVE("a", values));
    FILE *file = fopen("a", "rb");
    if (!CHECK(file)) return;
    const size_t n = fread(bytes, 1, sizeof bytes, file), lengths[] = {0, 5, 40, n - 1};
    fclose(file);
    values[0] = 7;
    for (size_t i = 0; i < 4; i++) {
        put_file("cut", bytes, lengths[i]);
        CHECK_FAILS(LOAD("cut", values), LAD_ERR_FORMAT, "'cut': ");
    }
    put_file("text", "1 2 3\n4 5 6\n7 8 9\n", 18);
    CHECK_FAILS(LOAD("text", values), LAD_ERR_FORMAT, uses_hdf5() ? "as an HDF5 file" : "no .npy file");
    CHECK(values[0] == 7);
}

TEST(the_details_give_a_type_to_load_with) {
    if (uses_hdf5()) return;
    const particle two[2] = {particle_number(rank), particle_number(5)};
    lad_file_details info;
    CHECK(!lad_save(comm, "a", two) && !lad_file_info(comm, "a", &info));
    CHECK(info.ndim == 1 && info.shape[0] == 2L * size);
    void *records = calloc(2, info.type->size);
    CHECK_OK(lad_load(comm, "a", lad_raw(records, 2, info.type)));
    particle back[2];
    CHECK(!lad_copy(lad_raw(records, 2, info.type), back) && is_particle(&back[1], 5));
    lad_type_free(&info.type);
    free(records);
    CHECK_FAILS(lad_file_info(comm, "absent", &info), LAD_ERR_FILE, "'absent'");
}
