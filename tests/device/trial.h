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

extern const scene *now;
extern side running;
extern twin source, target;
extern size_t n, all; ///< words in one block, and in one for each rank
extern int next, prev, last;
extern MPI_Comm torus;
extern bool aware;

static inline unsigned *words_of(const twin *t) { return (unsigned *)(void *)t->at[running]; }

static inline lad_buf words_in(const twin *t, size_t first, size_t count) {
    const size_t step = (size_t)now->step;
    return marked(t, running,
                  lad_slice(lad_span(words_of(t), WORDS), lad_step(first * step, (first + count) * step, step)));
}

static inline lad_buf in(size_t count) { return words_in(&source, 0, count); }
static inline lad_buf out(size_t count) { return words_in(&target, 0, count); }

static inline bool all_on_devices(void) { return running == SUBJECT && now->in && now->out && !now->odd_ranks_stay; }

enum {
    PLAIN = 0,
    SIZES = 1,     ///< MPI also gets ordinary memory of Lading's own, such as counts
    HOST_ONLY = 2, ///< even a GPU-aware MPI gets no device pointer
    EITHER = 4,    ///< it gets some, and some pinned memory too
};

void run_trial(void (*trial)(void), unsigned traits);

/// A case that is a trial. Its body is also the function `name`.
#define TRIAL(name, traits)                 \
    static void name(void);                 \
    TEST(name) { run_trial(name, traits); } \
    static void name(void)

#endif
