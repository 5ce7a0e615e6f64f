/* Inputs that lie in the output's vector, joins that count in their members' elements, and large elements. */
#include "support/job.h"

#include <stdlib.h>

enum { MOST_RANKS = 8 };

typedef struct {
    double mass;
    int owner;
} body;
LAD_STRUCT(body, mass, owner);

static lad_vec(int) v;

/// Element i is 1000 * rank + i, and there is no room for more.
static void refill(int n) {
    lad_vec_free(&v);
    CHECK_OK(lad_resize(&v, n));
    for (int i = 0; i < n; i++) v.data[i] = 1000 * rank + i;
}

AFTER_EACH(free_the_vector) { lad_vec_free(&v); }

TEST(one_vector_for_both) {
    refill(2 * size);
    CHECK_OK(lad_alltoallv(comm, &v, &v));
    for (int i = 0; i < 2 * size; i++) CHECK(v.data[i] == i / 2 * 1000 + 2 * rank + i % 2);
    refill(900);
    CHECK_OK(lad_allgatherv(comm, &v, &v, .resize = LAD_APPEND));
    if (!CHECK(v.len == 900 * (size_t)(size + 1))) return;
    for (int i = 0; i < 900 * size; i++) CHECK(v.data[900 + i] == i / 900 * 1000 + i % 900);
}

TEST(part_of_the_vector) {
    lad_group group = {0};
    refill(4);
    CHECK_OK(lad_allgather(comm, lad_span(v.data + 3, 1), &v, .async = &group) || lad_wait(&group));
    for (int r = 0; r < size; r++) CHECK(v.data[r] == 1000 * r + 3);
    refill(4);
    CHECK_OK(lad_allreduce(comm, lad_pick(&v, ((int[]){3, 0})), &v, LAD_MIN, .resize = LAD_APPEND));
    CHECK(v.len == 6 && v.data[4] == 3 && v.data[5] == 0);
}

TEST(shuffle_by_a_field) {
    lad_vec(body) bodies = {0};
    for (int i = 0; i < 3 * size; i++) CHECK_OK(lad_push(&bodies, (body){100 * rank + i, i % size}));
    CHECK_OK(lad_push(&bodies, (body){-1, MPI_PROC_NULL}));
    CHECK_OK(lad_shuffle(comm, &bodies, lad_fields(&bodies, owner), &bodies));
    CHECK(bodies.len == 3 * (size_t)size);
    for (int i = 0; (size_t)i < bodies.len; i++) {
        const int mass = i / 3 * 100 + i % 3 * size + rank;
        CHECK(bodies.data[i].owner == rank && bodies.data[i].mass == mass);
    }
    CHECK_FAILS(lad_shuffle(comm, &bodies, lad_fields(&bodies, mass), &bodies), LAD_ERR_TYPE, "must be integers");
    lad_vec_free(&bodies);
}

TEST(join_of_other_layouts_divides) {
    double a[MOST_RANKS] = {0}, share[2];
    body b[MOST_RANKS] = {{0, 0}};
    for (int i = 0; i < size; i++) a[i] = i, b[i].mass = size + i;
    const lad_buf both[] = {lad_span(a, size), lad_fields(lad_span(b, size), mass)};
    CHECK_OK(lad_reduce_scatter(comm, lad_join(both, 2), share, LAD_SUM));
    CHECK(share[0] == 2 * rank * size && share[1] == (2 * rank + 1) * size);
}

/// MPI_Alltoallw: rank r gets r + 1 numbers that lie r + 1 apart, by a datatype with absolute addresses.
TEST(a_datatype_for_each_rank) {
    static int cells[MOST_RANKS * MOST_RANKS];
    const lad_type *types[MOST_RANKS] = {NULL};
    lad_buf members[MOST_RANKS];
    int counts[MOST_RANKS];
    for (int i = 0; i < MOST_RANKS * MOST_RANKS; i++) cells[i] = 1000 * rank + i;
    for (int r = 0; r < size; r++) {
        MPI_Datatype strided, placed;
        MPI_Aint address;
        MPI_Get_address(cells, &address);
        MPI_Type_vector(r + 1, 1, r + 1, MPI_INT, &strided);
        MPI_Type_create_hindexed_block(1, 1, &address, strided, &placed);
        CHECK_OK(lad_type_from_mpi(placed, &types[r]));
        MPI_Type_free(&strided);
        MPI_Type_free(&placed);
        members[r] = lad_raw(MPI_BOTTOM, 1, types[r]);
        counts[r] = r + 1;
    }
    CHECK_OK(lad_alltoallv(comm, lad_parts(lad_join(members, size), lad_span(counts, size)), &v));
    const int n = rank + 1;
    CHECK(v.len == (size_t)size * (size_t)n);
    for (int i = 0; (size_t)i < v.len; i++) CHECK(v.data[i] == i / n * 1000 + i % n * n);
    for (int r = 0; r < size; r++) lad_type_free(&types[r]);
}

TEST(members_that_happen_to_be_alike) {
    int cells[2][MOST_RANKS];
    const lad_type *column = NULL;
    lad_buf members[MOST_RANKS];
    CHECK_OK(lad_type_vector(2, 1, MOST_RANKS, lad_type_of(int), &column));
    for (int r = 0; r < size; r++) cells[0][r] = rank, cells[1][r] = r, members[r] = lad_raw(&cells[0][r], 1, column);
    for (int each = 1; each <= 2; each++) { // in columns, and in ints
        int counts[MOST_RANKS];
        for (int r = 0; r < size; r++) counts[r] = each;
        CHECK_OK(lad_alltoallv(comm, lad_parts(lad_join(members, size), lad_span(counts, size)), &v));
        CHECK(v.len == 2 * (size_t)size && v.data[v.len - 2] == size - 1 && v.data[v.len - 1] == rank);
    }
    lad_type_free(&column);
}

enum { BINS = 3 << 20 }; // two of these are more than a stack holds

typedef struct {
    int bins[BINS];
} table;
LAD_STRUCT(table, bins);

static void add_tables(table *left, const table *right) {
    for (int i = 0; i < BINS; i++) left->bins[i] += right->bins[i];
}
LAD_OP(merge, table, add_tables, .commutative = true);

TEST(operation_on_a_large_element) {
    table *t = calloc(1, sizeof *t);
    if (!t) abort();
    t->bins[0] = t->bins[BINS - 1] = 1;
    CHECK_OK(lad_allreduce(comm, &*t, &*t, merge));
    CHECK(t->bins[0] == size && t->bins[1] == 0 && t->bins[BINS - 1] == size);
    free(t);
}
