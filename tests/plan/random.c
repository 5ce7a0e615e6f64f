/* Usage: test-plan random [scripts=N] [first=SEED]
 * Seeded random sets of messages, run blocking, in a group and in a plan, against one naive model.
 *
 * Every rank has the same slots of cells. A script is a list of shifts, in each of which a rank sends a view of one
 * slot and receives into a view of another, or of the same. The model has all ranks' cells, and copies them one by one.
 */
#include "support/job.h"

#include <stdlib.h>
#include <time.h>

enum { MOST_RANKS = 4, MOST_SHIFTS = 6, SLOTS = 2 * MOST_SHIFTS, LONGEST = 12000, SLOT_CELLS = 3 * LONGEST + 8 };
enum { TAGS = 3, ROUNDS = 3 };

typedef struct {
    enum { SPAN, COLUMN, REVERSED, TRANSPOSED, PICKED, JOINED, FORMS } form;
    int slot, offset, n; ///< n is even
} view;

typedef struct {
    int distance, tag;
    bool in_place;    ///< the two views are the same
    bool overwrites;  ///< it receives into a slot that an earlier shift uses
    bool in_one_call; ///< lad_sendrecv
    bool silent[MOST_RANKS];
    view in[MOST_RANKS], out[MOST_RANKS];
} shift;

typedef struct {
    int nshifts, cells; ///< the cells of a slot that are in use
    shift shifts[MOST_SHIFTS];
    int late_rank[ROUNDS]; ///< it may not exist
    size_t plain_call[ROUNDS];
} script;

static int cells[SLOTS][SLOT_CELLS], model[MOST_RANKS][SLOTS][SLOT_CELLS], picks[LONGEST];

/// Where element i of the view is in its slot.
static int place_of(view v, int i) {
    const int half = v.n / 2;
    switch (v.form) {
    case COLUMN: return v.offset + 3 * i + 1;
    case REVERSED: return v.offset + v.n - 1 - i;
    case TRANSPOSED: return v.offset + i % 2 * half + i / 2;
    case PICKED: return v.offset + picks[i];
    case JOINED: return v.offset + (i < half ? v.n + i : i - half);
    default: return v.offset + i;
    }
}

static lad_buf buffer_of(view v, lad_buf members[2]) {
    int *first = cells[v.slot] + v.offset;
    switch (v.form) {
    case COLUMN: return lad_slice(lad_array(first, v.n, 3), LAD_ALL, 1);
    case REVERSED: return lad_slice(lad_span(first, v.n), lad_step(v.n - 1, -1, -1));
    case TRANSPOSED: return lad_transpose(lad_array(first, 2, v.n / 2));
    case PICKED: return lad_pick(lad_span(first, 3 * v.n), lad_span(picks, v.n));
    case JOINED:
        members[0] = lad_span(first + v.n, v.n / 2);
        members[1] = lad_span(first, v.n / 2);
        return lad_join(members, 2);
    default: return lad_span(first, v.n);
    }
}

/// Spans are the most common, since MPI may take them where they lie.
static view draw_view(uint64_t *seed, int slot, int n) {
    const unsigned form = draw(seed, 2) ? (unsigned)draw(seed, FORMS) : SPAN;
    return (view){form, slot, (int)draw(seed, 8), n};
}

static int target_of(const shift *s, int sender) { return (sender + s->distance) % size; }
static int source_of(const shift *s, int receiver) { return (receiver + size - s->distance) % size; }

static void draw_views(uint64_t *seed, shift *s, int in_slot, int out_slot, int longest) {
    int n = 0;
    for (int r = 0; r < size; r++) {
        if (!r || !s->in_place) n = 2 * (int)draw(seed, (size_t)longest / 2 + 1);
        s->silent[r] = !draw(seed, 6);
        s->in[r] = draw_view(seed, in_slot, n);
        s->out[target_of(s, r)] = draw_view(seed, out_slot, n);
    }
    if (s->in_place) memcpy(s->out, s->in, sizeof s->out);
}

/// No shift sends from a slot that an earlier one has received into: only blocking calls would pass that on.
static script draw_script(uint64_t seed) {
    const int longest = (const int[]){4, 60, 1500, LONGEST}[draw(&seed, 4)];
    script all = {.nshifts = 1 + (int)draw(&seed, MOST_SHIFTS), .cells = 3 * longest + 8};
    bool written[SLOTS] = {false};
    int slots = 0;
    for (shift *s = all.shifts; s < all.shifts + all.nshifts; s++) {
        const int old = slots, reread = (int)draw(&seed, (size_t)old + 1);
        const int in = reread < old && !written[reread] ? reread : slots++;
        const int out = draw(&seed, 2) ? (int)draw(&seed, (size_t)slots) : slots++;
        s->distance = (int)draw(&seed, (size_t)size);
        s->tag = (int)draw(&seed, TAGS);
        s->in_place = in == out;
        s->overwrites = out < old;
        s->in_one_call = s->in_place || draw(&seed, 2);
        draw_views(&seed, s, in, out, longest);
        written[out] = true;
    }
    for (int round = 0; round < ROUNDS; round++) {
        all.late_rank[round] = (int)draw(&seed, 2 * (size_t)size);
        all.plain_call[round] = draw(&seed, 3);
    }
    return all;
}

