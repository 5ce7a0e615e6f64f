/* lad_win_allocate, and the calls that fetch. */
#include "support/job.h"

#include <string.h>

static MPI_Win win;

static void begin(void) {
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    MPI_Win_lock_all(0, win);
}

/// Afterwards a rank may read its own memory.
static void meet(void) {
    MPI_Win_flush_all(win);
    MPI_Barrier(comm);
    MPI_Win_sync(win);
}

static void end(void) {
    MPI_Win_unlock_all(win);
    CHECK_OK(lad_win_free(&win));
}

TEST(tickets_are_unique) {
    enum { EACH = 20 };
    const int64_t one = 1;
    int64_t *counter, ticket, sum = 0;
    CHECK_OK(lad_win_allocate(comm, rank == 0, &counter, &win));
    begin();
    for (int i = 0; i < EACH; i++, sum += ticket) {
        // Plain MPI takes every other one, which is atomic too.
        if (i % 2) MPI_Fetch_and_op(&one, &ticket, MPI_LONG, 0, 0, MPI_NO_OP, win);
        MPI_Win_flush(0, win);
        CHECK_OK(lad_fetch_op(win, &one, &ticket, 0, 0, LAD_SUM));
        MPI_Win_flush(0, win);
    }
    meet();
    const int64_t all = (int64_t)EACH * size;
    CHECK_OK(lad_fetch_op(win, LAD_NONE, &ticket, 0, 0, LAD_SUM));
    MPI_Win_flush(0, win);
    CHECK(ticket == all && lad_sum(comm, sum) == all * (all - 1) / 2 && (rank || *counter == all));
    end();
}

TEST(one_rank_wins_a_swap) {
    int(*table)[3], found = -1;
    const int own = rank + 1, none = 0;
    CHECK_OK(lad_win_allocate(comm, 2, &table, &win));
    begin();
    CHECK_OK(lad_compare_swap(win, &own, &none, &found, size - 1,
                              lad_pick(lad_slice(lad_span(table, 2), LAD_ALL, 2), ((int[]){1}))));
    meet();
    const int winner = lad_sum(comm, found ? 0 : own);
    CHECK(lad_sum(comm, !found) == 1 && (!found || found == winner) && (rank < size - 1 || table[1][2] == winner));
    end();
}

/// Returns the first swap's result.
static lad_err swap_twice(void *memory, const lad_type *type) {
    const int64_t ones = -1, zero = 0;
    int64_t found = 1;
    const lad_buf in = lad_raw(&ones, 1, type), expected = lad_raw(&zero, 1, type), out = lad_raw(&found, 1, type);
    begin();
    const lad_err err = lad_compare_swap(win, in, expected, out, (rank + 1) % size, 0);
    meet();
    if (!err) {
        CHECK(memcmp(&found, &zero, type->size) == 0 && memcmp(memory, &ones, type->size) == 0);
        CHECK_OK(lad_compare_swap(win, expected, expected, out, (rank + 1) % size, 0));
        meet();
        CHECK(memcmp(&found, &ones, type->size) == 0 && memcmp(memory, &ones, type->size) == 0);
    }
    end();
    return err;
}

TEST(integers_of_every_width_are_swapped) {
    const lad_type *const types[] = {lad_type_of(int8_t), lad_type_of(uint16_t), lad_type_of(int),
                                     lad_type_of(int64_t)};
    for (const lad_type *const *type = types; type < types + 4; type++) {
        void *memory;
        check_context("%s", lad_type_name(*type));
        CHECK_OK((lad_win_allocate)(comm, 1, (*type)->size, *type, &memory, &win, NULL));
        CHECK_OK(swap_twice(memory, *type));
        if (size == 1) continue;
        int64_t own = 0;
        CHECK_OK(lad_win_create(comm, lad_raw(&own, 1, *type), &win));
        const lad_err err = swap_twice(&own, *type);
        CHECK(!err || (err == LAD_ERR_UNSUPPORTED && strstr(lad_last_error()->message, "swaps 8 bytes")));
    }
}

