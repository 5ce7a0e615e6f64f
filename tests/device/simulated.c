/* What only the simulator can show: how much work a call makes, and what a failure of the GPU leaves behind. */
#include "simulator.h"
#include "twin.h"

enum { SIDE = 40, COLUMNS = 9 };

static uint64_t seed;
static twin grid, packed;

BEFORE_EACH(make_the_twins) {
    grid = twin_make(gpu_queue(1, 2), SIDE * SIDE, &seed);
    packed = twin_make(ON_HOST, 64, &seed);
}

AFTER_EACH(nothing_is_left) {
    twin_free(&grid);
    twin_free(&packed);
    lad_free_staging();
    CHECK(sim.live == 0);
}

/// Those of layouts.c, which must have run.
TEST(the_cases_reached_every_path) {
    CHECK(sim.grains == (1 | 2 | 4 | 8 | 16));
    CHECK(sim.tiled && sim.wide);
}

/// More columns than a launch takes as parameters, through a list that has to be copied to the device.
static lad_err pack_columns(side s) {
    static const short rows[] = {7, 3, 39, 0};
    lad_buf columns[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        columns[i] = lad_pick(lad_slice(lad_array(grid.at[s], SIDE, SIDE), LAD_ALL, 2 * i), rows);
    return lad_pack(marked(&grid, s, lad_join(columns, COLUMNS)), lad_bytes(packed.at[s], packed.size));
}

TEST(few_launches_and_no_new_staging) {
    CHECK_OK(pack_columns(MODEL));
    CHECK_OK(pack_columns(SUBJECT));
    const sim_counts before = sim;
    CHECK_OK(pack_columns(SUBJECT));
#ifdef MOCK
    const size_t launches = (COLUMNS - 1) / LAD_GPU_BATCH + 1;
#else
    const size_t launches = 1;
#endif
    CHECK(sim.packs == before.packs + launches && sim.allocations == before.allocations && twin_agrees(&packed));

    CHECK_OK(lad_copy(marked(&grid, SUBJECT, lad_span(grid.at[SUBJECT], 4)), (unsigned char[4]){0}));
    CHECK(sim.packs == before.packs + launches);
}

TEST(failure_at_every_step) {
    lad_free_staging();
    const size_t live = sim.live;
    int step = 1;
    for (lad_err err;; step++) {
        twin_scramble(&packed, &seed);
        sim_fail_at(step);
        if (!(err = pack_columns(SUBJECT))) break;
        CHECK_FAILS(err, LAD_ERR_DEVICE, "the GPU was told to fail");
        CHECK(!sim.pending);
        lad_free_staging();
        CHECK(sim.live == live);
    }
    bool unreached = false;
    for (int i = 0; i < step; i++) unreached |= sim_fails();
    CHECK(unreached && step > COLUMNS); // so no failure was swallowed
    CHECK_OK(pack_columns(MODEL));
    CHECK(twin_agrees(&packed));
}
