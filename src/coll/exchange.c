#include "coll/exchange.h"

#include "exec/checks.h"
#include "object/object.h"

typedef enum { ALL, ROOT, OTHERS } who;

static const struct {
    who senders, receivers;
    bool split_in, split_out;
} patterns[] = {
    [LAD_BCAST] = {ROOT, OTHERS, false, false},       [LAD_GATHER] = {ALL, ROOT, false, true},
    [LAD_ALLGATHER] = {ALL, ALL, false, true},        [LAD_SCATTER] = {ROOT, ALL, true, false},
    [LAD_ALLTOALL] = {ALL, ALL, true, true},          [LAD_NEIGHBOR_ALLGATHER] = {ALL, ALL, false, true},
    [LAD_NEIGHBOR_ALLTOALL] = {ALL, ALL, true, true},
};

static bool includes(who set, const lad_exchange *x) {
    return set == ALL || (set == ROOT) == (x->op.posts.rank == x->how.root);
}

lad_err lad_find_role(lad_exchange *x, const lad_exchange_call *c) {
    const lad_pattern pattern = x->mpi.pattern = c->how.pattern;
    const size_t size = (size_t)x->op.posts.size;
    lad_role *role = &x->role;
    x->how = c->how;
    x->mpi.root = c->how.root;
    x->to_post = x->is_regular = false;
    LAD_TRY(lad_check_collective(&x->op, c->how.root, c->how.resize));
    *role = (lad_role){.sends = includes(patterns[pattern].senders, x),
                       .receives = includes(patterns[pattern].receivers, x),
                       .split_in = patterns[pattern].split_in,
                       .split_out = patterns[pattern].split_out,
                       .among_neighbors = pattern >= LAD_NEIGHBOR_ALLGATHER,
                       .peers = {size, size, NULL}};
    // Where MPI allows it, LAD_IN_PLACE stands for the side that is this rank's own block of the other.
    role->in_place =
        role->sends && role->receives && !role->among_neighbors && lad_is_in_place(role->split_out ? c->in : c->out);
    if (role->in_place && !role->split_out) role->receives = false;
    return role->among_neighbors ? lad_neighbors_of(&x->op.posts, &role->peers) : LAD_OK;
}

/// Tests the buffer that every rank passes: out for a scatter, else in.
bool lad_moves_objects(const lad_exchange_call *c) {
    return c->how.pattern < LAD_NEIGHBOR_ALLGATHER && lad_is_object(c->how.pattern == LAD_SCATTER ? c->out : c->in);
}

static lad_err open_output(lad_exchange *x, const lad_exchange_call *c, unsigned use) {
    return x->role.receives ? lad_open_output(&x->op, &x->out, c->out, c->out_arg, use, c->how.resize) : LAD_OK;
}

static lad_err open_input(lad_exchange *x, const lad_exchange_call *c, unsigned use) {
    return x->role.sends ? lad_open_input(&x->op, &x->in, c->in, 1, use) : LAD_OK;
}

static lad_err open_objects(lad_exchange *x, const lad_exchange_call *c) {
    const lad_role *role = &x->role;
    LAD_REQUIRE(!c->call.async && !c->how.counts_known && !c->how.sparse, LAD_ERR_ARG,
                "the sizes of objects must be exchanged first, so they take no .async, .counts_known or .sparse");
    LAD_REQUIRE((!role->sends || lad_is_object(c->in)) && (!role->receives || lad_is_object(c->out)), LAD_ERR_BUFFER,
                "the input and the output must both be objects, or neither");
    LAD_TRY(open_output(x, c, role->split_out ? LAD_OR_OBJECTS : LAD_OR_OBJECT));
    return open_input(x, c, role->split_in ? LAD_OR_OBJECTS : LAD_OR_OBJECT);
}

