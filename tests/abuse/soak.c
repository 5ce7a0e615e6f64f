/* Usage: abuse-soak [scenarios=N] [communicators=N]
 * Plays each scenario, and then that many in random order and sizes. Then it makes and frees that many communicators.
 * Memory must stay flat, and no MPI handle may be lost. */
#include "allocator.h"
#include "scene.h"

#include "bridge/bounded.h"
#include "bridge/recent.h"
#include "support/handles.h"
#include "support/job.h"
#include "transport/shared.h"

enum {
    CACHED_DATATYPES = 256 * 3, ///< one for each axis of the recent views
    CACHED_BLOCKS = 4 * CACHED_DATATYPES,
    SLACK_KIB = 4096,
    MOST_SCENARIOS = 512,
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

static struct {
    scenario what;
    const char *file;
} played[MOST_SCENARIOS];
static size_t nplayed;

void try_scenario(const scenario *what) {
    if (!CHECK(nplayed < MOST_SCENARIOS)) return;
    play_well(what);
    played[nplayed].what = *what;
    played[nplayed++].file = test_file();
}

static void play_from(const char *file) {
    const scenario *choice[MOST_SCENARIOS];
    size_t n = 0;
    for (size_t i = 0; i < nplayed; i++)
        if (strcmp(played[i].file, file) == 0) choice[n++] = &played[i].what;
    if (check_that(n > 0, __FILE__, __LINE__, file, "is not selected")) play_well(choice[draw(&seed, n)]);
}

/// Windows and communicators take MPI far longer to make than anything else, so plans.c comes up less often.
static void play_any(void) {
    const size_t i = draw(&seed, nplayed);
    if ((strcmp(played[i].file, "plans") == 0 || strcmp(played[i].file, "windows") == 0) && draw(&seed, 8))
        play_from("messages");
    else
        play_well(&played[i].what);
}

static void use_a_communicator(void) {
    scene_open(&stage, comm);
    play_from("messages");
    play_from("collectives");
    play_from("plans");
    play_from("windows");
    scene_close(&stage);
}

/// Leaves only what is made once, such as a struct's datatype, so that counts can be compared exactly.
static void empty_the_caches(void) {
    CHECK(blocks_alive <= CACHED_BLOCKS && handles_alive[DATATYPES] <= CACHED_DATATYPES);
    lad_recent_trees_end();
    lad_bounded_layouts_end();
    lad_free_staging();
    lad_shared_trim_mappings();
    lad_shared_trim_segments();
}

/// The first quarter of the steps may fill caches, Lading's and MPI's.
static void check_flat(const char *name, void (*step)(void), long steps) {
    check_context("%s", name);
    for (long i = 0; i < steps / 4; i++) step();
    empty_the_caches();
    const long peak = peak_kib(), made = handles_made[DATATYPES];
    long blocks, handles[HANDLE_KINDS];
    int passes = 0, grown;
    do { // what is made once may be made late, but a leak comes back
        blocks = blocks_alive;
        memcpy(handles, handles_alive, sizeof handles);
        for (long i = steps / 4; i < steps; i++) step();
        empty_the_caches();
        MPI_Allreduce(&(int){blocks_alive != blocks}, &grown, 1, MPI_INT, MPI_LOR, comm);
    } while (grown && ++passes < 2);

    if (rank == 0)
        printf("%ld %s: the peak went from %ld to %ld KiB, and Lading's blocks from %ld to %ld\n", steps, name, peak,
               peak_kib(), blocks, blocks_alive);
    // In the runs where MPICH 4 loses memory, it does so for the parts of a datatype too.
    CHECK(peak_kib() <= peak + SLACK_KIB + kib_lost_by_mpi(2 * (handles_made[DATATYPES] - made)));
    CHECK(blocks_alive == blocks);
    for (int kind = 0; kind < HANDLE_KINDS; kind++)
        check_that(handles_alive[kind] == handles[kind], __FILE__, __LINE__, handle_names[kind],
                   "are not as many as before");
}

int main(int argc, char **argv) {
    tests_select(argc, argv);
    job_begin(MPI_THREAD_SINGLE);
    fill_inputs();
    scene_open(&stage, comm);
    tests_run();
    check_flat("scenarios", play_any, (long)test_number("scenarios", 20000));
    scene_close(&stage);
    check_flat("communicators", use_a_communicator, (long)test_number("communicators", 200));

    job_end();
    for (int kind = 0; kind < HANDLE_KINDS; kind++) {
        if (rank == 0) printf("%9ld %s made, %ld left\n", handles_made[kind], handle_names[kind], handles_alive[kind]);
        check_that(handles_alive[kind] == 0, __FILE__, __LINE__, handle_names[kind], "are left after MPI_Finalize");
    }
    return tests_status();
}
