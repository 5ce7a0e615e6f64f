/* Typed windows, lad_put and lad_get. */
#include "window.h"

TEST(by_index) {
    int cells[50] = {0}, mine[40], got[3] = {0};
    fill(mine, 40, 100 * rank);
    open_window(lad_buf_of(cells));
    CHECK_OK(lad_put(win, mine, next, 10));
    CHECK_OK(lad_put(win, &size, next, (size_t)0));
    CHECK_OK(lad_put(win, lad_slice(mine, lad_step(4, -1, -2)), next, 2));
    CHECK_OK(lad_put(win, lad_span(mine, 0), next, 50));
    CHECK_OK(lad_put(win, mine, MPI_PROC_NULL, 0));
    MPI_Win_fence(0, win);
    CHECK_VALUES(int, cells, size, 0, 100 * prev + 4, 100 * prev + 2, 100 * prev, 0);
    CHECK(counts_up(cells + 10, 40, 100 * prev));
    CHECK_OK(lad_get(win, lad_slice(got, lad_step(2, -1, -2)), next, 48));
    close_window();
    CHECK_VALUES(int, got, 100 * rank + 39, 0, 100 * rank + 38);
}

TEST(by_view) {
    int grid[3][4] = {{0}}, got[2][2] = {{0}}, corners[2] = {0};
    const int mine[2][3] = {{1, 2, 3}, {4, 5, 6 + rank}}, rows[] = {2, 0};
    open_window(lad_buf_of(grid));
    CHECK_OK(lad_put(win, lad_transpose(mine), next, lad_slice(grid, LAD_ALL, lad_range(2, 4))));
    CHECK_OK(lad_put(win, lad_span(mine[0], 2), next, lad_pick(lad_slice(grid, LAD_ALL, 0), rows)));
    MPI_Win_fence(0, win);
    CHECK_VALUES(int, grid, 2, 0, 1, 4, 0, 0, 2, 5, 1, 0, 3, 6 + prev);

    const lad_buf ends[] = {lad_slice(grid, 2, 3), lad_slice(grid, 0, 0)};
    CHECK_OK(lad_get(win, lad_transpose(got), next, lad_slice(grid, lad_range(1, 3), lad_range(2, 4))));
    CHECK_OK(lad_get(win, corners, next, lad_join(ends, 2)));
    close_window();
    CHECK_VALUES(int, got, 2, 3, 5, 6 + rank);
    CHECK_VALUES(int, corners, 6 + rank, 2);
}

TEST(reversed_text) {
    char cells[6] = {0}, got[6] = {0};
    open_window(lad_buf_of(cells));
    CHECK_OK(lad_put(win, "drawer", next, lad_slice(cells, lad_step(5, -1, -1))));
    MPI_Win_fence(0, win);
    CHECK_OK(lad_get(win, lad_slice(got, lad_step(5, -1, -1)), next, 0));
    close_window();
    CHECK(memcmp(cells, "reward", 6) == 0 && memcmp(got, "drawer", 6) == 0);
}

TEST(of_structs) {
    padded cells[4], got[2] = {{0}};
    const padded mine[] = {{'a', rank + 0.5L, 'b'}, {'c', 2, 'd'}};
    const long double value = 9;
    memset(cells, UNTOUCHED, sizeof cells);
    open_window(lad_buf_of(cells));
    CHECK_OK(lad_put(win, mine, next, 1));
    CHECK_OK(lad_put(win, &value, next, lad_fields(lad_slice(cells, 3), value)));
    CHECK_FAILS(lad_put(win, &value, next, 0), LAD_ERR_TYPE, "'&value' holds 1 long double");
    MPI_Win_fence(0, win);
    CHECK_OK(lad_get(win, got, next, lad_slice(cells, lad_step(2, 0, -1))));
    close_window();
    CHECK(untouched(cells, sizeof(padded)) && untouched((char *)&cells[1] + 1, offsetof(padded, value) - 1));
    CHECK(cells[1].before == 'a' && cells[1].value == prev + 0.5L && cells[2].after == 'd');
    CHECK(cells[3].before == UNTOUCHED && cells[3].value == 9 && cells[3].after == UNTOUCHED);
    CHECK(got[0].before == 'c' && got[1].value == rank + 0.5L && got[1].after == 'b');
}

/// MPICH 4.0 rounds a window's base down to a multiple of 16 bytes.
TEST(unaligned_base) {
    _Alignas(16) int cells[12] = {0};
    const int mine[] = {1, 2};
    int *base = cells + 1 + rank, got = 0;
    open_window(lad_span(base, 5));
    CHECK_OK(lad_put(win, mine, next, 0));
    CHECK_OK(lad_accumulate(win, mine, next, lad_slice(lad_span(base, 5), lad_step(4, 1, -2)), LAD_SUM));
    MPI_Win_fence(0, win);
    CHECK_OK(lad_get(win, &got, next, 1));
    close_window();
    CHECK_VALUES(int, base - 1, 0, 1, 2, 2, 0, 1, 0);
    CHECK(got == 2);
}