lad_err lad_open_exchange(lad_exchange *x, const lad_exchange_call *c, bool varying) {
    const lad_role *role = &x->role;
    LAD_TRY(lad_find_role(x, c));
    if (lad_moves_objects(c)) return open_objects(x, c);
    const unsigned parts = varying ? LAD_WITH_PARTS : 0;
    LAD_TRY(open_output(x, c, c->how.pattern == LAD_BCAST ? 0 : parts));
    if (role->in_place && role->receives) {
        x->out.data.vec = NULL; // it holds the input, so it has its full length already
        return lad_open_input(&x->op, &x->in, c->out, c->out_arg, parts);
    }
    LAD_TRY(open_input(x, c, role->split_in ? parts : 0));
    return role->sends && role->receives ? lad_separate_operands(&x->op) : LAD_OK;
}

lad_err lad_prepare_blocks(lad_exchange *x, bool large) {
    const lad_posts *posts = &x->op.posts;
    const lad_wire_blocks in = lad_wire_of(x->op.in, &x->in), out = lad_wire_of(x->op.out, &x->out);
    x->to_post = true;
    if (x->role.among_neighbors) return lad_prepare_among_neighbors(posts, &x->mpi, &x->role.peers, &in, &out);
    return lad_prepare_varying(posts, &x->mpi, &in, &out, large);
}

lad_err lad_start_exchange(lad_operation *op) {
    lad_exchange *x = (lad_exchange *)op;
    if (!x->to_post) return LAD_OK;
    LAD_TRY(lad_hand_over(op));
    LAD_TRY(lad_agree(op));
    return lad_post_exchange(&op->posts, &x->mpi);
}

/// The vector has room already.
static void return_blocks(lad_any_vec *vec, const size_t *bytes, size_t n, size_t item) {
    if (!vec) return;
    for (size_t i = 0; i < n; i++) ((size_t *)(void *)vec->data)[i] = item ? bytes[i] / item : 0;
    vec->len = n;
}

lad_err lad_finish_exchange(lad_operation *op) {
    const lad_exchange_options *how = &((lad_exchange *)op)->how;
    const lad_operand *out = op->out;
    LAD_TRY(lad_deliver(op));
    if (!out) return LAD_OK;
    return_blocks(how->recv_counts, out->blocks.size, out->blocks.n, out->data.item);
    return_blocks(how->recv_displs, out->blocks.offset, out->blocks.n, out->data.item);
    return LAD_OK;
}

/// Adds up a hash of each block that this rank sends, or that it expects. Neighbours are not told apart.
static uint64_t tally(const lad_exchange *x, bool sent) {
    const lad_role *role = &x->role;
    const lad_operand *operand = sent ? x->op.in : x->op.out;
    const who others = sent ? patterns[x->how.pattern].receivers : patterns[x->how.pattern].senders;
    uint64_t sum = 0;
    for (size_t i = 0; operand && i < (sent ? role->peers.targets : role->peers.sources); i++) {
        if (lad_is_absent(role, i) || (others == ROOT && i != (size_t)x->how.root)) continue;
        const uint64_t me = (uint64_t)x->op.posts.rank, ends = role->among_neighbors ? 0
                                                               : sent                ? me << 32 | i
                                                                                     : (uint64_t)i << 32 | me;
        sum += lad_hash_block(ends, operand->blocks.size[(sent ? role->split_in : role->split_out) ? i : 0]);
    }
    return sum;
}

void lad_declare_exchange(const lad_operation *op, lad_intent *intent) {
    const lad_exchange *x = (const lad_exchange *)op;
    const lad_exchange_options *how = &x->how;
    const bool all_in_place = x->role.in_place && how->pattern != LAD_GATHER && how->pattern != LAD_SCATTER;
    intent->root = how->root;
    intent->options |= (how->counts_known && !op->posts.background ? LAD_IS_COUNTS_KNOWN : 0) |
                       (how->large ? LAD_IS_LARGE : 0) | (how->sparse ? LAD_IS_SPARSE : 0) |
                       (all_in_place ? LAD_IS_IN_PLACE : 0);
    if (x->is_regular)
        intent->block = x->block;
    else if (x->to_post) // so no sizes were exchanged
        intent->balance = tally(x, true) - tally(x, false);
}
