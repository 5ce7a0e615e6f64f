/* Seeded random grids, against the rule that a cell's value is its global index. */
#include "arrays.h"

#include <stdlib.h>

typedef struct {
    ptrdiff_t start[LAD_MAX_AXES], count[LAD_MAX_AXES];
} box;

/// Cuts the box in two, again and again, and returns the piece of one of `parts` ranks. It may be empty.
static box random_block(uint64_t seed, int ndim, box b, int parts, int part) {
    while (parts > 1) {
        const size_t axis = draw(&seed, (size_t)ndim);
        const ptrdiff_t cut = (ptrdiff_t)draw(&seed, (size_t)b.count[axis] + 1);
        const int lower = 1 + (int)draw(&seed, (size_t)parts - 1);
        const bool is_lower = part < lower;
        b.start[axis] += is_lower ? 0 : cut;
        b.count[axis] = is_lower ? cut : b.count[axis] - cut;
        part -= is_lower ? 0 : lower;
        parts = is_lower ? lower : parts - lower;
        seed += is_lower;
    }
    return b;
}

static int random_shape(uint64_t *seed, ptrdiff_t *shape) {
    const int ndim = draw(seed, 8) ? 1 + (int)draw(seed, 3) : 4 + (int)draw(seed, 5);
    const size_t longest = ndim > 3 ? 2 + (ndim == 4) : ndim < 3 && !draw(seed, 4) ? 150 : 9;
    for (int k = 0; k < ndim; k++) shape[k] = 1 + (ptrdiff_t)draw(seed, longest);
    return ndim;
}

static lad_grid random_grid(uint64_t *seed, int ndim, const ptrdiff_t *shape) {
    lad_grid_opts o = {.size = sizeof o};
    box whole = {{0}, {0}};
    for (int k = 0; k < ndim; k++) {
        o.widths[k] = (ptrdiff_t)(ndim > 3 ? !draw(seed, 3) : draw(seed, 4));
        o.periodic[k] = draw(seed, 2);
        whole.count[k] = shape[k];
    }
    lad_grid g;
    if (draw(seed, 2)) {
        if (ndim > 1) o.ranks[draw(seed, (size_t)ndim)] = draw(seed, 2) ? 1 : size;
        const lad_buf lengths = lad_span(shape, ndim);
        CHECK_OK((lad_grid_create)(comm, &lengths, &g, &o));
    } else {
        const int place = (rank + (int)draw(seed, (size_t)size)) % size;
        const box b = random_block(draw(seed, SIZE_MAX), ndim, whole, size, place);
        const lad_buf start = lad_span(b.start, ndim), count = lad_span(b.count, ndim);
        CHECK_OK((lad_grid_adopt)(comm, &start, &count, &g, &o));
    }
    return g;
}

typedef struct {
    long index; ///< in the global array; UNTOUCHED beyond an edge
    int ghost_axes;
} place;

static place place_of(const lad_grid *g, const array *a, size_t cell) {
    ptrdiff_t at[LAD_MAX_AXES];
    place p = {0, 0};
    bool outside = false;
    coordinates_of(a, cell, at);
    for (int k = 0; k < g->ndim; k++) {
        const ptrdiff_t local = at[k] - g->width[k], global = g->start[k] + local, n = g->shape[k];
        p.ghost_axes += local < 0 || local >= g->count[k];
        outside |= !g->periodic[k] && (global < 0 || global >= n);
        p.index = p.index * n + (global % n + n) % n;
    }
    if (outside) p.index = UNTOUCHED;
    return p;
}

static array owned_indices(uint64_t *seed, const lad_grid *g, cell_kind kind) {
    const array a = random_array(seed, g->ndim, g->local, kind);
    for (size_t i = 0; i < a.cells; i++)
        if (!place_of(g, &a, i).ghost_axes) set_cell(&a, i, place_of(g, &a, i).index);
    return a;
}

/// Cells that are ghosts on more than `filled` axes are untouched. It frees the array.
static void check_indices(const lad_grid *g, array *a, int filled) {
    size_t wrong = 0;
    for (size_t i = 0; i < a->cells; i++) {
        const place p = place_of(g, a, i);
        wrong += !cell_holds(a, i, p.ghost_axes <= filled ? p.index : UNTOUCHED);
    }
    CHECK(wrong == 0);
    free_array(a);
}

static size_t cells_of(const lad_grid *g) {
    size_t cells = 1;
    for (int k = 0; k < g->ndim; k++) cells *= (size_t)g->shape[k];
    return cells;
}

/// `shared` is the same on all ranks, and `own` is not.
typedef struct {
    uint64_t shared, own;
    lad_grid grid;
    cell_kind kind;
    bool corners;
} trial;

/// The body runs twice without a plan, so that it finds the first call's, and then with one.
static void for_random_grids(size_t usual, void (*body)(trial *t, lad_plan *plan)) {
    for (uint64_t seed = test_number("first", 0), n = trials(usual); n--; seed++) {
        check_context("seed %d", (int)seed);
        trial t = {seed, .own = seed * 1000 + (uint64_t)rank};
        ptrdiff_t shape[LAD_MAX_AXES];
        const int ndim = random_shape(&t.shared, shape);
        t.grid = random_grid(&t.shared, ndim, shape);
        t.kind = (cell_kind)draw(&t.shared, 2);
        t.corners = draw(&t.shared, 2);
        const uint64_t same = t.shared;
        for (int pass = 0; pass < 3; pass++, t.shared = same) body(&t, pass == 2 ? &(lad_plan){0} : NULL);
        CHECK_OK(lad_grid_free(&t.grid));
    }
}

