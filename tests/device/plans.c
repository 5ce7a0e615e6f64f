/* Plans and halos. */
#include "trial.h"

#include <time.h>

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

static lad_buf block_on(const lad_grid *g, const twin *t, size_t first) {
    return marked(t, running, lad_on(g, words_of(t) + first));
}

/// The last call finds a plan that was made for the host.
TRIAL(calls_on_a_grid, SIZES | EITHER) {
    lad_grid rows, columns;
    unsigned host[CELLS * 2] = {0};
    CHECK_OK(
        lad_grid_create(comm, lad_shape(HEIGHT, WIDTH), &rows, .width = 1, .periodic = {true, true}, .ranks = {0, 1}));
    CHECK_OK(lad_grid_create(comm, lad_shape(HEIGHT, WIDTH), &columns, .ranks = {1, 0}));
    CHECK_OK(lad_halo_reduce(comm, block_on(&rows, &target, 0), LAD_SUM, .corners = true));
    CHECK_OK(lad_redistribute(comm, block_on(&rows, &source, 0), block_on(&columns, &target, 2 * CELLS)));
    CHECK_OK(lad_collect(comm, block_on(&rows, &source, 0), field(4)));
    CHECK_OK(lad_halo(comm, lad_on(&rows, lad_span(host, rows.local[0] * rows.local[1]))));
    CHECK_OK(lad_halo(comm, block_on(&rows, &target, 0)));
    CHECK(!lad_grid_free(&rows) && !lad_grid_free(&columns));
}

TRIAL(a_file_is_staged, SIZES | HOST_ONLY) {
    lad_grid rows, columns;
    char path[64];
    struct timespec moment; // jobs on simulated hosts have the same process ids, and run side by side
    (void)timespec_get(&moment, TIME_UTC);
    (void)snprintf(path, sizeof path, "staged-%ld.npy", lad_max(comm, moment.tv_nsec));
    CHECK_OK(lad_grid_create(comm, lad_shape(HEIGHT, WIDTH), &rows, .width = 1, .ranks = {0, 1}));
    CHECK_OK(lad_grid_create(comm, lad_shape(HEIGHT, WIDTH), &columns, .ranks = {1, 0}));
    CHECK(!lad_save(comm, path, block_on(&rows, &source, 0)) && !lad_load(comm, path, block_on(&columns, &target, 0)));
    CHECK(!lad_grid_free(&rows) && !lad_grid_free(&columns) && (rank || remove(path) == 0));
}

TRIAL(a_sort_is_staged, SIZES | HOST_ONLY) { CHECK_OK(lad_sort_by(comm, out(n), in(n))); }

TRIAL(a_receive_that_combines, PLAIN) {
    const size_t before = sim.combinings;
    const int twice[] = {2, 0, 2};
    CHECK_OK(lad_sendrecv(comm, in(n), next, out(n), prev, .op = LAD_MAX));
    CHECK_OK(lad_sendrecv(comm, in(3), next, lad_pick(out(n), twice), prev, .op = LAD_SUM));
    CHECK(!all_on_devices() || sim.combinings == before + 3);
}

/// Combines into the `part`th stretch of the target.
#define COMBINE(part, T, operation)                                                                                   \
    CHECK_OK(lad_sendrecv(                                                                                            \
        comm, marked(&source, running, lad_span((T *)(void *)words_of(&source), n)), next,                            \
        marked(&target, running, lad_span((T *)(void *)(words_of(&target) + (ptrdiff_t)4 * MANY * (part)), n)), prev, \
        .op = (operation)))

/// The bits are random, so some reals are NaN.
TRIAL(a_device_combines_as_the_host_does, PLAIN) {
    COMBINE(0, float, LAD_MIN);
    COMBINE(1, double, LAD_MAX);
    COMBINE(2, int8_t, LAD_MIN);
    COMBINE(3, uint16_t, LAD_PROD);
    COMBINE(4, int64_t, LAD_MAX);
    COMBINE(5, int, LAD_LXOR);
    COMBINE(6, lad_byte, LAD_BAND);
    COMBINE(7, uint64_t, LAD_MIN);
}

TRIAL(a_device_adds_reals, SIZES | EITHER) {
    enum { N = 4 };
    const double doubles[N] = {0.1, -0.0, 1e300, 3}, more[N] = {0.2, -0.0, 1e300, 5e-324};
    const float floats[N] = {0.1F, -2, 1e-30F, 3};
    const lad_buf wide = marked(&target, running, lad_span((double *)(void *)words_of(&target), N)),
                  narrow = marked(&target, running, lad_span((float *)(void *)words_of(&target) + 2 * N, N));
    CHECK(!lad_copy(doubles, wide) && !lad_copy(floats, narrow));
    CHECK(!lad_sendrecv(comm, more, next, wide, prev, .op = LAD_SUM) &&
          !lad_sendrecv(comm, more, next, wide, prev, .op = LAD_PROD));
    CHECK(!lad_sendrecv(comm, floats, next, narrow, prev, .op = LAD_PROD) &&
          !lad_sendrecv(comm, floats, next, narrow, prev, .op = LAD_SUM));
}

/// Each rank has two ids of the next as ghosts.
TRIAL(calls_on_an_index_map, SIZES | EITHER) {
    lad_index_map m;
    const size_t before = sim.combinings;
    CHECK_OK(lad_index_map_create(comm, MANY, ((int[]){next * MANY + 7, next * MANY + 1}), &m));
    CHECK_OK(lad_halo(comm, lad_on(&m, out(MANY + 2))));
    CHECK_OK(lad_halo_reduce(comm, lad_on(&m, out(MANY + 2)), LAD_SUM));
    CHECK(!lad_index_map_free(&m) && (!all_on_devices() || sim.combinings == before + 1));
}