static void model_shift(const shift *s) {
    static int sent[MOST_RANKS][LONGEST];
    for (int r = 0; r < size; r++)
        for (int i = 0; i < s->in[r].n; i++) sent[r][i] = model[r][s->in[r].slot][place_of(s->in[r], i)];
    for (int r = 0; r < size; r++) {
        const int from = source_of(s, r);
        for (int i = 0; i < s->out[r].n && !s->silent[from]; i++)
            model[r][s->out[r].slot][place_of(s->out[r], i)] = sent[from][i];
    }
}

/// Gives every cell of the job its own value, and takes the model to the end of the round.
static void begin_round(const script *all, int round) {
    for (int r = 0; r < size; r++)
        for (int slot = 0; slot < SLOTS; slot++)
            for (int i = 0; i < all->cells; i++)
                model[r][slot][i] = ((round * MOST_RANKS + r) * SLOTS + slot) * SLOT_CELLS + i;
    for (int slot = 0; slot < SLOTS; slot++) memcpy(cells[slot], model[rank][slot], (size_t)all->cells * sizeof(int));
    for (int i = 0; i < all->nshifts; i++) model_shift(&all->shifts[i]);
    if (rank == all->late_rank[round]) nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

static void end_round(const script *all) {
    for (int slot = 0; slot < SLOTS; slot++)
        CHECK(memcmp(cells[slot], model[rank][slot], (size_t)all->cells * sizeof(int)) == 0);
}

static void call_plain_mpi(size_t which, int tag) {
    int got = -1;
    if (which == 1) {
        MPI_Allreduce(&rank, &got, 1, MPI_INT, MPI_MAX, comm);
        CHECK(got == size - 1);
    } else if (which == 2) {
        const int from = (rank + 1) % size;
        MPI_Sendrecv(&rank, 1, MPI_INT, (rank + size - 1) % size, tag, &got, 1, MPI_INT, from, tag, comm,
                     MPI_STATUS_IGNORE);
        CHECK(got == from);
    }
}

static void post(const shift *s, lad_group *group, lad_plan *plan) {
    lad_buf in_members[2], out_members[2];
    const lad_buf in = buffer_of(s->in[rank], in_members), out = buffer_of(s->out[rank], out_members);
    const int to = s->silent[rank] ? MPI_PROC_NULL : target_of(s, rank);
    const int from = s->silent[source_of(s, rank)] ? MPI_PROC_NULL : source_of(s, rank);
    if (s->in_one_call || !(group || plan)) {
        CHECK_OK(lad_sendrecv(comm, in, to, out, from, .tag = s->tag, .async = group, .plan = plan));
        return;
    }
    CHECK_OK(lad_recv(comm, out, from, .tag = s->tag, .async = group, .plan = plan));
    CHECK_OK(lad_send(comm, in, to, .tag = s->tag, .async = group, .plan = plan));
}

/// Without a group, the calls block.
static void run_calls(const script *all, lad_group *group) {
    for (int round = 0; round < ROUNDS; round++) {
        begin_round(all, round);
        for (const shift *s = all->shifts; s < all->shifts + all->nshifts; s++) {
            if (group && s->overwrites) CHECK_OK(lad_wait(group));
            post(s, group, NULL);
            if (s == all->shifts) call_plain_mpi(all->plain_call[round], TAGS);
        }
        if (group) CHECK_OK(lad_wait(group));
        end_round(all);
    }
}

static void run_blocking(const script *all) { run_calls(all, NULL); }

static void run_in_group(const script *all) { run_calls(all, &(lad_group){0}); }

/// The plain message has a tag that the plan uses too.
static void run_in_plan(const script *all) {
    lad_plan plan = {0};
    for (int i = 0; i < all->nshifts; i++) post(&all->shifts[i], NULL, &plan);
    CHECK_OK(lad_commit(comm, &plan));
    for (int round = 0; round < ROUNDS; round++) {
        begin_round(all, round);
        CHECK_OK(lad_start(&plan));
        call_plain_mpi(all->plain_call[round], all->shifts[0].tag);
        for (bool done = round != 1; !done;) CHECK_OK(lad_test(&plan, &done));
        CHECK_OK(lad_wait(&plan));
        end_round(all);
    }
    CHECK_OK(lad_plan_free(&plan));
}

static void run_scripts(void (*run)(const script *)) {
    if (!CHECK(size <= MOST_RANKS)) return;
    for (int i = 0; i < LONGEST; i++) picks[i] = 3 * (i ^ 1) + i % 3;
    const size_t first = test_number("first", 1), n = test_number("scripts", size > 2 ? 16 : 200);
    for (size_t seed = first; seed < first + n; seed++) {
        check_context("seed %zu", seed);
        const script all = draw_script(seed);
        run(&all);
    }
}

TEST(blocking_calls_follow_the_model) { run_scripts(run_blocking); }
TEST(a_group_follows_the_model) { run_scripts(run_in_group); }
TEST(a_plan_follows_the_model) { run_scripts(run_in_plan); }
