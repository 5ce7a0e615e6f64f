/* Grids as programs write them, and what is refused. */
#include "arrays.h"

#include <stdlib.h>

enum { NY = 9, NX = 7 };

static lad_grid g;

BEFORE_EACH(make_a_grid) {
    CHECK_OK(lad_grid_create(comm, lad_shape(NY, NX), &g, .width = 1, .periodic = {true, true}));
}
AFTER_EACH(free_the_grid) { CHECK_OK(lad_grid_free(&g)); }

static int index_at(ptrdiff_t y, ptrdiff_t x) {
    return (int)((g.start[0] + y - 1 + NY) % NY * NX + (g.start[1] + x - 1 + NX) % NX);
}

static void *indices(int offset) {
    int(*u)[g.local[1]] = lad_grid_alloc(&g, sizeof(int));
    for (ptrdiff_t y = 1; y <= g.count[0]; y++)
        for (ptrdiff_t x = 1; x <= g.count[1]; x++) u[y][x] = index_at(y, x) + offset;
    return u;
}

/// Frees the array.
static bool is_filled(int *u, int offset) {
    bool filled = true;
    for (ptrdiff_t i = 0; i < g.local[0] * g.local[1]; i++)
        filled &= u[i] == index_at(i / g.local[1], i % g.local[1]) + offset;
    free(u);
    return filled;
}

TEST(an_array_may_be_named_in_any_way) {
    int *cells = indices(0), (*rows)[g.local[1]] = indices(100), *flat = indices(200);
    lad_vec(int) vector = {indices(300), (size_t)(g.local[0] * g.local[1]), 0};
    CHECK((uintptr_t)cells % 64 == 0);
    CHECK_OK(lad_halo(comm, lad_on(&g, cells), .corners = true));
    CHECK_OK(lad_halo(comm, lad_on(&g, rows), .corners = true));
    CHECK_OK(lad_halo(comm, lad_on(&g, lad_span(flat, vector.len)), .corners = true));
    CHECK_OK(lad_halo(comm, lad_on(&g, &vector), .corners = true));
    CHECK(is_filled(cells, 0) + is_filled(*rows, 100) + is_filled(flat, 200) + is_filled(vector.data, 300) == 4);
}

TEST(other_calls_see_the_owned_cells) {
    int *u = indices(0), total = 0;
    lad_vec(int) all = {0};
    CHECK_OK(lad_allgatherv(comm, lad_on(&g, u), &all));
    for (size_t i = 0; i < all.len; i++) total += all.data[i];
    CHECK(all.len == (size_t)NY * NX && total == NY * NX * (NY * NX - 1) / 2);
    CHECK_OK(lad_copy(lad_slice(lad_on(&g, u), lad_range(0, g.count[0] > 0), LAD_ALL), &all));
    CHECK(!all.len || (all.len == (size_t)g.count[1] && all.data[0] == index_at(1, 1)));
    lad_vec_free(&all);
    free(u);
}

TEST(the_global_array_may_be_a_pointer_or_a_vector) {
    int *u = indices(0), (*pairs)[g.local[1]][2] = lad_grid_alloc(&g, sizeof(int[2])), whole[NY][NX], *pointer = *whole;
    lad_vec(int) all = {0};
    CHECK_OK(lad_collect(comm, lad_on(&g, u), pointer));
    CHECK(rank || (whole[0][0] == 0 && whole[NY - 1][NX - 1] == NY * NX - 1));
    CHECK_OK(lad_distribute(comm, whole, lad_on(&g, lad_slice(lad_span(pairs, g.local[0]), LAD_ALL, LAD_ALL, 1))));
    CHECK_OK(lad_collect(comm, lad_on(&g, pairs), &all, .root = size - 1));
    CHECK(all.len == (rank == size - 1 ? 2U * NY * NX : 0));
    for (size_t i = 0; i < all.len; i++) CHECK(all.data[i] == (int)(i % 2 ? i / 2 : 0));
    lad_vec_free(&all);
    free(pairs);
    free(u);
}

