/* Halos on seeded random grids, against the value that each cell must have. */
#include "support/job.h"

#include <stdlib.h>

enum { AXES = 4, COMPONENTS = 2, UNTOUCHED = -1 };

typedef struct {
    MPI_Comm cart;
    int ndim, ranks[AXES], periodic[AXES], at[AXES], inner[AXES], width[AXES];
    bool corners;
    ptrdiff_t shape[AXES + 1];
    size_t cells;
} block;

static block random_block(uint64_t *seed, int ndim) {
    block b = {.ndim = ndim, .corners = draw(seed, 2), .cells = COMPONENTS};
    MPI_Dims_create(size, ndim, b.ranks);
    for (int k = 0; k < ndim; k++) {
        b.periodic[k] = draw(seed, 3) != 0;
        b.width[k] = (int)draw(seed, k ? 3 : 2) + (k == 0);
        b.inner[k] = 2 + (int)draw(seed, 3);
        b.shape[k] = b.inner[k] + 2 * b.width[k];
        b.cells *= (size_t)b.shape[k];
    }
    b.shape[ndim] = COMPONENTS;
    MPI_Cart_create(comm, ndim, b.ranks, b.periodic, 0, &b.cart);
    MPI_Cart_coords(b.cart, rank, ndim, b.at);
    return b;
}

/// A real cell holds its place in the whole grid. So does a ghost after the exchange, if it gets anything.
static int value_of(const block *b, size_t cell, bool exchanged) {
    int value = (int)(cell % COMPONENTS), ghost_axes = 0;
    cell /= COMPONENTS;
    for (int k = b->ndim; k-- > 0; cell /= (size_t)b->shape[k]) {
        const int local = (int)(cell % (size_t)b->shape[k]) - b->width[k], length = b->ranks[k] * b->inner[k];
        const int global = b->at[k] * b->inner[k] + local;
        if (!b->periodic[k] && (global < 0 || global >= length)) return UNTOUCHED;
        ghost_axes += local < 0 || local >= b->inner[k];
        value = value * 32 + (global + length) % length;
    }
    return ghost_axes == 0 || (exchanged && (ghost_axes == 1 || b->corners)) ? value : UNTOUCHED;
}

static lad_err add_halo(const block *b, lad_buf array, lad_plan *plan) {
    return lad_halo(b->cart, array, .widths = {b->width[0], b->width[1], b->width[2], b->width[3]},
                    .corners = b->corners, .plan = plan);
}

/// Two arrays of different types, in one plan or at once.
static void exchange_block(const block *b, bool planned) {
    int *ints = malloc(b->cells * sizeof *ints);
    double *doubles = malloc(b->cells * sizeof *doubles);
    if (!ints || !doubles) abort();
    for (size_t i = 0; i < b->cells; i++) doubles[i] = ints[i] = value_of(b, i, false);
    lad_plan plan = {0};
    CHECK_OK(add_halo(b, (lad_array)(lad_span(ints, 1), (size_t)b->ndim + 1, b->shape), planned ? &plan : NULL));
    CHECK_OK(add_halo(b, (lad_array)(lad_span(doubles, 1), (size_t)b->ndim + 1, b->shape), planned ? &plan : NULL));
    if (planned) {
        CHECK_OK(lad_commit(b->cart, &plan));
        CHECK_OK(lad_start(&plan));
        CHECK_OK(lad_plan_free(&plan));
    }
    size_t wrong = 0;
    for (size_t i = 0; i < b->cells; i++) wrong += ints[i] != value_of(b, i, true) || doubles[i] != ints[i];
    CHECK(wrong == 0);
    free(ints);
    free(doubles);
}

TEST(random_grids) {
    uint64_t seed = 5;
    for (int i = 0; i < 2 * AXES; i++) {
        check_context("grid %d", i);
        block b = random_block(&seed, 1 + i % AXES);
        exchange_block(&b, true);
        exchange_block(&b, false);
        MPI_Comm_free(&b.cart);
    }
}

TEST(bad_halos_are_refused) {
    MPI_Comm ring;
    int line[5] = {0, 1, 2, 3, 0}, single = 0;
    MPI_Cart_create(comm, 1, &size, (int[]){1}, 0, &ring);
    CHECK_FAILS(lad_halo(comm, line), LAD_ERR_COMM, "not Cartesian");
    CHECK_FAILS(lad_halo(ring, line, .width = 2), LAD_ERR_SIZE, "axis 0 of 'line' has 5 cells");
    CHECK_FAILS(lad_halo(ring, line, .widths = {1, 1}), LAD_ERR_ARG, "axis 1");
    CHECK_FAILS(lad_halo(ring, &single), LAD_ERR_SIZE, "has 0 axes");
    CHECK_OK(lad_halo(ring, line));
    CHECK_VALUES(int, line, 3, 1, 2, 3, 1);
    MPI_Comm_free(&ring);
}

/// A stencil that swaps two vectors tells the plan with lad_rebind; one that forgets to is refused.
TEST(a_halo_follows_a_swapped_vector) {
    int first[3] = {0}, second[3] = {0, rank + 1, 0};
    lad_vec(int) u = {first, 3, 3};
    lad_plan plan = {0};
    MPI_Comm ring;
    MPI_Cart_create(comm, 1, &size, (const int[]){1}, 0, &ring);
    MPI_Comm_set_errhandler(ring, MPI_ERRORS_RETURN);
    CHECK_OK(lad_halo(ring, &u, .plan = &plan));
    CHECK_OK(lad_commit(ring, &plan));
    u.data = second;
    CHECK_FAILS(lad_start(&plan), LAD_ERR_STATE, "a vector in '&u'");
    CHECK_OK(lad_rebind(&plan, first, second));
    CHECK_OK(lad_start(&plan));
    CHECK_OK(lad_plan_free(&plan));
    CHECK_VALUES(int, second, (rank + size - 1) % size + 1, rank + 1, (rank + 1) % size + 1);
    CHECK_VALUES(int, first, 0, 0, 0);
    MPI_Comm_free(&ring);
}
