/* A trial is a few calls on in() and out(). It runs on the host and then on devices, in several scenes, and both runs
 * must leave the same bytes. Meanwhile the spy notes what memory MPI gets. */
#ifndef TESTS_DEVICE_TRIAL_H
#define TESTS_DEVICE_TRIAL_H

#include "simulator.h"
#include "spy.h"
#include "support/job.h"
#include "twin.h"

enum { MOST_RANKS = 4, FEW = 3, MANY = 60, WORDS = 2048 };

typedef struct {
    const char *name;
    size_t n;            ///< words in a block. FEW travel with the sizes of a v call, and MANY do not.
    int step;            ///< between words
    bool in, out;        ///< on a device
    bool odd_ranks_stay; ///< on the host
    int device, stream;  ///< of the output; the input is in another stream of device 0
} scene;

static const scene scenes[] = {
    {"contiguous", MANY, 1, true, true, false, 0, 0},     {"strided", MANY, 2, true, true, false, 0, 1},
    {"short", FEW, 1, true, true, false, 1, 2},           {"to the host", FEW, 2, true, false, false, 0, 0},
    {"from the host", MANY, 1, false, true, false, 1, 0}, {"host peers", MANY, 2, true, true, true, 0, 2},
};

static const scene *now;
static side running;
static twin source, target;
static size_t n, all; ///< words in one block, and in one for each rank
static int next, prev, last;
static MPI_Comm torus;
static bool aware, checking;

static unsigned *words_of(const twin *t) { return (unsigned *)(void *)t->at[running]; }

static lad_buf words_in(const twin *t, size_t first, size_t count) {
    const size_t step = (size_t)now->step;
    return marked(t, running,
                  lad_slice(lad_span(words_of(t), WORDS), lad_step(first * step, (first + count) * step, step)));
}

static lad_buf in(size_t count) { return words_in(&source, 0, count); }
static lad_buf out(size_t count) { return words_in(&target, 0, count); }

static bool all_on_devices(void) { return running == SUBJECT && now->in && now->out && !now->odd_ranks_stay; }

enum {
    PLAIN = 0,
    SIZES = 1,     ///< MPI also gets ordinary memory of Lading's own, such as counts
    HOST_ONLY = 2, ///< even a GPU-aware MPI gets no device pointer
    EITHER = 4,    ///< it gets some, and some pinned memory too
};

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

static void run_trial(const char *name, void (*trial)(void), unsigned traits) {
    static unsigned before[WORDS];
    uint64_t seed = (uint64_t)rank;
    bool changed = false;
    for (now = scenes; now < scenes + sizeof scenes / sizeof *scenes; now++) {
        check_context("%s, %s, %s, rank %d of %d", name, now->name, aware ? "GPU-aware" : "staged", rank, size);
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
#define TRIAL(trial, traits) run_trial(#trial, trial, traits)

#endif