TEST(a_plan_follows_two_arrays) {
    int *u = indices(0), *v = indices(100), *next = indices(200);
    lad_plan plan = {0};
    CHECK_OK(lad_halo(comm, lad_on(&g, u), .corners = true, .plan = &plan));
    CHECK_OK(lad_halo(comm, lad_on(&g, v), .corners = true, .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    CHECK_OK(lad_execute(&plan));
    CHECK_OK(lad_rebind(&plan, u, next));
    CHECK_OK(lad_execute(&plan));
    CHECK_OK(lad_plan_free(&plan));
    CHECK(is_filled(u, 0) + is_filled(v, 100) + is_filled(next, 200) == 3);
}

TEST(a_plan_notices_a_vector_that_has_moved) {
    for (int call = 0; call < 3; call++) {
        const size_t cells = (size_t)(g.local[0] * g.local[1]);
        lad_vec(int) v = {0}, whole = {0};
        CHECK_OK(lad_resize(&v, cells));
        const lad_buf member = lad_buf_of(&v);
        lad_plan plan = {0};
        CHECK_OK(call == 2 ? lad_collect(comm, lad_on(&g, v.data), &whole, .plan = &plan)
                 : call    ? lad_halo(comm, lad_on(&g, lad_zip(&member, 1)), .plan = &plan)
                           : lad_halo(comm, lad_on(&g, &v), .plan = &plan));
        CHECK(!lad_commit(comm, &plan) && !lad_execute(&plan));
        CHECK(!lad_resize(&whole, 10000) && (call == 2 || !lad_resize(&v, 10000)));
        if (call < 2 || rank == 0) CHECK_FAILS(lad_start(&plan), LAD_ERR_STATE, "moved");
        CHECK_OK(lad_plan_free(&plan));
        lad_vec_free(&whole);
        lad_vec_free(&v);
    }
}

TEST(a_grid_outlives_the_communicators_that_it_was_used_on) {
    int *u = indices(0);
    for (int i = 0; i < (size == 1 ? 2100 : 3); i++) { // MPICH has 2048
        MPI_Comm copy;
        MPI_Comm_dup(comm, &copy);
        CHECK_OK(lad_halo(copy, lad_on(&g, u), .corners = true));
        MPI_Comm_free(&copy);
    }
    CHECK(is_filled(u, 0));
}

TEST(an_operation_may_change_between_calls) {
    int *u = lad_grid_alloc(&g, sizeof *u), *corner = u + g.local[1] + 1;
    lad_op op = *LAD_MAX;
    for (int i = 0; i < (size > 2 ? 2 : 40); i++) {
        op = i % 2 ? *LAD_MAX : *LAD_SUM;
        for (ptrdiff_t k = 0; k < g.local[0] * g.local[1]; k++) u[k] = 1;
        CHECK_OK(lad_halo_reduce(comm, lad_on(&g, u), &op));
        CHECK((*corner == 1) == i % 2);
    }
    free(u);
}

TEST(a_plan_sends_what_the_arrays_held_at_its_start) {
    int *u = indices(0), *v = indices(100);
    lad_plan plan = {0};
    CHECK_OK(lad_redistribute(comm, lad_on(&g, u), lad_on(&g, v), .plan = &plan));
    CHECK_OK(lad_redistribute(comm, lad_on(&g, v), lad_on(&g, u), .plan = &plan));
    run_once(&plan);
    CHECK_OK(lad_halo(comm, lad_on(&g, u), .corners = true));
    CHECK_OK(lad_halo(comm, lad_on(&g, v), .corners = true));
    CHECK(is_filled(u, 100) + is_filled(v, 0) == 2);
}

TEST(many_calls_go_through_few_plans) {
    MPI_Comm copy;
    MPI_Comm_dup(comm, &copy);
    for (int i = 0; i < (int)trials(80); i++) {
        const int components = 1 + i % (i < 40 ? 20 : 2);
        int *u = indices(i), *many = lad_grid_alloc(&g, components * (int)sizeof(int));
        CHECK_OK(lad_halo(copy, lad_on(&g, lad_array(many, g.local[0], g.local[1], components))));
        CHECK_OK(lad_halo(copy, lad_on(&g, u), .corners = true));
        CHECK(is_filled(u, i));
        free(many);
    }
    MPI_Comm_free(&copy);
}

TEST(the_ranks_suit_the_shape) {
    lad_grid h;
    MPI_Comm cart;
    CHECK_OK(lad_grid_create(comm, ((const short[]){2, 1000}), &h));
    CHECK(h.ranks[0] == 1 && h.ranks[1] == size && !h.periodic[0] && h.local[0] == 2);
    CHECK(h.start[1] == lad_share(1000, size, rank).start && h.count[1] == lad_share(1000, size, rank).count);
    CHECK(lad_grid_owner(&h, 1, 999) == size - 1 && lad_grid_owner(&h, 2, 0) == MPI_PROC_NULL);
    CHECK_OK(lad_grid_free(&h));
    MPI_Cart_create(comm, 2, (int[]){size, 1}, (int[]){0, 1}, 0, &cart);
    CHECK_OK(lad_grid_create(cart, lad_shape(2, 1000), &h));
    MPI_Comm_free(&cart);
    CHECK(h.ranks[0] == size && h.periodic[1] && h.count[0] == (size == 1 ? 2 : rank < 2));
    CHECK_OK(lad_grid_free(&h));
    CHECK_OK(lad_grid_free(&h));
    CHECK(lad_share(10, 4, 1).start == 3 && lad_share(10, 4, 2).count == 2 && lad_share(10, 0, 0).count == 0);
}

typedef struct {
    unsigned digits;
} trace;
LAD_STRUCT(trace, digits);
static void append(trace *left, const trace *right) { left->digits = left->digits * 31 + right->digits; }
LAD_OP(appending, trace, append);

TEST(the_order_of_combining_does_not_depend_on_timing) {
    const size_t cells = (size_t)(g.local[0] * g.local[1]);
    trace *u[2] = {lad_grid_alloc(&g, sizeof(trace)), lad_grid_alloc(&g, sizeof(trace))};
    for (int run = 0; run < 2; run++) {
        lad_plan plan = {0};
        for (size_t i = 0; i < cells; i++) u[run][i].digits = (unsigned)i + 1000U * (unsigned)rank;
        CHECK_OK(lad_halo_reduce(comm, lad_on(&g, u[run]), appending, .corners = true, .plan = &plan));
        CHECK_OK(lad_commit(comm, &plan));
        const int step = run ? 1 : -1, before = rank - step, after = rank + step;
        CHECK_OK(lad_recv(comm, LAD_NONE, before >= 0 && before < size ? before : MPI_PROC_NULL));
        CHECK_OK(lad_start(&plan));
        CHECK_OK(lad_send(comm, LAD_NONE, after >= 0 && after < size ? after : MPI_PROC_NULL));
        CHECK_OK(lad_plan_free(&plan));
    }
    const size_t corner = (size_t)g.local[1] + 1;
    CHECK(memcmp(u[0], u[1], cells * sizeof(trace)) == 0 && u[0][corner].digits != corner + 1000U * (unsigned)rank);
    free(u[0]);
    free(u[1]);
}

TEST(a_plain_array_is_reduced_on_a_cartesian_communicator) {
    MPI_Comm ring;
    MPI_Cart_create(comm, 1, &size, (int[]){1}, 0, &ring);
    const int left = (rank + size - 1) % size, right = (rank + 1) % size;
    for (int planned = 0; planned < 2; planned++) {
        lad_plan plan = {0};
        int line[] = {10 + rank, 1, 2, 3, 100 * rank};
        CHECK_OK(lad_halo_reduce(ring, line, LAD_SUM, .plan = planned ? &plan : NULL));
        if (planned) CHECK(!lad_commit(ring, &plan) && !lad_execute(&plan) && !lad_plan_free(&plan));
        CHECK_VALUES(int, line, 10 + rank, 1 + 100 * left, 2, 13 + right, 100 * rank);
    }
    MPI_Comm_free(&ring);
}

TEST(bad_grids_are_refused) {
    lad_grid h = g;
    CHECK_FAILS(lad_grid_create(comm, lad_shape(4, 4), &h, .ranks = {size, 2}), LAD_ERR_ARG, "does not multiply");
    CHECK(!h.state);
    CHECK_FAILS(lad_grid_create(comm, lad_shape(4, 4), &h, .ranks = {size + 1}), LAD_ERR_ARG,
                "no choice for the zeros");
    CHECK_FAILS(lad_grid_create(comm, lad_shape(4, rank ? 4 : -1), &h), LAD_ERR_ARG, "on axis 1, a length of -1");
    CHECK_FAILS(lad_grid_create(comm, lad_shape(1L << 40, 1L << 40), &h), LAD_ERR_OVERFLOW, "overflows");
    CHECK_FAILS(lad_grid_create(comm, ((double[]){4, 4}), &h), LAD_ERR_TYPE, "a list of integers");
    CHECK_FAILS(lad_grid_create(comm, lad_shape(1, 1, 1, 1, 1, 1, 1, 1, 1), &h), LAD_ERR_LIMIT, "1 to 8 axes");
    CHECK_FAILS(lad_grid_create(comm, lad_shape(4), &h, .periodic = {true, true}), LAD_ERR_ARG, "axis 1");
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"
    CHECK_FAILS(lad_grid_create(comm, lad_shape(4, 4), &h, .periodic = true), LAD_ERR_ARG, "only the first axis");
#pragma GCC diagnostic pop
    CHECK_FAILS(lad_grid_create(comm, lad_shape(4), &h, .width = -1), LAD_ERR_ARG, "a width of -1");
    CHECK_FAILS(lad_grid_create(comm, lad_shape(4), NULL), LAD_ERR_ARG, "nowhere");
    CHECK_FAILS(lad_grid_adopt(comm, lad_shape(rank + 1), lad_shape(1), &h), LAD_ERR_SIZE, "no rank has cell (0)");
    CHECK_FAILS(lad_grid_adopt(comm, lad_shape(rank), lad_shape(1, 1), &h), LAD_ERR_SIZE, "the count has 2");
    if (size == 1) return;
    CHECK_FAILS(lad_grid_create(comm, lad_shape(4, rank == 1 ? 5 : 4), &h), LAD_ERR_SIZE,
                "rank 1 has the shape 4 x 5, but rank 0 has the shape 4 x 4");
    CHECK_FAILS(lad_grid_create(comm, lad_shape(4), &h, .width = rank), LAD_ERR_MISMATCH, "rank 1 has the widths 1");
    CHECK_FAILS(lad_grid_adopt(comm, lad_shape(0, 2 * rank), lad_shape(5, 3), &h), LAD_ERR_OVERLAP,
                "ranks 0 and 1 overlap: both have cell (0, 2)");
    CHECK_FAILS(lad_grid_adopt(comm, lad_shape(4 * rank, 0), lad_shape(4, rank == 1 ? 2 : 3), &h), LAD_ERR_SIZE,
                "no rank has cell (4, 2), which follows the block of rank 1");
}

TEST(bad_arrays_are_refused_and_nothing_moves) {
    int *u = indices(0), *copy = indices(0), tiny[2][2] = {{0}};
    float *floats = lad_grid_alloc(&g, sizeof(float));
    lad_grid other, none = {0};
    CHECK_OK(lad_grid_create(comm, lad_shape(NY, NX + 1), &other));
    CHECK_FAILS(lad_halo(comm, rank ? lad_on(&g, u) : lad_on(&g, tiny)), LAD_ERR_SIZE,
                "its shape is 2 x 2, but must be");
    CHECK_FAILS(lad_halo(comm, lad_on(&g, (int(*)[100])u)), LAD_ERR_SIZE, "x 100, but must be");
    CHECK_FAILS(lad_halo(comm, lad_on(&g, u), .width = rank == size - 1), LAD_ERR_ARG, "its own ghosts");
    CHECK_FAILS(lad_halo(comm, lad_slice(lad_on(&g, u), LAD_ALL, LAD_ALL)), LAD_ERR_BUFFER, "inside it");
    CHECK_FAILS(lad_collect(comm, lad_on(&g, u), LAD_NONE), LAD_ERR_BUFFER, "rank 0 is the root");
    lad_vec(double _Complex) wider = {0};
    double *doubles = lad_grid_alloc(&g, sizeof *doubles), all[NY][NX];
    CHECK_OK(lad_collect(comm, lad_on(&g, doubles), all));
    CHECK_FAILS(lad_collect(comm, lad_on(&g, doubles), &wider), LAD_ERR_TYPE, "in each cell");
    CHECK(!wider.len);
    free(doubles);
    CHECK_FAILS(lad_halo(comm, lad_on(&none, u)), LAD_ERR_STATE, "has not been created");
    CHECK_FAILS(lad_halo(comm, lad_on(&g, (const int *)u)), LAD_ERR_BUFFER, "const");
    CHECK_FAILS(lad_halo_reduce(comm, lad_on(&g, floats), LAD_BXOR), LAD_ERR_OP, "means nothing");
    CHECK_FAILS(lad_redistribute(comm, lad_on(&g, u), lad_on(&g, u)), LAD_ERR_OVERLAP, "overlaps the output");
    CHECK_FAILS(lad_redistribute(comm, lad_on(&g, floats), lad_on(&g, u)), LAD_ERR_TYPE, "has 1 float in each cell");
    CHECK_FAILS(lad_redistribute(comm, lad_on(&g, copy), lad_on(&other, u)), LAD_ERR_SIZE, "9 x 7, but that of");
    CHECK_FAILS(lad_redistribute(comm, lad_on(&g, copy), lad_transpose(lad_on(&g, u))), LAD_ERR_BUFFER,
                "no distributed array");
    CHECK_FAILS(lad_collect(comm, tiny, tiny), LAD_ERR_BUFFER, "'tiny' is no distributed array");
    CHECK_FAILS(lad_distribute(comm, tiny, lad_on(&g, u)), LAD_ERR_SIZE,
                "'tiny': its shape is 2 x 2, but must be 9 x 7");
    CHECK_FAILS(lad_collect(comm, lad_on(&g, u), tiny, .root = size), LAD_ERR_RANK, "the root");
    CHECK(lad_grid_owner(&g, 1) == MPI_PROC_NULL && lad_last_error()->code == LAD_ERR_INDEX);
    CHECK(!lad_grid_alloc(&g, PTRDIFF_MAX) && lad_last_error()->code == LAD_ERR_OVERFLOW);
    CHECK(memcmp(u, copy, (size_t)(g.local[0] * g.local[1]) * sizeof *u) == 0);
    CHECK_OK(lad_grid_free(&other));
    free(floats);
    free(copy);
    free(u);
}

TEST(ranks_that_differ_are_refused_together) {
    if (size == 1) return;
    int *u = indices(0);
    MPI_Comm backwards;
    lad_plan plan = {0};
    const lad_buf mixed = rank == 1 ? lad_on(&g, (float *)(void *)u) : lad_on(&g, u);
    CHECK_OK(lad_halo(comm, lad_on(&g, u), .corners = true));
    CHECK_FAILS(lad_halo(comm, mixed, .corners = true), LAD_ERR_TYPE,
                "rank 1 has 1 float in each cell, but rank 0 has 1 int");
    CHECK_FAILS(lad_halo(comm, lad_on(&g, u), .corners = rank), LAD_ERR_MISMATCH, ".corners");
    CHECK_OK(lad_halo(comm, mixed, .plan = &plan));
    CHECK_FAILS(lad_commit(comm, &plan), LAD_ERR_TYPE, "float");
    CHECK_OK(lad_plan_free(&plan));
    CHECK_OK(rank ? lad_halo(comm, lad_on(&g, u), .plan = &plan)
                  : lad_halo_reduce(comm, lad_on(&g, u), LAD_SUM, .plan = &plan));
    CHECK_FAILS(lad_commit(comm, &plan), LAD_ERR_MISMATCH, "ghosts to reduce");
    CHECK_OK(lad_plan_free(&plan));
    MPI_Comm_split(comm, 0, -rank, &backwards);
    CHECK_FAILS(lad_halo(backwards, lad_on(&g, u)), LAD_ERR_COMM, "in another order");
    MPI_Comm_free(&backwards);
    CHECK(is_filled(u, 0));
}
