/* Every collective that moves data, against a serial model. Each rank draws its own layouts. */
#include "topology.h"

typedef enum { BCAST, GATHER, ALLGATHER, SCATTER, ALLTOALL, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALL, PATTERNS } pattern;

/// What all ranks agree on, and this rank's place in it.
typedef struct {
    pattern pattern;
    bool varying, in_place, known, large, sparse;
    bool even; ///< the inputs of a v call have no parts
    bool sends, receives;
    topology peers;
} exchange;

static bool splits_input(pattern p) { return p == SCATTER || p == ALLTOALL || p == NEIGHBOR_ALLTOALL; }

static topology peers_of(trial *t, pattern p) {
    if (p >= NEIGHBOR_ALLGATHER) return topologies[draw(&t->shared, TOPOLOGIES)];
    const bool from_root = p == BCAST || p == SCATTER;
    topology peers = {.comm = comm, .sources = from_root ? 1 : (size_t)size, .targets = (size_t)size};
    for (size_t i = 0; i < peers.sources; i++) {
        peers.source[i] = from_root ? t->root : (int)i;
        peers.slot[i] = (size_t)rank;
    }
    return peers;
}

static exchange draw_exchange(trial *t, pattern p, bool varying) {
    exchange x = {.pattern = p, .varying = varying, .peers = peers_of(t, p)};
    x.sends = (p != BCAST && p != SCATTER) || rank == t->root;
    x.receives = p == BCAST ? rank != t->root : p != GATHER || rank == t->root;
    x.in_place = p != BCAST && p < NEIGHBOR_ALLGATHER && one_in(&t->shared, 4);
    if (!varying) return x;
    x.sparse = p == ALLTOALL && one_in(&t->shared, 3);
    if (p == BCAST || x.sparse) t->group = NULL;
    x.known = p != BCAST && !x.sparse && (t->group || one_in(&t->shared, 3));
    x.large = x.known && (one_in(&t->shared, 4) || limit_is_low());
    x.even = (p == SCATTER || (p == ALLTOALL && !x.in_place)) && one_in(&t->shared, 4);
    return x;
}

/// The model: the length of a sender's block. One rank in four sends nothing.
static size_t block_length(const trial *t, const exchange *x, int sender, size_t slot) {
    const size_t from = (size_t)sender, n = (size_t)size;
    if (!x->varying) return hash(t->number, 0, 0) % t->scale;
    if (x->pattern == ALLTOALL && x->in_place) return hash(t->number, from + slot, from * slot) % t->scale;
    if (hash(t->number, from, MOST_RANKS) % 4 == 0) return 0;
    if (!x->even) return hash(t->number, from, slot) % t->scale;
    const size_t total = hash(t->number, from, 0) % (t->scale * n);
    return total / n + (slot < total % n);
}

/// The model: element k of a sender's block.
static uint32_t block_id(const trial *t, int sender, size_t slot, size_t k) {
    return hash(t->number, (size_t)sender * MOST_RANKS + slot, k);
}

static void fill_block(const trial *t, side *s, size_t block, size_t slot) {
    for (size_t k = 0; k < s->counts[block]; k++) store_put(s->store, s->displs[block] + k, block_id(t, rank, slot, k));
}

static void prepare_input(trial *t, const exchange *x) {
    side *in = &t->in;
    const bool split = splits_input(x->pattern);
    in->n = split ? x->peers.targets : 1;
    for (size_t i = 0; i < in->n; i++) in->counts[i] = block_length(t, x, rank, i);
    const division how = split && x->varying && !x->even ? draw_parts(t) : UNDIVIDED;
    lay_out(t, in, how, x->pattern == BCAST && !x->varying ? VECTOR : LAYOUTS);
    for (size_t i = 0; i < in->n; i++) fill_block(t, in, i, i);
}

static size_t source_slot(const exchange *x, size_t i) { return splits_input(x->pattern) ? x->peers.slot[i] : 0; }

static void lay_out_arrivals(trial *t, const exchange *x) {
    const bool one_block = x->pattern == BCAST || x->pattern == SCATTER, holds_input = x->in_place && !one_block;
    division how = UNDIVIDED;
    if (x->varying && x->pattern != BCAST)
        how = holds_input || (x->known && !one_block) ? draw_parts(t) : (division)draw(&t->own, PARTS_AT + 1);

    // A neighbour that does not exist keeps its place, unless the senders' counts decide the places.
    side *out = &t->out;
    out->n = x->peers.sources;
    for (size_t i = 0; i < out->n; i++) {
        const bool absent = x->peers.source[i] == MPI_PROC_NULL;
        const size_t length = block_length(t, x, absent ? rank : x->peers.source[i], source_slot(x, i));
        t->arriving[i] = absent ? 0 : length;
        out->counts[i] = x->varying && how == UNDIVIDED ? t->arriving[i] : length;
    }
    const bool length_follows =
        x->varying ? !x->known || how != UNDIVIDED : !one_block && (x->peers.targets || !splits_input(x->pattern));
    if (holds_input)
        lay_out(t, out, how, LAYOUTS);
    else
        lay_out_output(t, how, length_follows);
    t->returns_blocks = x->varying && !one_block && one_in(&t->own, 2);
}

static void prepare_output(trial *t, const exchange *x) {
    side *out = &t->out;
    lay_out_arrivals(t, x);
    if (x->in_place && x->pattern == ALLTOALL)
        for (size_t i = 0; i < out->n; i++) fill_block(t, out, i, i);
    else if (x->in_place && x->pattern != SCATTER)
        fill_block(t, out, (size_t)rank, 0);
    for (size_t i = 0; i < out->n; i++)
        for (size_t k = 0; k < t->arriving[i]; k++)
            store_expect(out->store, out->displs[i] + k, block_id(t, x->peers.source[i], source_slot(x, i), k));
}

