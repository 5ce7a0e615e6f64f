/* Runs the trials of device buffers over MPI, on 2 or 4 ranks. */
#include "trial.h"

static const scene scenes[] = {
    {"contiguous", MANY, 1, true, true, false, 0, 0},     {"strided", MANY, 2, true, true, false, 0, 1},
    {"short", FEW, 1, true, true, false, 1, 2},           {"to the host", FEW, 2, true, false, false, 0, 0},
    {"from the host", MANY, 1, false, true, false, 1, 0}, {"host peers", MANY, 2, true, true, true, 0, 2},
};

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
enum { BELIEVED = false };
#else
enum { BELIEVED = true };
#endif

const scene *now;
side running;
twin source, target;
size_t n, all;
int next, prev, last;
MPI_Comm torus;
bool aware;
static bool checking;

/// The checks send their own messages, and wrap the user's.
static void check_what_mpi_got(unsigned traits) {
    const spy_counts got = spy;
    if (!aware || traits & HOST_ONLY) CHECK(!got.device);
    if (checking || !all_on_devices()) return;
    if (!(traits & SIZES)) CHECK(!got.pageable);
    if (traits & SIZES && (n == FEW || traits & HOST_ONLY)) return;
    if (aware && !(traits & HOST_ONLY))
        CHECK(got.device && (!got.pinned || traits & EITHER));
    else
        CHECK(got.pinned);
}

void run_trial(void (*trial)(void), unsigned traits) {
    static unsigned before[WORDS];
    uint64_t seed = (uint64_t)rank;
    bool changed = false;
    for (now = scenes; now < scenes + sizeof scenes / sizeof *scenes; now++) {
        check_context("%s, %s", now->name, aware ? "GPU-aware" : "staged");
        const bool goes = !now->odd_ranks_stay || rank % 2 == 0;
        source = twin_make(goes && now->in ? gpu_queue(0, now->stream ? 1 : 0) : ON_HOST, sizeof before, &seed);
        target = twin_make(goes && now->out ? gpu_queue(now->device, now->stream) : ON_HOST, sizeof before, &seed);
        memcpy(before, target.at[MODEL], sizeof before);
        n = now->n;
        all = n * (size_t)size;
        for (running = MODEL;; running = SUBJECT) {
            spy = (spy_counts){0};
            trial();
            if (running == SUBJECT) break;
        }
        check_what_mpi_got(traits);
        CHECK(twin_agrees(&target) && twin_agrees(&source));
        changed |= memcmp(before, target.at[MODEL], sizeof before) != 0;
        twin_free(&source);
        twin_free(&target);
    }
    CHECK(lad_any(comm, changed));
}

static bool is_set(const char *name, const char *value) {
    const char *setting = getenv(name);
    return setting && strcmp(setting, value) == 0;
}

int main(int argc, char **argv) {
    tests_select(argc, argv);
    job_begin(MPI_THREAD_SINGLE);
    if (!CHECK(size == 2 || size == MOST_RANKS)) MPI_Abort(comm, EXIT_FAILURE);
    gpu_start();
    last = size - 1;
    next = (rank + 1) % size;
    prev = (rank + last) % size;
    MPI_Cart_create(comm, 2, (int[]){2, size / 2}, (int[]){1, 1}, 0, &torus);
    checking = test_is_checked();

    const bool forced = is_set("LADING_GPU_AWARE", "1"), forbidden = is_set("LADING_GPU_AWARE", "0");
    for (spy_answer = forbidden; spy_answer <= !forced; spy_answer++) {
        aware = forced || (spy_answer && !forbidden && BELIEVED);
        tests_run();
    }
    MPI_Comm_free(&torus);
    job_end();
    CHECK(sim.live == 0); // MPI_Finalize frees the staging
    return tests_status();
}
