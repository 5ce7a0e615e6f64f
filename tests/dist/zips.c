/* A zip of arrays against the array of structs that it stands for. */
#include "support/job.h"

#include <stdlib.h>

typedef struct {
    double pos[3];
    int id;
    char kind;
} particle;
LAD_STRUCT(particle, pos, id, kind);

typedef struct {
    double x[3];
} point;
LAD_STRUCT(point, x);

static lad_vec(point) points;
static lad_vec(int) ids;
static lad_vec(char) kinds;
static lad_vec(particle) structs;
static lad_buf arrays[3];

#define ZIP lad_zip(arrays, 3)

static void make_particles(int n) {
    points.len = ids.len = kinds.len = structs.len = 0;
    for (int i = 0; i < n; i++) {
        const particle p = {{i, rank, -i}, 10000 * rank + i, (char)(i % 100)};
        CHECK(!lad_push(&structs, p) && !lad_push(&points, {{i, rank, -i}}) && !lad_push(&ids, p.id) &&
              !lad_push(&kinds, p.kind));
    }
    arrays[0] = lad_buf_of(&points), arrays[1] = lad_buf_of(&ids), arrays[2] = lad_buf_of(&kinds);
}

static bool are_alike(void) {
    bool alike = points.len == structs.len && ids.len == structs.len && kinds.len == structs.len;
    for (size_t i = 0; alike && i < structs.len; i++) {
        const particle *p = &structs.data[i];
        for (int k = 0; k < 3; k++) alike &= points.data[i].x[k] == p->pos[k];
        alike &= ids.data[i] == p->id && kinds.data[i] == p->kind;
    }
    return alike;
}

AFTER_EACH(free_the_vectors) {
    lad_vec_free(&points);
    lad_vec_free(&ids);
    lad_vec_free(&kinds);
    lad_vec_free(&structs);
}

TEST(any_range_packs_as_the_structs_do) {
    enum { N = 700, PICKED = 500, ROW = 29 };
    static char ours[N * ROW], theirs[N * ROW];
    int rows[PICKED];
    uint64_t seed = 1;
    make_particles(N);
    for (int i = 0; i < PICKED; i++) rows[i] = (int)draw(&seed, N);
    for (int trial = 0; trial < 200; trial++) {
        const size_t offset = draw(&seed, (size_t)PICKED * ROW), n = draw(&seed, (size_t)PICKED * ROW - offset + 1);
        const lad_buf zip = trial % 2 ? lad_pick(ZIP, rows) : ZIP,
                      plain = trial % 2 ? lad_pick(&structs, rows) : lad_buf_of(&structs);
        CHECK(!lad_pack_range(zip, offset, n, ours) && !lad_pack_range(plain, offset, n, theirs) &&
              memcmp(ours, theirs, n) == 0);
        if (trial % 2) continue;
        memset(ours, trial % 64, n);
        CHECK(!lad_unpack_range(zip, offset, n, ours) && !lad_unpack_range(plain, offset, n, ours) && are_alike());
    }
    CHECK(!lad_pack(ZIP, ours, .portable = true) && !lad_pack(&structs, theirs, .portable = true) &&
          memcmp(ours, theirs, sizeof ours) == 0);
}

TEST(a_zip_is_shuffled_in_place) {
    lad_vec(int) to = {0};
    make_particles(rank == 1 ? 0 : 1000);
    for (size_t i = 0; i < ids.len; i++) CHECK_OK(lad_push(&to, i % 7 ? (int)(i * i % (size_t)size) : MPI_PROC_NULL));
    CHECK(!lad_shuffle(comm, ZIP, &to, ZIP) && !lad_shuffle(comm, &structs, &to, &structs));
    CHECK(are_alike() && lad_sum(comm, ids.len) == 857U * (size_t)(size - (size > 1)));
    lad_vec_free(&to);
}

TEST(messages_resize_all_its_vectors) {
    const int next = (rank + 1) % size, prev = (rank + size - 1) % size;
    for (int n = 3; n < 5000; n *= 30) {
        const int border[] = {2, 0};
        lad_group group = {0};
        make_particles(n);
        CHECK_OK(lad_sendrecv(comm, lad_pick(ZIP, border), next, ZIP, prev, .resize = LAD_APPEND));
        CHECK_OK(lad_sendrecv(comm, lad_pick(&structs, border), next, &structs, prev, .resize = LAD_APPEND));
        CHECK(are_alike() && ids.len == (size_t)n + 2 && ids.data[n] == 10000 * prev + 2);
        CHECK_OK(lad_sendrecv(comm, ZIP, next, &structs, prev));
        ids.len = kinds.len = points.len = 0;
        CHECK_OK(lad_sendrecv(comm, &structs, rank, ZIP, rank, .async = &group));
        CHECK(!lad_wait(&group) && are_alike() && ids.data[1] == 10000 * prev + 1);
        CHECK(!lad_allgatherv(comm, ZIP, ZIP) && !lad_allgatherv(comm, &structs, &structs) && are_alike());
    }
}

