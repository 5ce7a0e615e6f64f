/* Usage: abuse-soak SCENARIOS COMMUNICATORS
 * Plays that many scenarios, in random order and sizes, and then makes and frees that many communicators.
 * Memory must stay flat, and no MPI handle may be lost. */
#include "allocator.h"
#include "scene.h"

#include "support/handles.h"
#include "support/job.h"

#include <stdlib.h>

enum {
    CACHED_DATATYPES = 256 * 3, ///< one for each axis of the recent views
    CACHED_BLOCKS = 4 * CACHED_DATATYPES,
    SLACK_KIB = 4096,
};

static scene stage;
static uint64_t seed = 1; // the same on all ranks

static void play_well(const scenario *what) {
    lad_err err;
    const int n = LEAST_N + (int)draw(&seed, (draw(&seed, 16) ? 100 : MOST_N) - LEAST_N + 1);
    const char *complaint = play(what, &stage, n, &err);
    if (!complaint && !err) return;
    (void)fprintf(stderr, "rank %d, %s of %d: %s\n", rank, what->name, n, err ? lad_last_error()->message : complaint);
    MPI_Abort(comm, 1); // the others may be waiting
}

static const scenario *draw_from(const scenario *list) {
    size_t n = 1;
    while (list[n].run) n++;
    return &list[draw(&seed, n)];
}

/// Windows and communicators take MPI far longer to make than anything else, so the last list comes up less often.
static void play_any(void) {
    const scenario *what = scenario_at(draw(&seed, count_scenarios()));
    for (const scenario *slow = plan_scenarios; slow->run; slow++)
        if (what == slow && draw(&seed, 8)) what = draw_from(message_scenarios);
    play_well(what);
}

static void use_a_communicator(void) {
    scene_open(&stage, comm);
    play_well(draw_from(message_scenarios));
    play_well(draw_from(collective_scenarios));
    play_well(draw_from(plan_scenarios));
    scene_close(&stage);
}

/// The first quarter of the steps may fill caches, Lading's and MPI's.
static void check_flat(const char *name, void (*step)(void), long steps) {
    for (long i = 0; i < steps / 4; i++) step();
    const long peak = peak_kib(), blocks = blocks_alive, made = handles_made[DATATYPES];
    long handles[HANDLE_KINDS];
    memcpy(handles, handles_alive, sizeof handles);
    for (long i = steps / 4; i < steps; i++) step();

    if (rank == 0)
        printf("%ld %s: the peak went from %ld to %ld KiB, and Lading's blocks from %ld to %ld\n", steps, name, peak,
               peak_kib(), blocks, blocks_alive);
    // In the runs where MPICH 4 loses memory, it does so for the parts of a datatype too.
    CHECK(peak_kib() <= peak + SLACK_KIB + kib_lost_by_mpi(2 * (handles_made[DATATYPES] - made)));
    CHECK(blocks_alive <= CACHED_BLOCKS);
    for (int kind = 0; kind < HANDLE_KINDS; kind++)
        check_that(kind == DATATYPES ? handles_alive[kind] <= CACHED_DATATYPES : handles_alive[kind] == handles[kind],
                   __FILE__, __LINE__, handle_names[kind], name);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    job_begin(MPI_THREAD_SINGLE);
    fill_inputs();
    scene_open(&stage, comm);
    for (size_t i = 0; scenario_at(i); i++) play_well(scenario_at(i));
    check_flat("scenarios", play_any, strtol(argv[1], NULL, 10));
    scene_close(&stage);
    check_flat("communicators", use_a_communicator, strtol(argv[2], NULL, 10));

    job_end();
    for (int kind = 0; kind < HANDLE_KINDS; kind++) {
        if (rank == 0) printf("%9ld %s made, %ld left\n", handles_made[kind], handle_names[kind], handles_alive[kind]);
        check_that(handles_alive[kind] == 0, __FILE__, __LINE__, handle_names[kind], "are left after MPI_Finalize");
    }
    return check_failures != 0;
}
