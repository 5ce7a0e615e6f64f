/* Plans and halos. */
#include "trial.h"

enum { HEIGHT = 9, WIDTH = 12, CELLS = HEIGHT * WIDTH, ROUNDS = 3 };

static lad_buf field(int i) {
    return marked(&target, running, lad_array(words_of(&target) + i * CELLS, HEIGHT, WIDTH));
}

/// Setting a plan up takes messages of its own, which the spy should forget.
static void commit(MPI_Comm among, lad_plan *plan) {
    CHECK_OK(lad_commit(among, plan));
    spy = (spy_counts){0};
}

static void run_round(lad_plan *plan) {
    CHECK_OK(lad_start(plan));
    CHECK_OK(lad_wait(plan));
}

TRIAL(halo_at_once, SIZES | EITHER) { CHECK_OK(lad_halo(torus, field(0), .width = 2, .corners = true)); }

/// Three arrays, of which the first moves on after each round.
TRIAL(halo_of_several_arrays, PLAIN) {
    lad_plan plan = {0};
    CHECK_OK(lad_halo(torus, field(2), .corners = true, .plan = &plan));
    CHECK_OK(lad_halo(torus, field(1), .width = 2, .plan = &plan));
    CHECK_OK(lad_halo(torus, lad_transpose(field(0)), .plan = &plan));
    commit(torus, &plan);
    for (int round = 0; round < ROUNDS; round++) {
        const sim_counts before = sim;
        run_round(&plan);
        if (all_on_devices()) CHECK(sim.packs == before.packs + 1 && sim.unpacks == before.unpacks + 1);
        if (all_on_devices() && round) CHECK(sim.allocations == before.allocations);
        unsigned *moving = words_of(&target) + (2 + round) * CELLS;
        CHECK_OK(lad_rebind(&plan, moving, moving + CELLS));
    }
    CHECK_OK(lad_plan_free(&plan));
}

/// One message each way, which a GPU-aware library takes where it lies if it is contiguous.
TRIAL(ring_plan, PLAIN) {
    lad_plan plan = {0};
    CHECK_OK(lad_sendrecv(comm, in(n), next, out(n), prev, .plan = &plan));
    commit(comm, &plan);
    run_round(&plan);
    CHECK_OK(lad_rebind(&plan, words_of(&target), words_of(&target) + 2 * n));
    CHECK_OK(lad_rebind(&plan, words_of(&source), words_of(&source) + 1));
    CHECK_OK(lad_start(&plan));
    for (bool done = false; !done;) done |= !CHECK_OK(lad_test(&plan, &done));
    CHECK_OK(lad_plan_free(&plan));
}

TRIAL(plan_with_the_host, HOST_ONLY) {
    lad_plan plan = {0};
    int header = -1;
    CHECK_OK(lad_sendrecv(comm, &rank, next, &header, prev, .plan = &plan));
    CHECK_OK(lad_sendrecv(comm, in(n), next, out(n), prev, .plan = &plan));
    commit(comm, &plan);
    run_round(&plan);
    CHECK(header == prev);
    CHECK_OK(lad_plan_free(&plan));
}