TEST(a_zip_has_a_datatype) {
    lad_mpi_buf zip, plain;
    make_particles(50);
    CHECK(!lad_buf_to_mpi(lad_pick(ZIP, ((int[]){7, 3})), &zip) && !lad_buf_to_mpi(lad_span(structs.data, 2), &plain));
    MPI_Sendrecv(zip.data, zip.count, zip.type, 0, 0, plain.data, plain.count, plain.type, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    CHECK(structs.data[0].pos[2] == -7 && structs.data[1].id == 10000 * rank + 3 && structs.data[1].kind == 3);
    lad_mpi_buf_free(&zip);
    lad_mpi_buf_free(&plain);
}

TEST(a_picked_zip_combines_repeated_rows) {
    make_particles(3);
    CHECK_OK(lad_sendrecv(comm, &structs, rank, lad_pick(ZIP, ((int[]){2, 2, 2})), rank, .op = LAD_SUM));
    CHECK(points.data[2].x[0] == 5 && kinds.data[2] == 5 && kinds.data[1] == 1);
}

typedef struct {
    double a, b;
} two;
LAD_STRUCT(two, a, b);
static void add_two(two *left, const two *right) { left->a += right->a, left->b += right->b; }
LAD_OP(adding_two, two, add_two);

TEST(an_operation_cannot_span_picked_rows) {
    double in[] = {1, 2}, x[] = {10, 20};
    const lad_buf member = lad_buf_of(x);
    CHECK_FAILS(lad_sendrecv(comm, in, rank, lad_pick(lad_zip(&member, 1), ((int[]){0, 0})), rank, .op = adding_two),
                LAD_ERR_OP, "a row of");
}

TEST(a_zip_lies_on_a_grid) {
    lad_grid g;
    CHECK_OK(lad_grid_create(comm, lad_shape(5, 6), &g, .width = 1));
    make_particles(30);
    double(*pos)[g.local[1]][3] = lad_grid_alloc(&g, sizeof(double[3]));
    int *id = lad_grid_alloc(&g, sizeof *id);
    char *kind = lad_grid_alloc(&g, 1);
    const lad_buf fields[] = {lad_span(pos, g.local[0]), lad_transpose(lad_array(id, g.local[1], g.local[0])),
                              lad_span(kind, g.local[0] * g.local[1])};
    CHECK_OK(lad_distribute(comm, &structs, lad_on(&g, lad_zip(fields, 3))));
    CHECK(id[g.local[0] + 1] == 6 * g.start[0] + g.start[1]);
    ids.len = kinds.len = points.len = 0;
    CHECK(!lad_collect(comm, lad_on(&g, lad_zip(fields, 3)), ZIP) && (rank || are_alike()) && !lad_grid_free(&g));
    free(kind);
    free(id);
    free(pos);
}

TEST(bad_zips_are_refused) {
    make_particles(3);
    lad_buf_details details;
    CHECK(!lad_buf_info(ZIP, &details) && !details.type && details.count == 3);
    lad_vec(int) empty = {0};
    const lad_buf twice[] = {lad_buf_of(&empty), lad_buf_of(&empty)};
    CHECK_FAILS(lad_copy(((int[]){1, 2}), lad_zip(twice, 2)), LAD_ERR_OVERLAP, "the same vector");
    ids.len = 2;
    CHECK_FAILS(lad_copy(ZIP, &structs), LAD_ERR_SIZE, "member 1 has 2 rows, but member 0 has 3");
    CHECK_FAILS(lad_copy(lad_pick(ZIP, &rank), &structs), rank < 2 ? LAD_ERR_SIZE : LAD_ERR_INDEX, "rows");
    CHECK_FAILS(lad_copy(lad_zip(arrays, 0), &structs), LAD_ERR_ARG, "at least one");
    CHECK_FAILS(lad_copy(lad_slice(ZIP, 0), &structs), LAD_ERR_BUFFER, "apply it to each member");
    arrays[1] = lad_buf_of(&rank);
    CHECK_FAILS(lad_copy(ZIP, &structs), LAD_ERR_BUFFER, "member 1 is a single element");
    arrays[1] = lad_join(arrays, 1);
    CHECK_FAILS(lad_copy(ZIP, &structs), LAD_ERR_BUFFER, "no join");
    CHECK(structs.len == 3);
}
