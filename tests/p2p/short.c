/* The short path for small views and groups: it must do what the general path does, and hand over to it at any time. */
#include "ring.h"

enum { SIDE = 8, MEMBERS = 3 };
typedef int square[SIDE][SIDE];

/// n by m cells of the grid, or their transpose, or n rows that are picked.
static lad_buf draw_cells(uint64_t *seed, square grid, int n, int m) {
    static const int rows[] = {6, 0, 3, 3, 7};
    const size_t form = draw(seed, 4);
    const int down = form == 1 ? m : n, across = form == 1 ? n : m, step = 1 + (int)draw(seed, 2);
    const int top = (int)draw(seed, SIDE + 1 - (size_t)down),
              left = (int)draw(seed, SIDE + 1 - (size_t)step * (size_t)across);
    const lad_axis cols = lad_step(left, left + step * across, step);
    if (form == 2) return lad_pick(lad_slice(lad_span(grid, SIDE), LAD_ALL, cols), lad_span(rows + draw(seed, 2), n));
    const lad_axis lines = form == 3 ? lad_step(top + down - 1, top - 1, -1) : lad_range(top, top + down);
    const lad_buf block = lad_slice(lad_span(grid, SIDE), lines, cols);
    return form == 1 ? lad_transpose(block) : block;
}

/// Between two views of one grid. A synchronous call never takes the short path.
static lad_err swap_within(square grid, uint64_t seed, bool general) {
    const int n = 1 + (int)draw(&seed, 3), m = 1 + (int)draw(&seed, 3), members = 1 + (int)draw(&seed, MEMBERS);
    lad_buf sides[2][MEMBERS];
    for (int k = 0; k < 2 * members; k++) sides[k % 2][k / 2] = draw_cells(&seed, grid, n, m);
    fill(&grid[0][0], sizeof(square) / sizeof(int), 0);
    const lad_buf in = members > 1 ? lad_join(sides[0], members) : sides[0][0];
    const lad_buf out = members > 1 ? lad_join(sides[1], members) : sides[1][0];
    return lad_sendrecv(comm, in, rank, out, rank, .synchronous = general);
}

TEST(both_paths_refuse_and_deliver_the_same) {
    enum { TRIALS = 3000 };
    int refused = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        square by_short, by_general;
        check_context("seed %d", (int)seed);
        const lad_err err = swap_within(by_general, seed, true);
        CHECK(swap_within(by_short, seed, false) == err && memcmp(by_short, by_general, sizeof(square)) == 0);
        refused += err != LAD_OK;
    }
    CHECK(refused > TRIALS / 10 && refused < TRIALS - TRIALS / 10);
}

typedef struct {
    int a, b, c;
} triple;
LAD_STRUCT(triple, a, b, c);

TEST(a_view_that_is_sent_again_follows_what_it_points_to) {
    const int numbers[] = {10, 11, 12, 13};
    int rows[] = {0, 1}, got[2];
    for (int again = 0; again < 2; again++, rows[1] = 3) {
        CHECK_OK(lad_sendrecv(comm, lad_pick(numbers, rows), rank, got, rank));
        CHECK_VALUES(int, got, 10, 10 + rows[1]);
    }
    rows[1] = 4;
    CHECK_FAILS(lad_sendrecv(comm, lad_pick(numbers, rows), rank, got, rank), LAD_ERR_INDEX, "index number 1 is 4");

    const triple pair[] = {{1, 2, 3}, {4, 5, 6}};
    for (int round = 0; round < 9; round++) {
        static char name[] = "a";
        name[0] = (char)('a' + round / 3);
        const lad_buf field = (lad_fields)(lad_buf_of(pair), name);
        CHECK_OK(lad_sendrecv(comm, field, rank, got, rank));
        CHECK_VALUES(int, got, 1 + round / 3, 4 + round / 3);
    }
}

TEST(a_bad_shape_is_named_on_the_flat_path) {
    static int cells[4];
    int *volatile p = cells;
    CHECK_FAILS(lad_send(comm, lad_array(p, -3, 4), rank), LAD_ERR_ARG, "a length of -3");
    CHECK_FAILS(lad_send(comm, lad_array(p, -3), rank), LAD_ERR_ARG, "a length of -3");
    CHECK_FAILS(lad_recv(comm, lad_array(p, 1L << 40, 1L << 40), rank), LAD_ERR_OVERFLOW, "overflows");
    CHECK_FAILS(lad_recv(comm, lad_array(p, 0, -2, 1, 1), rank), LAD_ERR_ARG, "a length of -2");
    CHECK_FAILS(lad_send(comm, lad_array(cells, 2, 2, 2, 2), rank), LAD_ERR_INDEX, "it takes 16 int");
}