typedef struct {
    _Alignas(128) double mass;
    int hits[2];
} bin;
LAD_STRUCT(bin, mass, hits);

TEST(structs_and_views_are_fetched) {
    const int next = (rank + 1) % size, twice[] = {2, 2};
    const bin added[2] = {{1.5, {1, 2}}, {2.5, {3, 4}}};
    bin *bins, before[3] = {{7, {7, 7}}, {7, {7, 7}}, {7, {7, 7}}};
    CHECK(!lad_win_allocate(comm, 3, &bins, &win) && (uintptr_t)bins % _Alignof(bin) == 0);
    begin();
    for (int round = 0; round < 2; round++) {
        CHECK_OK(lad_get_accumulate(win, added, lad_slice(before, lad_step(2, -1, -2)), next, 0, LAD_SUM));
        meet();
        CHECK(before[0].mass == 2.5 * round && before[1].mass == 7 && before[2].hits[1] == 2 * round);
    }
    CHECK_OK(lad_get_accumulate(win, added, lad_span(before, 2), next, lad_pick(lad_span(bins, 3), twice), LAD_MAX));
    meet();
    CHECK(before[0].mass == 0 && before[1].mass == 1.5 && bins[2].hits[1] == 4);
    CHECK_OK(lad_get_accumulate(win, LAD_NONE, before, next, 0, LAD_SUM));
    meet();
    CHECK(before[0].mass == 3 && before[1].hits[0] == 6 && before[2].mass == 2.5);
    end();
}

TEST(a_view_is_held_to_the_length_of_the_target) {
    const int last = size - 1, length = 1 + 4 * rank, value[] = {5};
    int *cells;
    CHECK_OK(lad_win_allocate(comm, length, &cells, &win));
    begin();
    if (rank == 0) CHECK_OK(lad_put(win, value, last, lad_pick(lad_span(cells, length), ((int[]){4 * last}))));
    meet();
    if (rank == last) CHECK_OK(lad_accumulate(win, value, 0, lad_pick(lad_span(cells, length), ((int[]){0})), LAD_SUM));
    meet();
    CHECK(size == 1 || ((rank != last || cells[4 * last] == 5) && (rank || cells[0] == 5)));
    CHECK_FAILS(lad_put(win, value, 0, lad_pick(lad_span(cells, length), ((int[]){1}))), LAD_ERR_INDEX,
                "rank 0's has 4");
    end();
}

TEST(bad_atomics_are_refused) {
    double *x, in[2] = {0}, out[2];
    float narrow;
    CHECK_FAILS(lad_win_allocate(comm, rank ? 1 : -1, &x, &win), LAD_ERR_ARG, "negative");
    CHECK_FAILS(lad_win_allocate(comm, PTRDIFF_MAX / 2, &x, &win), LAD_ERR_OVERFLOW, "overflows");
    CHECK_OK(lad_win_allocate(comm, 2, &x, &win));
    begin();
    CHECK_FAILS(lad_fetch_op(win, in, out, 0, 0, LAD_SUM), LAD_ERR_SIZE, "call lad_get_accumulate");
    CHECK_FAILS(lad_fetch_op(win, lad_span(in + 0, 1), &narrow, 0, 0, LAD_SUM), LAD_ERR_TYPE,
                "'&narrow' holds 1 float");
    CHECK_FAILS(lad_fetch_op(win, lad_span(in + 0, 1), lad_span(out + 0, 1), 0, 2, LAD_SUM), LAD_ERR_INDEX,
                "window of 2");
    CHECK_FAILS(lad_put(win, &narrow, 0, 0), LAD_ERR_TYPE, "1 float, but the window holds double");
    CHECK_FAILS(lad_get_accumulate(win, in, in, 0, 0, LAD_SUM), LAD_ERR_OVERLAP, "");
    CHECK_FAILS(lad_compare_swap(win, lad_span(in + 0, 1), lad_span(in + 1, 1), lad_span(out + 0, 1), 0, 0),
                LAD_ERR_TYPE, "only one integer");
    end();
}
