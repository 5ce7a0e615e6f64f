/* Index maps as programs write them, and what is refused. */
#include "arrays.h"

#include <stdlib.h>

enum { ROWS = 4 };

/// Each rank owns four ids, and uses two of the next rank's and the very first.
static lad_index_map m;
static int next;

BEFORE_EACH(make_a_map) {
    next = (rank + 1) % size;
    const short used[][2] = {{(short)(ROWS * next + 3), 0}, {(short)(ROWS * next + 1), 0}};
    CHECK_OK(lad_index_map_create(comm, ROWS, used, &m));
}

AFTER_EACH(free_the_map) { CHECK_OK(lad_index_map_free(&m)); }

static int id_at(ptrdiff_t i) { return (int)(i < m.owned ? m.first + i : m.ghost_ids[i - m.owned]); }

TEST(a_zip_has_ghosts_and_is_collected) {
    const ptrdiff_t n = m.owned + m.ghosts;
    for (int again = 0; again < 2; again++) {
        double positions[2][ROWS + 3][3] = {{{0}}};
        char tags[2][ROWS + 3] = {{0}};
        for (ptrdiff_t i = 0; i < m.owned; i++) positions[again][i][2] = tags[again][i] = (char)id_at(i);
        const lad_buf arrays[] = {lad_span(positions[again], n), lad_span(tags[again], n)};
        CHECK_OK(lad_halo(comm, lad_on(&m, lad_zip(arrays, 2))));
        for (ptrdiff_t i = 0; i < n; i++) CHECK(positions[again][i][2] == id_at(i) && tags[again][i] == id_at(i));
        CHECK_OK(lad_halo_reduce(comm, lad_on(&m, lad_zip(arrays, 2)), LAD_SUM));
        CHECK(tags[again][1] == (size > 1 ? 2 : 1) * id_at(1) && positions[again][2][2] == id_at(2));

        lad_vec(double) heights = {0};
        lad_vec(char) all_tags = {0};
        const lad_buf some[] = {lad_slice(arrays[0], LAD_ALL, 2), arrays[1]},
                      whole[] = {lad_buf_of(&heights), lad_buf_of(&all_tags)};
        CHECK_OK(lad_collect(comm, lad_on(&m, lad_zip(some, 2)), lad_zip(whole, 2)));
        CHECK(heights.len == (rank ? 0U : (size_t)m.total) && all_tags.len == heights.len);
        for (size_t i = 2; i < heights.len; i += ROWS)
            CHECK(heights.data[i] == (double)i && all_tags.data[i] == (char)i);
        lad_vec_free(&heights);
        lad_vec_free(&all_tags);
    }
}

typedef struct {
    unsigned digits;
} number;
LAD_STRUCT(number, digits);
static void append(number *left, const number *right) { left->digits = 10 * left->digits + right->digits; }
LAD_OP(appending, number, append);

TEST(ghosts_are_combined_in_rank_order) {
    number x[ROWS + 3];
    unsigned expected = 0;
    for (int i = 0; i < ROWS + 3; i++) x[i].digits = 1 + (unsigned)rank;
    for (unsigned r = 1; r <= (unsigned)size; r++) expected = 10 * expected + r;
    CHECK_OK(lad_halo_reduce(comm, lad_on(&m, &x[0]), appending));
    CHECK(rank || x[0].digits == expected);
}

TEST(plans_may_start_in_any_order) {
    int x[2][ROWS + 3] = {{0}};
    lad_plan plans[2] = {{0}};
    for (int k = 0; k < 2; k++) {
        for (ptrdiff_t i = 0; i < m.owned; i++) x[k][i] = 100 * k + id_at(i);
        CHECK(!lad_halo(comm, lad_on(&m, &x[k][0]), .plan = &plans[k]) && !lad_commit(comm, &plans[k]));
    }
    CHECK(!lad_start(&plans[rank % 2]) && !lad_start(&plans[!(rank % 2)]));
    CHECK(!lad_plan_free(&plans[0]) && !lad_plan_free(&plans[1]));
    for (ptrdiff_t i = 0; i < m.owned + m.ghosts; i++) CHECK(x[0][i] == id_at(i) && x[1][i] == 100 + id_at(i));
}

TEST(thousands_of_maps_live_at_once) {
    const size_t n = size > 2 ? 3 : 3000;
    lad_index_map *maps = calloc(n, sizeof *maps);
    if (!maps) abort();
    for (size_t i = 0; i < n; i++) {
        int x[] = {rank, -1};
        CHECK_OK(lad_index_map_create(comm, 1, &next, &maps[i]));
        CHECK(!lad_halo(comm, lad_on(&maps[i], &x[0])) && x[maps[i].ghosts] == next);
    }
    for (size_t i = 0; i < n; i++) CHECK_OK(lad_index_map_free(&maps[i]));
    free(maps);
}