#define ASYNC .async = t->group
#define GROWS ASYNC, .resize = t->resize
#define COUNTED GROWS, .counts_known = x->known && !t->group, .large = x->large
#define RETURNED \
    .recv_counts = t->returns_blocks ? &t->recv_counts : NULL, .recv_displs = t->returns_blocks ? &t->recv_displs : NULL

static lad_err call_regular(trial *t, const exchange *x) {
    const lad_buf in = t->in.buf, out = t->out.buf, both = x->sends ? in : out;
    switch (x->pattern) {
    case BCAST: return lad_bcast(comm, both, .root = t->root, ASYNC);
    case GATHER: return lad_gather(comm, in, out, .root = t->root, GROWS);
    case ALLGATHER: return lad_allgather(comm, in, out, GROWS);
    case SCATTER: return lad_scatter(comm, in, out, .root = t->root, ASYNC);
    case ALLTOALL: return lad_alltoall(comm, in, out, GROWS);
    case NEIGHBOR_ALLGATHER: return lad_neighbor_allgather(x->peers.comm, in, out, GROWS);
    default: return lad_neighbor_alltoall(x->peers.comm, in, out, GROWS);
    }
}

static lad_err call_varying(trial *t, const exchange *x) {
    const lad_buf in = t->in.buf, out = t->out.buf, both = x->sends ? in : out;
    switch (x->pattern) {
    case BCAST: return lad_bcastv(comm, both, .root = t->root, .resize = t->resize);
    case GATHER: return lad_gatherv(comm, in, out, .root = t->root, COUNTED, RETURNED);
    case ALLGATHER: return lad_allgatherv(comm, in, out, COUNTED, RETURNED);
    case SCATTER: return lad_scatterv(comm, in, out, .root = t->root, COUNTED);
    case ALLTOALL: return lad_alltoallv(comm, in, out, .sparse = x->sparse, COUNTED, RETURNED);
    case NEIGHBOR_ALLGATHER: return lad_neighbor_allgatherv(x->peers.comm, in, out, COUNTED, RETURNED);
    default: return lad_neighbor_alltoallv(x->peers.comm, in, out, COUNTED, RETURNED);
    }
}

static lad_err start_exchange(trial *t, pattern p, bool varying) {
    static const char *const names[PATTERNS][2] = {{"bcast", "bcastv"},
                                                   {"gather", "gatherv"},
                                                   {"allgather", "allgatherv"},
                                                   {"scatter", "scatterv"},
                                                   {"alltoall", "alltoallv"},
                                                   {"neighbor_allgather", "neighbor_allgatherv"},
                                                   {"neighbor_alltoall", "neighbor_alltoallv"}};
    const exchange x = draw_exchange(t, p, varying);
    t->call = names[p][varying];
    name_trial(t);
    const bool in_place = x.in_place && x.sends && x.receives;
    if (in_place) (p == SCATTER ? &t->out : &t->in)->buf = LAD_IN_PLACE;
    if (x.sends && !(in_place && p != SCATTER)) prepare_input(t, &x);
    if (x.receives && !(in_place && p == SCATTER)) prepare_output(t, &x);
    return varying ? call_varying(t, &x) : call_regular(t, &x);
}

static size_t items_of(const trial *t, int sender) { return hash(t->number, (size_t)sender, 0) % (3 * t->scale); }

/// The model: where an item goes. Some go nowhere, and the rest to a few of the sender's successors.
static int destination(const trial *t, int sender, size_t k) {
    const int step = (int)(hash(t->number, (size_t)sender, k + 1) % 4);
    return step == 3 ? MPI_PROC_NULL : (sender + step * t->root + step / 2) % size;
}

static void expect_shuffled(trial *t) {
    t->out.n = (size_t)size;
    for (int from = 0; from < size; from++)
        for (size_t k = 0; k < items_of(t, from); k++)
            if (destination(t, from, k) == rank) t->out.counts[from] = ++t->arriving[from];
    lay_out_output(t, (division)draw(&t->own, PARTS_AT + 1), true);
    for (int from = 0; from < size; from++)
        for (size_t k = 0, at = t->out.displs[from]; k < items_of(t, from); k++)
            if (destination(t, from, k) == rank) store_expect(t->out.store, at++, block_id(t, from, 0, k));
}

static lad_err start_shuffle(trial *t) {
    const bool sparse = one_in(&t->shared, 2);
    t->call = sparse ? "sparse shuffle" : "shuffle";
    t->group = NULL;
    t->returns_blocks = one_in(&t->own, 2);
    name_trial(t);
    const size_t n = t->in.counts[0] = items_of(t, rank);
    t->in.n = 1;
    lay_out(t, &t->in, UNDIVIDED, TRANSPOSED); // the layouts whose rows are single elements
    fill_block(t, &t->in, 0, 0);
    expect_shuffled(t);

    int *ranks = zeroed(n, sizeof *ranks);
    for (size_t k = 0; k < n; k++) ranks[k] = destination(t, rank, k);
    const lad_err err =
        lad_shuffle(comm, t->in.buf, lad_span(ranks, n), t->out.buf, .sparse = sparse, .resize = t->resize, RETURNED);
    free(ranks);
    return err;
}

static lad_err start(trial *t) {
    const size_t call = t->number % (2 * PATTERNS + 1);
    return call / 2 == PATTERNS ? start_shuffle(t) : start_exchange(t, (pattern)(call / 2), call % 2);
}

TEST(random_exchanges) {
    make_topologies();
    run_trials(3000, start);
    free_topologies();
}