/// Rank r has 2 r elements, so rank 0 has none.
TEST(unequal_lengths) {
    lad_vec(int) cells = {0};
    CHECK_OK(lad_resize(&cells, 2 * rank));
    open_window(lad_buf_of(&cells));
    if (next) CHECK_OK(lad_put(win, &size, next, 2 * next - 1));
    CHECK_FAILS(lad_put(win, &size, next, 2 * next), LAD_ERR_INDEX, "do not fit");
    if (rank) CHECK_FAILS(lad_put(win, &size, prev, lad_slice(&cells, 2 * rank - 1)), LAD_ERR_INDEX, "covers bytes");
    close_window();
    CHECK(cells.len == 2 * (size_t)rank && (!rank || cells.data[cells.len - 1] == size));
    lad_vec_free(&cells);
}

/// The displacement units are the element's size, 1, and one that does not divide the elements' offsets.
TEST(adopted_and_locked) {
    static const int units[] = {sizeof(double), 1, 24};
    for (int i = 0; i < (messages_are_slow() ? 1 : 3); i++) {
        double *cells, got[3] = {0};
        const double mine[] = {rank, 1.5};
        MPI_Win_allocate(6 * sizeof *cells, units[(i + rank) % 3], MPI_INFO_NULL, comm, &cells, &win);
        MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
        memset(cells, 0, 6 * sizeof *cells);
        CHECK_FAILS(lad_put(win, mine, next, 0), LAD_ERR_COMM, "lad_win_adopt");
        CHECK_FAILS(lad_win_adopt(comm, lad_span(cells + 2, 2), win), LAD_ERR_BUFFER, "must start at");
        CHECK_FAILS(lad_win_adopt(comm, lad_span(cells, 600), win), LAD_ERR_BUFFER, "end within");
        CHECK_OK(lad_win_adopt(comm, lad_span(cells, 6), win));
        MPI_Barrier(comm);

        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, win);
        CHECK_OK(lad_put(win, mine, next, 4));
        MPI_Win_flush(next, win);
        CHECK_OK(lad_accumulate(win, mine, next, lad_slice(lad_span(cells, 6), lad_step(5, 2, -2)), LAD_SUM));
        MPI_Win_flush(next, win);
        CHECK_OK(lad_get(win, got, next, 3));
        MPI_Win_unlock(next, win);
        CHECK(got[0] == 1.5 && got[1] == rank && got[2] == 1.5 + rank);
        MPI_Win_free(&win);
    }
}

TEST(refused_windows) {
    int cells[4];
    float others[4];
    win = MPI_WIN_NULL;
    CHECK_FAILS(lad_win_create(comm, lad_slice(cells, lad_step(0, 4, 2)), &win), LAD_ERR_BUFFER, "must be an array");
    CHECK_FAILS(lad_win_create(comm, cells, NULL), LAD_ERR_ARG, "nowhere");
    CHECK_FAILS(lad_win_adopt(comm, cells, MPI_WIN_NULL), LAD_ERR_COMM, "MPI_WIN_NULL");
    const lad_buf differing = rank ? lad_buf_of(cells) : lad_buf_of(others);
    if (size > 1) CHECK_FAILS(lad_win_create(comm, differing, &win), LAD_ERR_TYPE, "another type");
    const lad_buf last_is_bad = lad_slice(cells, lad_step(0, 4, rank == size - 1 ? 2 : 1));
    CHECK_FAILS(lad_win_create(comm, last_is_bad, &win), LAD_ERR_BUFFER, "'last_is_bad' must be an array");
    CHECK(win == MPI_WIN_NULL);
    CHECK_OK(lad_win_free(&win));
}

TEST(refused_accesses) {
    int cells[4] = {0}, two[2] = {1, 2};
    const float real[2] = {1, 2};
    const lad_buf twice = lad_strided(cells, 1, (const int[]){2}, (const int[]){0});
    open_window(lad_buf_of(cells));
    CHECK_FAILS(lad_put(win, two, size, 0), LAD_ERR_RANK, "the target is");
    CHECK_FAILS(lad_put(win, two, next, 3), LAD_ERR_INDEX, "2 int from element 3 do not fit");
    CHECK_FAILS(lad_get(win, two, next, -1), LAD_ERR_INDEX, "element -1");
    CHECK_FAILS(lad_put(win, two, next, PTRDIFF_MAX), LAD_ERR_INDEX, "do not fit");
    CHECK_FAILS(lad_put(win, real, next, 0), LAD_ERR_TYPE, "'real' holds 2 float");
    CHECK_FAILS(lad_put(win, two, next, cells), LAD_ERR_SIZE, "holds 4 int");
    static int elsewhere[2];
    CHECK_FAILS(lad_get(win, two, next, elsewhere), LAD_ERR_INDEX, "is it a view of this rank's window");
    CHECK_FAILS(lad_put(win, two, next, twice), LAD_ERR_OVERLAP, "'twice'");
    CHECK_FAILS(lad_put(win, real, next, lad_raw(cells, 2, lad_type_of(float))), LAD_ERR_TYPE, "window holds int");
    CHECK_FAILS(lad_put(win, lad_value(1), next, 0), LAD_ERR_BUFFER, "name it");
    close_window();
    CHECK_VALUES(int, cells, 0, 0, 0, 0);
}