TEST(bad_maps_are_refused) {
    lad_index_map other = m;
    const int last = size - 1;
    CHECK_FAILS(lad_index_map_create(comm, 1, lad_value(rank == last ? -4 : 0), &other), LAD_ERR_INDEX,
                "id number 0 is -4");
    CHECK(!other.state);
    CHECK_FAILS(lad_index_map_create(comm, 1, lad_value(rank ? 0 : 99), &other), LAD_ERR_INDEX,
                "rank 0 has id 99, which no rank owns");
    CHECK_FAILS(lad_index_map_adopt(comm, &rank, lad_value(rank ? 0 : 99), &other), LAD_ERR_INDEX,
                "rank 0 has id 99, which no rank owns");
    CHECK_FAILS(lad_index_map_create(comm, rank == last ? -1 : 1, LAD_NONE, &other), LAD_ERR_ARG, "rows of -1");
    CHECK_FAILS(lad_index_map_create(comm, 1, lad_value(0.0), &other), LAD_ERR_TYPE, "ids are integers");
    CHECK_FAILS(lad_index_map_adopt(comm, lad_value(UINT64_MAX), LAD_NONE, &other), LAD_ERR_RANGE, "2^63");
    CHECK_FAILS(lad_index_map_adopt(comm, lad_shape(rank, rank), LAD_NONE, &other), LAD_ERR_OVERLAP,
                "id 0 is owned twice");
    if (size == 1) return;
    CHECK_FAILS(lad_index_map_adopt(comm, lad_value(rank ? rank : 1), LAD_NONE, &other), LAD_ERR_OVERLAP,
                "ranks 0 and 1 both own id 1");
    CHECK_FAILS(lad_index_map_create(comm, PTRDIFF_MAX, LAD_NONE, &other), LAD_ERR_OVERFLOW, "overflows");
}

TEST(a_refused_localize_changes_nothing) {
    int ids[] = {(int)m.first + 1, 1000};
    CHECK_FAILS(lad_localize(&m, ids), LAD_ERR_INDEX, "id number 1 is 1000");
    CHECK_VALUES(int, ids, (int)m.first + 1, 1000);
    lad_index_map large;
    signed char narrow[] = {(signed char)!rank, 0};
    CHECK_OK(lad_index_map_create(comm, 200, narrow, &large));
    if (rank)
        CHECK_FAILS(lad_localize(&large, narrow), LAD_ERR_RANGE,
                    "the local index 200, which does not fit in signed char");
    CHECK(narrow[0] == !rank && !lad_index_map_free(&large));
}

TEST(bad_arrays_are_refused) {
    int owned[ROWS] = {0}, other[ROWS] = {0}, few[2] = {0}, *pointer = few;
    lad_index_map sparse, shorter;
    lad_grid line;
    lad_vec(int) all = {0};
    CHECK_OK(
        lad_index_map_adopt(comm, lad_shape(8 * rank, 8 * rank + 2, 8 * rank + 4, 8 * rank + 6), LAD_NONE, &sparse));
    CHECK(!lad_index_map_create(comm, 2, LAD_NONE, &shorter) && !lad_grid_create(comm, lad_shape(ROWS * size), &line));
    CHECK_OK(lad_redistribute(comm, lad_on(&m, owned), lad_on(&m, other)));
    if (size > 1) CHECK_FAILS(lad_halo(comm, lad_on(&m, owned)), LAD_ERR_SIZE, "no room for ghosts");
    CHECK_FAILS(lad_halo(comm, lad_on(&m, lad_span(pointer, 2))), LAD_ERR_SIZE, "its shape is 2, but must be");
    CHECK_FAILS(lad_redistribute(comm, lad_on(&m, owned), lad_on(&shorter, few)), LAD_ERR_SIZE, "over different ids");
    CHECK_FAILS(lad_redistribute(comm, lad_on(&m, owned), lad_on(&sparse, other)), LAD_ERR_INDEX,
                "the other index map lacks");
    CHECK_FAILS(lad_redistribute(comm, lad_on(&m, owned), lad_on(&line, other)), LAD_ERR_ARG,
                "two grids or two index maps");
    CHECK_FAILS(lad_collect(comm, lad_on(&sparse, owned), &all), LAD_ERR_INDEX, "needs the ids 0 to total - 1");
    CHECK(all.len == 0 && !lad_index_map_free(&sparse) && !lad_index_map_free(&shorter) && !lad_grid_free(&line));
    lad_vec_free(&all);
}
