/* Every reduction against a serial model. Each rank draws its own layouts. */
#include "trial.h"

typedef enum { REDUCE, ALLREDUCE, SCAN, EXSCAN, REDUCE_SCATTER, KINDS } kind;
typedef enum { APART, IN_PLACE, SAME_TWICE } sharing;

/// The model: element k of a rank's input. It is small enough for the sum over all ranks to fit in an id.
static uint32_t input_id(const trial *t, int from, size_t k) { return hash(t->number, (size_t)from, k) / MOST_RANKS; }

/// The model: element k of the reduction over the first `ranks` ranks.
static uint32_t reduced_id(const trial *t, const lad_op *op, int ranks, size_t k) {
    uint32_t id = ranks ? input_id(t, 0, k) : 0;
    for (int from = 1; from < ranks; from++) {
        const uint32_t next = input_id(t, from, k);
        id = op == LAD_SUM ? id + next : op == LAD_REPLACE ? next : compose_ids(id, next);
    }
    return id;
}

static const lad_op *draw_operation(trial *t) {
    if (one_in(&t->shared, 8)) return LAD_REPLACE;
    return one_in(&t->shared, 2) && t->e->ordered ? t->e->ordered : LAD_SUM;
}

/// Returns where this rank's result starts in the whole reduction.
static size_t prepare_input(trial *t, kind call, layout limit) {
    side *in = &t->in;
    const bool divided = call == REDUCE_SCATTER && one_in(&t->shared, 2);
    in->n = call == REDUCE_SCATTER ? (size_t)size : 1;
    for (size_t i = 0; i < in->n; i++) in->counts[i] = hash(t->number, divided ? i : 0, 0) % t->scale;
    lay_out(t, in, divided ? draw_parts(t) : UNDIVIDED, limit);

    size_t start = 0;
    for (size_t i = 0, whole = 0; i < in->n; i++) {
        if (i == (size_t)rank && call == REDUCE_SCATTER) start = whole;
        for (size_t k = 0; k < in->counts[i]; k++) store_put(in->store, in->displs[i] + k, input_id(t, rank, whole++));
    }
    t->out.n = 1;
    t->out.counts[0] = in->counts[call == REDUCE_SCATTER ? rank : 0];
    return start;
}

static lad_err call_reduction(trial *t, kind call, const lad_op *op) {
    const lad_buf in = t->in.buf, out = t->out.buf;
    switch (call) {
    case REDUCE: return lad_reduce(comm, in, out, op, .root = t->root, .async = t->group, .resize = t->resize);
    case ALLREDUCE: return lad_allreduce(comm, in, out, op, .async = t->group, .resize = t->resize);
    case SCAN: return lad_scan(comm, in, out, op, .async = t->group, .resize = t->resize);
    case EXSCAN: return lad_exscan(comm, in, out, op, .async = t->group, .resize = t->resize);
    default: return lad_reduce_scatter(comm, in, out, op, .async = t->group, .resize = t->resize);
    }
}

static lad_err start(trial *t) {
    static const char *const names[KINDS] = {"reduce", "allreduce", "scan", "exscan", "reduce_scatter"};
    const kind call = (kind)(t->number % KINDS);
    const lad_op *op = draw_operation(t);
    t->call = names[call];
    name_trial(t);

    const bool receives = call != REDUCE || rank == t->root;
    const int ranks = call == SCAN ? rank + 1 : call == EXSCAN ? rank : size;
    const bool left_alone = !ranks && op != LAD_SUM;
    sharing how = one_in(&t->shared, 3) ? (sharing)(IN_PLACE + draw(&t->shared, 2)) : APART;
    if (how == SAME_TWICE && call == REDUCE_SCATTER) how = IN_PLACE;
    const size_t first = prepare_input(t, call, how && call == REDUCE_SCATTER ? VECTOR : LAYOUTS);
    if (how) t->out.buf = t->in.buf;
    if (how == IN_PLACE && receives) t->in.buf = LAD_IN_PLACE;
    if (!how && receives) lay_out_output(t, UNDIVIDED, !left_alone);

    for (size_t k = 0; receives && !left_alone && k < t->out.counts[0]; k++)
        store_expect(how ? t->in.store : t->out.store, k, reduced_id(t, op, ranks, first + k));
    return call_reduction(t, call, op);
}

TEST(random_reductions) { run_trials(1500, start); }
