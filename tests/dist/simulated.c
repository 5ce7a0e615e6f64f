/* The box logic by itself, for 100,000 ranks that do not exist. MPI is never started. */
#include "dist/boxes.h"
#include "dist/division.h"
#include "support/test.h"

enum { RANKS = 100000 };

static lad_arena arena;
static size_t allocated;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_realloc(void *old, size_t size);
void *__wrap_realloc(void *old, size_t size);
void *__wrap_realloc(void *old, size_t size) { return allocated += size, __real_realloc(old, size); }
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

AFTER_EACH(free_the_arena) { lad_arena_free(&arena); }

static lad_partition divided(lad_partition p) {
    CHECK_OK(lad_choose_ranks(&p, &arena));
    return p;
}

static ptrdiff_t volume(const lad_box *b) { return b->count[0] * b->count[1] * b->count[2]; }

static ptrdiff_t cells_in(lad_route_list list) {
    ptrdiff_t cells = 0;
    for (size_t i = 0; i < list.n; i++) cells += volume(&list.at[i].box);
    return cells;
}

/// Each of the sends to `receiver` has its receive, in order and of the same shape.
static bool pair_up(const lad_routes *sent, int sender, const lad_routes *received, int receiver) {
    const lad_route *r = received->receives.at, *end = r + received->receives.n;
    for (const lad_route *s = sent->sends.at; s < sent->sends.at + sent->sends.n; s++) {
        if (s->peer != receiver) continue;
        while (r < end && r->peer != sender) r++;
        if (r == end || memcmp(s->box.count, r++->box.count, sizeof s->box.count) != 0) return false;
    }
    while (r < end && r->peer != sender) r++;
    return r == end;
}

TEST(the_division_follows_the_shape) {
    CHECK_VALUES(int, divided((lad_partition){2, .size = 16, .shape = {100, 1600}}).ranks, 1, 16);
    CHECK_VALUES(int, divided((lad_partition){2, .size = 16, .shape = {100, 400}}).ranks, 2, 8);
    CHECK_VALUES(int, divided((lad_partition){3, .size = 12, .shape = {64, 64, 64}}).ranks, 3, 2, 2);
    CHECK_VALUES(int, divided((lad_partition){3, .size = 12, .shape = {64, 64, 64}, .ranks = {0, 0, 1}}).ranks, 4, 3,
                 1);
    CHECK_VALUES(int, divided((lad_partition){2, .size = 6, .shape = {2, 3}}).ranks, 2, 3);
    CHECK_VALUES(int, divided((lad_partition){3, .size = RANKS, .shape = {4000, 5000, 5000}}).ranks, 40, 50, 50);
}

TEST(a_halo_costs_its_neighbors) {
    const lad_partition p = divided((lad_partition){3, .size = RANKS, .shape = {4001, 5003, 4999}, .width = {1, 2, 3},
                                                    .periodic = {true, true, true}});
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++, lad_arena_free(&arena)) {
        const int rank = trial ? (int)draw(&seed, RANKS) : RANKS - 1;
        const lad_box b = lad_block_of(&p, rank);
        lad_routes own, other;
        allocated = 0;
        CHECK_OK(lad_ghost_boxes(&p, rank, true, &arena, &own));
        CHECK(own.sends.n == 26 && own.receives.n == 26 && allocated > 0 && allocated < 16 << 10);
        CHECK(cells_in(own.receives) == (b.count[0] + 2) * (b.count[1] + 4) * (b.count[2] + 6) - volume(&b));
        CHECK(lad_owner_of(&p, b.start) == rank);
        for (size_t i = 0; i < own.sends.n; i++) {
            CHECK_OK(lad_ghost_boxes(&p, own.sends.at[i].peer, true, &arena, &other));
            CHECK(pair_up(&own, rank, &other, own.sends.at[i].peer));
        }
    }
}

TEST(a_pencil_change_costs_one_row_of_ranks) {
    const lad_partition from = divided(
                            (lad_partition){3, .size = RANKS, .shape = {4001, 5003, 4999}, .ranks = {250, 400, 1}}),
                        to = divided(
                            (lad_partition){3, .size = RANKS, .shape = {4001, 5003, 4999}, .ranks = {250, 1, 400}});
    uint64_t seed = 2;
    for (int trial = 0; trial < 300; trial++, lad_arena_free(&arena)) {
        const int rank = (int)draw(&seed, RANKS);
        const lad_box before = lad_block_of(&from, rank), after = lad_block_of(&to, rank);
        lad_routes own, other;
        allocated = 0;
        CHECK_OK(lad_move_boxes(&from, &to, rank, &arena, &own));
        CHECK(own.sends.n == 400 && own.receives.n == 400 && allocated < 400 << 10);
        CHECK(cells_in(own.sends) == volume(&before) && cells_in(own.receives) == volume(&after));
        const int peer = own.sends.at[draw(&seed, own.sends.n)].peer;
        CHECK_OK(lad_move_boxes(&from, &to, peer, &arena, &other));
        CHECK(pair_up(&own, rank, &other, peer));
    }
}

/// A search that looked at every rank would not end.
TEST(the_number_of_ranks_costs_nothing) {
    const lad_partition p = {2, .size = 1 << 30, .shape = {1 << 20, 1 << 20}, .width = {1, 1},
                             .ranks = {1 << 15, 1 << 15}};
    for (int rank = (1 << 29) + 1; rank < (1 << 29) + 10000; rank++, lad_arena_free(&arena)) {
        lad_routes routes;
        CHECK(!lad_ghost_boxes(&p, rank, false, &arena, &routes) && routes.receives.n == 4);
    }
}