static void fill_ghosts(trial *t, lad_plan *plan) {
    array a = owned_indices(&t->own, &t->grid, t->kind);
    CHECK_OK(lad_halo(comm, lad_on(&t->grid, view_of(&a)), .corners = t->corners, .plan = plan));
    run_once(plan);
    check_indices(&t->grid, &a, t->corners ? LAD_MAX_AXES : 1);
}

TEST(ghosts_get_their_indices) { for_random_grids(120, fill_ghosts); }

static void reduce_ghosts(trial *t, lad_plan *plan) {
    const size_t which = draw(&t->shared, 3), cells = cells_of(&t->grid);
    const lad_op *const ops[] = {LAD_SUM, LAD_MAX, LAD_BXOR};
    const MPI_Op mpi_ops[] = {MPI_SUM, MPI_MAX, MPI_BXOR};
    array a = random_array(&t->own, t->grid.ndim, t->grid.local, t->kind);
    long *expected = calloc(cells + a.cells, sizeof *expected), *before = expected + cells;
    if (!expected) abort();
    for (size_t i = 0; i < a.cells; i++) {
        const place p = place_of(&t->grid, &a, i);
        set_cell(&a, i, before[i] = (long)draw(&t->own, 1 << 20));
        if (p.index != UNTOUCHED && (t->corners || p.ghost_axes <= 1))
            MPI_Reduce_local(&before[i], &expected[p.index], 1, MPI_LONG, mpi_ops[which]);
    }
    MPI_Allreduce(MPI_IN_PLACE, expected, (int)cells, MPI_LONG, mpi_ops[which], comm);
    CHECK_OK(lad_halo_reduce(comm, lad_on(&t->grid, view_of(&a)), ops[which], .corners = t->corners, .plan = plan));
    run_once(plan);
    size_t wrong = 0;
    for (size_t i = 0; i < a.cells; i++) {
        const place p = place_of(&t->grid, &a, i);
        wrong += !cell_holds(&a, i, p.ghost_axes ? before[i] : expected[p.index]);
    }
    CHECK(wrong == 0);
    free(expected);
    free_array(&a);
}

TEST(ghosts_are_combined_into_their_owners) { for_random_grids(100, reduce_ghosts); }

static void move_cells(trial *t, lad_plan *plan) {
    lad_grid other = random_grid(&t->shared, t->grid.ndim, t->grid.shape);
    for (int again = 0; again < (plan ? 1 : 2); again++) {
        array a = owned_indices(&t->own, &t->grid, t->kind),
              b = random_array(&t->own, other.ndim, other.local, t->kind);
        CHECK_OK(lad_redistribute(comm, lad_on(&t->grid, view_of(&a)), lad_on(&other, view_of(&b)), .plan = plan));
        run_once(plan);
        check_indices(&t->grid, &a, 0);
        check_indices(&other, &b, 0);
    }
    CHECK_OK(lad_grid_free(&other));
}

TEST(cells_move_to_another_grid) { for_random_grids(50, move_cells); }

static void through_the_root(trial *t, lad_plan *plan) {
    const lad_grid *g = &t->grid;
    const int root = (int)draw(&t->shared, (size_t)size);
    array a = owned_indices(&t->own, g, t->kind), whole = random_array(&t->own, g->ndim, g->shape, t->kind),
          b = random_array(&t->own, g->ndim, g->local, t->kind);
    const lad_buf all = rank == root ? view_of(&whole) : LAD_NONE;
    CHECK_OK(lad_collect(comm, lad_on(g, view_of(&a)), all, .root = root, .plan = plan));
    run_once(plan);
    size_t wrong = 0;
    for (size_t i = 0; i < whole.cells && rank == root; i++) wrong += !cell_holds(&whole, i, (long)i);
    CHECK(wrong == 0);
    CHECK_OK(lad_distribute(comm, all, lad_on(g, view_of(&b)), .root = root, .plan = plan));
    run_once(plan);
    check_indices(g, &b, 0);
    free_array(&a);
    free_array(&whole);
}

TEST(cells_are_collected_and_distributed) { for_random_grids(40, through_the_root); }

static void ask_for_owners(trial *t, lad_plan *plan) {
    const lad_grid *g = &t->grid;
    array a = random_array(&t->own, g->ndim, g->local, NUMBERS);
    size_t wrong = 0;
    for (size_t i = 0; i < a.cells; i++)
        if (!place_of(g, &a, i).ghost_axes) set_cell(&a, i, rank);
    CHECK_OK(lad_halo(comm, lad_on(g, view_of(&a)), .corners = true, .plan = plan));
    run_once(plan);
    for (size_t i = 0; i < a.cells; i++) {
        ptrdiff_t at[LAD_MAX_AXES];
        coordinates_of(&a, i, at);
        for (int k = 0; k < g->ndim; k++) at[k] += g->start[k] - g->width[k];
        const int owner = (lad_grid_owner)(g, (size_t)g->ndim, at, NULL);
        wrong += !cell_holds(&a, i, owner == MPI_PROC_NULL ? UNTOUCHED : owner);
    }
    CHECK(wrong == 0);
    free_array(&a);
}

TEST(a_ghost_comes_from_its_owner) { for_random_grids(20, ask_for_owners); }