enum { MESSAGES = 150, LONGEST = 400 };
static int sent[MESSAGES][LONGEST], got[MESSAGES][LONGEST][2];

static void exchange_in_groups(int ngroups, int length) {
    lad_group groups[20] = {{0}};
    memset(got, UNTOUCHED, sizeof got);
    for (int i = 0; i < MESSAGES; i++) {
        fill(sent[i], LONGEST, i);
        CHECK_OK(
            lad_recv(comm, lad_slice(got[i], lad_range(0, length), 1), rank, .tag = i, .async = &groups[i % ngroups]));
    }
    for (int i = 0; i < MESSAGES; i++)
        CHECK_OK(lad_send(comm, lad_span(sent[i], length), rank, .tag = i, .async = &groups[i % ngroups]));
    for (int k = ngroups; k-- > 0;) CHECK(lad_pending(&groups[k]) > 0 && !lad_wait(&groups[k]) && !groups[k].state);
    for (int i = 0; i < MESSAGES; i++)
        for (int k = 0; k < length; k++)
            if (!CHECK(got[i][k][1] == i + k && untouched(got[i][k], sizeof(int)))) return;
}

TEST(more_messages_than_a_room_has_slots) { exchange_in_groups(1, 2); }
TEST(more_staging_than_a_room_has_memory) { exchange_in_groups(3, LONGEST); }
TEST(more_groups_than_rooms) { exchange_in_groups(20, 2); }

TEST(one_bad_message_spoils_no_other) {
    lad_group group = {0};
    int first[4] = {0}, second[4] = {0};
    const int one[] = {1}, two[] = {2, 3};
    CHECK_OK(lad_recv(comm, lad_slice(first, lad_step(0, 4, 2)), rank, .tag = 1, .async = &group));
    CHECK_OK(lad_recv(comm, lad_slice(second, lad_step(0, 4, 2)), rank, .tag = 2, .async = &group));
    CHECK_OK(lad_send(comm, one, rank, .tag = 1, .async = &group));
    CHECK_OK(lad_send(comm, two, rank, .tag = 2, .async = &group));
    CHECK_FAILS(lad_wait(&group), LAD_ERR_SIZE, "lad_recv");
    CHECK_VALUES(int, second, 2, 0, 3, 0);
    CHECK(group.state == NULL);
}

TEST(a_flat_exchange_checks_what_arrives) {
    const int two[] = {2, 3};
    int pair[2] = {0}, three[3] = {0};
    CHECK_OK(lad_sendrecv(comm, two, next, pair, prev, .send_tag = 4, .recv_tag = MPI_ANY_TAG));
    CHECK_VALUES(int, pair, 2, 3);
    CHECK_OK(lad_sendrecv(comm, two, MPI_PROC_NULL, three, MPI_PROC_NULL));
    CHECK_VALUES(int, three, 0, 0, 0);
    CHECK_FAILS(lad_sendrecv(comm, two, next, three, prev), LAD_ERR_SIZE, "'three' holds 3 int");
    CHECK_FAILS(lad_sendrecv(comm, lad_span(three, 2), next, lad_span(three + 1, 2), prev), LAD_ERR_OVERLAP, "overlap");
    CHECK_FAILS(lad_sendrecv(comm, two, size, pair, prev), LAD_ERR_RANK, "the destination is");
    CHECK_FAILS(lad_sendrecv(comm, two, next, pair, prev, .tag = -5), LAD_ERR_TAG, "the tag is -5");
}

/// The second round finds the first room ready.
TEST(flat_messages_keep_their_ids_and_their_communicator) {
    for (int round = 0; round < 2; round++) {
        MPI_Comm own;
        MPI_Comm_dup(MPI_COMM_SELF, &own);
        const int two[] = {2, round};
        int pair[2] = {0}, none[2] = {0}, ids = 0;
        lad_group group = {0};
        CHECK_OK(lad_recv(own, none, MPI_PROC_NULL, .async = &group, .id = 1));
        CHECK_OK(lad_recv(own, pair, 0, .tag = 7, .async = &group, .id = 2));
        CHECK_OK(lad_send(own, two, 0, .tag = 7, .async = &group, .id = 4));
        MPI_Comm_free(&own);
        for (lad_status status; lad_wait_any(&group, &status); ids += status.id) CHECK(status.error == LAD_OK);
        CHECK(ids == 7 && pair[0] == 2 && pair[1] == round && none[0] == 0);
    }
}
