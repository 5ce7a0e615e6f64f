/* Seeded random arrays, saved under one distribution and loaded under another. */
#include "dist/arrays.h"
#include "files.h"

#include <stdlib.h>

IN_EMPTY_FOLDERS

static lad_grid random_grid(MPI_Comm on, uint64_t *seed, int ndim, const ptrdiff_t *shape) {
    lad_grid g;
    lad_grid_opts o = {.size = sizeof o, .width = (ptrdiff_t)draw(seed, 2)};
    const int whole = (int)draw(seed, (size_t)ndim + 1);
    for (int k = 0; k < ndim && whole < ndim; k++) o.ranks[k] = k != whole;
    const lad_buf lengths = lad_span(shape, ndim);
    CHECK_OK((lad_grid_create)(on, &lengths, &g, &o));
    return g;
}

/// The row-major position of a local cell in the global array, or UNTOUCHED for a ghost.
static long position_of(const lad_grid *g, const array *a, size_t cell) {
    ptrdiff_t at[LAD_MAX_AXES];
    long position = 0;
    coordinates_of(a, cell, at);
    for (int k = 0; k < g->ndim; k++) {
        if (at[k] < g->width[k] || at[k] >= g->width[k] + g->count[k]) return UNTOUCHED;
        position = position * g->shape[k] + g->start[k] + at[k] - g->width[k];
    }
    return position;
}

static void save_positions(MPI_Comm on, const char *path, uint64_t *seed, int ndim, const ptrdiff_t *shape) {
    lad_grid g = random_grid(on, seed, ndim, shape);
    uint64_t own = *seed + (uint64_t)rank;
    array a = random_array(&own, ndim, g.local, NUMBERS);
    for (size_t i = 0; i < a.cells; i++) set_cell(&a, i, position_of(&g, &a, i));
    CHECK_OK(save_buffer(on, path, lad_on(&g, view_of(&a))));
    CHECK_OK(lad_grid_free(&g));
    free_array(&a);
}

static void check_grids(uint64_t seed, int ndim, const ptrdiff_t *shape) {
    save_positions(comm, "all", &seed, ndim, shape);
    uint64_t own = seed + (uint64_t)rank;
    if (rank == 0) save_positions(MPI_COMM_SELF, "one", &own, ndim, shape);
    CHECK(are_same_files("all", "one"));

    lad_grid g = random_grid(comm, &seed, ndim, shape);
    array a = random_array(&own, ndim, g.local, NUMBERS);
    CHECK_OK(LOAD("all", lad_on(&g, view_of(&a))));
    size_t wrong = 0;
    for (size_t i = 0; i < a.cells; i++) wrong += !cell_holds(&a, i, position_of(&g, &a, i));
    CHECK(wrong == 0 && !lad_grid_free(&g));
    free_array(&a);
}

TEST(grids_of_any_shape) {
    for (uint64_t trial = 0; trial < trials(20); trial++) {
        uint64_t seed = trial * 100 + (uint64_t)size;
        check_context("trial %d", (int)trial);
        ptrdiff_t shape[LAD_MAX_AXES];
        const int ndim = 1 + (int)draw(&seed, 4);
        for (int k = 0; k < ndim; k++) shape[k] = (ptrdiff_t)draw(&seed, 9) + (trial % 8 != 7);
        check_grids(seed, ndim, shape);
    }
}

TEST(a_grid_of_several_pieces) {
    if (size <= 3) check_grids((uint64_t)size + 1, 3, (ptrdiff_t[]){61, 130, 151});
}

TEST(an_index_map_is_stored_in_the_order_of_its_ids) {
    enum { IDS = 1009 };
    lad_vec(int) owned = {0};
    lad_vec(particle) rows = {0};
    for (int i = 0; i < IDS; i++)
        if (i * i % 7 % size == rank) lad_push(&owned, i * 31 % IDS), lad_push(&rows, particle_number(i * 31 % IDS));
    lad_index_map m;
    CHECK_OK(lad_index_map_adopt(comm, &owned, ((int[]){0, 500}), &m));
    CHECK_OK(SAVE("map", lad_on(&m, &rows)));
    CHECK_OK(LOAD("map", &rows));
    const lad_share_range share = lad_share(IDS, size, rank);
    CHECK((ptrdiff_t)rows.len == share.count);
    for (size_t i = 0; i < rows.len; i++) CHECK(is_particle(&rows.data[i], (int)share.start + (int)i));

    CHECK_OK(lad_resize(&rows, m.owned + m.ghosts));
    CHECK_OK(LOAD("map", lad_on(&m, &rows)));
    for (size_t i = 0; i < owned.len; i++) CHECK(is_particle(&rows.data[i], owned.data[i]));
    CHECK_OK(lad_index_map_free(&m));
    CHECK_OK(lad_index_map_adopt(comm, lad_value(2 * rank + 1), LAD_NONE, &m));
    CHECK_FAILS(SAVE("map", lad_on(&m, lad_span(&rank, 1))), LAD_ERR_INDEX, "0 to");
    CHECK_OK(lad_index_map_free(&m));
    lad_vec_free(&rows);
    lad_vec_free(&owned);
}
