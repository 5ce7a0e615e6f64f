/* What the random matrices share. A trial is one call with its buffers, all drawn from the trial's number.
 * Usage of such a program: PROGRAM [trials=N] [first=NUMBER] */
#ifndef TESTS_COLLECTIVE_TRIAL_H
#define TESTS_COLLECTIVE_TRIAL_H

#include "store.h"
#include "support/job.h"

#include <stdlib.h>

enum { MOST_RANKS = 64, MOST_PENDING = 4 };

typedef enum { UNDIVIDED, PARTS, PARTS_AT, BUCKETS } division;

/// One buffer of a call, as blocks.
typedef struct {
    store *store; ///< NULL if this rank has no such buffer
    lad_buf buf;
    size_t n, counts[MOST_RANKS], displs[MOST_RANKS];
    size_t extent;
} side;

typedef struct {
    size_t number;
    const char *call;
    uint64_t shared, own; ///< seeds: the same on all ranks, and this rank's
    const element *e;
    size_t scale;     ///< blocks are shorter than this
    lad_group *group; ///< NULL to run now
    int root;
    lad_resize_policy resize;
    side in, out;
    bool returns_blocks;
    size_t arriving[MOST_RANKS];
    lad_vec(size_t) recv_counts, recv_displs;
} trial;

static lad_group pending;

BEFORE_EACH(count_the_ranks) {
    if (!CHECK(size <= MOST_RANKS)) MPI_Abort(comm, 1);
}

static bool limit_is_low(void) { return getenv("LADING_COUNT_LIMIT") != NULL; }

static bool one_in(uint64_t *seed, size_t n) { return draw(seed, n) == 0; }

/// A number that every rank can work out from the same three.
static uint32_t hash(size_t a, size_t b, size_t c) {
    uint64_t seed = (uint64_t)a << 40 ^ (uint64_t)b << 24 ^ c;
    return (uint32_t)draw(&seed, UINT32_MAX);
}

/// What a rank passes for a buffer that only the root has: no call could use it.
static lad_buf rubbish(void) { return lad_raw(NULL, -1, NULL); }

static void name_trial(const trial *t) {
    check_context("trial %zu: %s of %s, %s, root %d", t->number, t->call, t->e->name, t->group ? "background" : "now",
                  t->root);
}

static division draw_parts(trial *t) { return one_in(&t->own, 2) ? PARTS : PARTS_AT; }

/// Places the blocks one after another; or for PARTS_AT, out of order and with holes.
static void place_blocks(trial *t, side *s, division how) {
    const size_t start = how == PARTS_AT && s->n ? draw(&t->own, s->n) : 0;
    for (size_t k = 0; k < s->n; k++) {
        const size_t i = how == PARTS_AT ? (start + s->n - k) % s->n : k;
        s->displs[i] = s->extent + (how == PARTS_AT ? draw(&t->own, 3) : 0);
        s->extent = s->displs[i] + s->counts[i];
    }
}

static void attach(side *s, store *contents, division how) {
    const lad_buf counts = lad_span(s->counts, s->n), displs = lad_span(s->displs, s->n);
    s->store = contents;
    s->buf = store_buf(contents);
    if (how == PARTS) s->buf = lad_parts(s->buf, counts);
    if (how == PARTS_AT) s->buf = lad_parts_at(s->buf, counts, displs);
}

/// Gives the side a store of its full length, in a layout before `limit`.
static void lay_out(trial *t, side *s, division how, layout limit) {
    place_blocks(t, s, how);
    const layout form = one_in(&t->own, 5) ? DENSE : (layout)draw(&t->own, limit);
    attach(s, store_new(t->e, form, s->extent, 0x80 + 2 * rank + (s == &t->in)), how);
}

/// The same for an output that may be a vector of any length, with any policy.
static void lay_out_output(trial *t, division how, bool may_grow) {
    if (!may_grow || !one_in(&t->own, 3)) {
        lay_out(t, &t->out, how, VECTOR);
        return;
    }
    place_blocks(t, &t->out, how);
    t->resize = (lad_resize_policy)draw(&t->own, LAD_APPEND + 1);
    const size_t len = draw(&t->own, 9) + (t->resize == LAD_NO_RESIZE ? t->out.extent : 0);
    attach(&t->out, store_new_growing(t->e, len, t->out.extent, t->resize), how);
}

static void check_store(store *s, const char *which) {
    const char *fault = s ? store_fault(s) : NULL;
    check_that(!fault, __FILE__, __LINE__, which, fault);
    store_free(s);
}

static void judge(trial *t) {
    name_trial(t);
    check_store(t->in.store, "input");
    check_store(t->out.store, "output");
    if (t->returns_blocks && CHECK(t->recv_counts.len == t->out.n && t->recv_displs.len == t->out.n))
        for (size_t i = 0; i < t->out.n; i++)
            CHECK(t->recv_counts.data[i] == t->arriving[i] && t->recv_displs.data[i] == t->out.displs[i]);
    lad_vec_free(&t->recv_counts);
    lad_vec_free(&t->recv_displs);
}

static void begin_trial(trial *t, size_t number) {
    // The longest blocks make a sender wait for its receiver; under a low limit they would be hundreds of chunks.
    const size_t scales[] = {2, 4, 4, 7, 7, 7, 40, 40, limit_is_low() ? 70 : 1500};
    *t = (trial){.number = number, .shared = number, .own = hash(number, (size_t)rank, 0)};
    t->in.buf = t->out.buf = rubbish();
    t->e = elements[draw(&t->shared, ELEMENTS)];
    t->scale = scales[draw(&t->shared, sizeof scales / sizeof *scales)];
    t->root = (int)draw(&t->shared, (size_t)size);
    t->group = one_in(&t->shared, 3) ? &pending : NULL;
}

/// MPICH spins while it waits, so there a call takes milliseconds once the ranks outnumber the cores.
static size_t affordable(size_t trials) {
#ifdef OPEN_MPI
    return size <= 5 ? trials : trials / (size_t)size;
#else
    return size <= 2 ? trials : trials / 10 / (size_t)size;
#endif
}

/// `start` makes a trial's call. Those in the background stay pending while the next few are made.
static void run_trials(size_t usual, lad_err (*start)(trial *)) {
    static trial batch[MOST_PENDING];
    const size_t count = test_number("trials", affordable(usual));
    const size_t first = test_number("first", (size_t)size * usual); // other trials for each size
    for (size_t done = 0, n; done < count; done += n) {
        for (n = 0; n < MOST_PENDING && done + n < count; n++) {
            begin_trial(&batch[n], first + done + n);
            if (!CHECK_OK(start(&batch[n]))) MPI_Abort(comm, 1); // the other ranks would wait for ever
        }
        CHECK_OK(lad_wait(&pending));
        for (size_t i = 0; i < n; i++) judge(&batch[i]);
    }
}

#endif
