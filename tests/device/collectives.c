/* The collectives that move data. */
#include "trial.h"

enum { NEIGHBORS = 4 };

/// Rank r's block has n - r % 2 words. The blocks lie in reverse order, with gaps.
static size_t own(void) { return n - (size_t)rank % 2; }

static lad_buf scattered(lad_buf b, bool all_like_own) {
    static size_t counts[2][MOST_RANKS], displs[MOST_RANKS];
    for (int r = 0; r < size; r++) {
        counts[all_like_own][r] = all_like_own ? own() : n - (size_t)r % 2;
        displs[r] = (size_t)(last - r) * (n + 1);
    }
    return lad_parts_at(b, lad_span(counts[all_like_own], size), lad_span(displs, size));
}

static lad_buf blocks_out(void) { return scattered(out(2 * all), false); }

TRIAL(bcast, PLAIN) { CHECK_OK(lad_bcast(comm, out(n), .root = last)); }
TRIAL(bcastv, SIZES) { CHECK_OK(lad_bcastv(comm, out(n), .root = last)); }
TRIAL(gather, PLAIN) { CHECK_OK(lad_gather(comm, in(n), out(all), .root = last)); }
TRIAL(scatter, PLAIN) { CHECK_OK(lad_scatter(comm, in(all), out(n))); }
TRIAL(allgather, PLAIN) { CHECK_OK(lad_allgather(comm, in(n), out(all))); }
TRIAL(alltoall, PLAIN) { CHECK_OK(lad_alltoall(comm, in(all), out(all))); }
TRIAL(gatherv, SIZES) { CHECK_OK(lad_gatherv(comm, in(own()), blocks_out(), .root = last)); }
TRIAL(scatterv, SIZES) { CHECK_OK(lad_scatterv(comm, scattered(in(2 * all), false), out(own()))); }
TRIAL(allgatherv, SIZES) { CHECK_OK(lad_allgatherv(comm, in(own()), out(all - (size_t)size / 2))); }
TRIAL(alltoallv, SIZES) { CHECK_OK(lad_alltoallv(comm, scattered(in(2 * all), true), blocks_out())); }
TRIAL(sparse, SIZES) { CHECK_OK(lad_alltoallv(comm, scattered(in(2 * all), true), blocks_out(), .sparse = true)); }

TRIAL(in_place, PLAIN) {
    CHECK_OK(lad_alltoall(comm, LAD_IN_PLACE, out(all)));
    CHECK_OK(lad_gather(comm, rank ? in(n) : LAD_IN_PLACE, words_in(&target, all, all)));
    CHECK_OK(lad_scatter(comm, in(all), rank ? words_in(&target, 2 * all, n) : LAD_IN_PLACE));
    CHECK_OK(lad_allgather(comm, LAD_IN_PLACE, words_in(&target, 3 * all, all)));
}

TRIAL(in_place_v, SIZES) { CHECK_OK(lad_allgatherv(comm, LAD_IN_PLACE, blocks_out())); }

TRIAL(in_the_background, HOST_ONLY) {
    lad_group group = {0};
    CHECK_OK(lad_alltoallv(comm, scattered(in(2 * all), true), blocks_out(), .async = &group, .large = true));
    CHECK_OK(lad_allgather(comm, in(n), words_in(&target, 2 * all, all), .async = &group));
    CHECK_OK(lad_bcast(comm, words_in(&target, 3 * all, n), .async = &group));
    CHECK_OK(lad_wait(&group));
}

TRIAL(neighbors, HOST_ONLY) {
    CHECK_OK(lad_neighbor_allgather(torus, in(n), out(NEIGHBORS * n)));
    CHECK_OK(lad_neighbor_alltoall(torus, in(NEIGHBORS * n), words_in(&target, NEIGHBORS * n, NEIGHBORS * n)));
}

TRIAL(neighbors_v, SIZES | HOST_ONLY) {
    CHECK_OK(lad_neighbor_allgatherv(torus, in(n), out(NEIGHBORS * n)));
    CHECK_OK(lad_neighbor_alltoallv(torus, in(NEIGHBORS * n), words_in(&target, NEIGHBORS * n, NEIGHBORS * n)));
}

TRIAL(in_a_plan, SIZES | HOST_ONLY) {
    lad_plan plan = {0};
    CHECK_OK(lad_allgatherv(comm, in(own()), out(all - (size_t)size / 2), .plan = &plan));
    CHECK(!lad_commit(comm, &plan) && !lad_execute(&plan) && !lad_plan_free(&plan));
}

/// Rank 1 sends nothing, from memory or from NULL. MPI must find the same kind of memory there as on the others.
TRIAL(an_empty_buffer, PLAIN) {
    size_t counts[MOST_RANKS];
    for (int r = 0; r < size; r++) counts[r] = r == 1 ? 0 : n;
    for (int at_null = 0; at_null < 2; at_null++) {
        const lad_buf none = at_null ? marked(&source, running, lad_span((unsigned *)NULL, 0)) : in(0);
        CHECK_OK(lad_allgatherv(comm, rank == 1 ? none : in(n), lad_parts(out(all), lad_span(counts, size)),
                                .counts_known = true, .large = !aware)); // the staged run has a low count limit
    }
    if (!aware) spy.pageable = 0; // staged, an empty buffer is the host's like the others
}

/// The ranks are on the input's device.
static void shuffle_by(bool few_partners) {
    int ranks[MOST_RANKS * MANY];
    for (size_t i = 0; i < all; i++) ranks[i] = (int)((i * 7 + (size_t)rank) % (size_t)size);
    const lad_buf list = marked(&source, running, lad_span((int *)words_of(&source) + WORDS / 2, all));
    CHECK_OK(lad_copy(lad_span(ranks, all), list));
    CHECK_OK(lad_shuffle(comm, in(all), list, out(all), .sparse = few_partners));
    CHECK_OK(lad_shuffle(comm, out(all), lad_span(ranks, all), out(all), .sparse = few_partners));
}

TRIAL(shuffle, SIZES) { shuffle_by(false); }
TRIAL(sparse_shuffle, SIZES | HOST_ONLY) { shuffle_by(true); }
