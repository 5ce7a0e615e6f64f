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
    const int root = x->how.root;
    if (x->op.posts.inter) return root != MPI_PROC_NULL && (set == ROOT) == (root == MPI_ROOT);
    return set == ALL || (set == ROOT) == (x->op.posts.rank == root);
}

static bool has_root(lad_pattern pattern) {
    return patterns[pattern].senders == ROOT || patterns[pattern].receivers == ROOT;
}

lad_err lad_find_role(lad_exchange *x, const lad_exchange_call *c) {
    const lad_pattern pattern = x->mpi.pattern = c->how.pattern;
    const size_t size = (size_t)x->op.posts.size;
    lad_role *role = &x->role;
    x->how = c->how;
    x->mpi.root = c->how.root;
    x->to_post = x->is_regular = false;
    // Open MPI's documents allow device memory only in the blocking collectives of one group.
    x->stage_flags =
        x->op.posts.background || x->op.posts.inter || pattern >= LAD_NEIGHBOR_ALLGATHER ? LAD_HOST_ONLY : 0;
    x->in_is_marked = c->base.in && c->base.in->flags & LAD_BUF_DEVICE_;
    x->out_is_marked = c->base.out && c->base.out->flags & LAD_BUF_DEVICE_;
    LAD_TRY(lad_check_root(&x->op, c->how.root, c->how.resize));
    LAD_REQUIRE(!x->op.planned || !c->how.resize, LAD_ERR_ARG, LAD_NO_RESIZE_IN_PLANS);
    LAD_REQUIRE(!x->op.posts.inter || pattern < LAD_NEIGHBOR_ALLGATHER, LAD_ERR_COMM,
                "MPI does not define %s on an intercommunicator", x->op.name);
    *role = (lad_role){.sends = includes(patterns[pattern].senders, x),
                       .receives = includes(patterns[pattern].receivers, x),
                       .split_in = patterns[pattern].split_in,
                       .split_out = patterns[pattern].split_out,
                       .among_neighbors = pattern >= LAD_NEIGHBOR_ALLGATHER,
                       .peers = {size, size, NULL}};
    // Where MPI allows it, LAD_IN_PLACE stands for the side that is this rank's own block of the other.
    role->in_place = role->sends && role->receives && !role->among_neighbors &&
                     lad_is_in_place(role->split_out ? c->base.in : c->base.out);
    LAD_REQUIRE(!role->in_place || !x->op.posts.inter, LAD_ERR_BUFFER, LAD_NO_IN_PLACE_BETWEEN_GROUPS);
    if (role->in_place && !role->split_out) role->receives = false;
    return role->among_neighbors ? lad_neighbors_of(&x->op.posts, &role->peers) : LAD_OK;
}

/// Tests the buffer that every rank passes: out for a scatter, else in. The root's group of an intercommunicator lacks
/// it.
bool lad_moves_objects(const lad_exchange_call *c) {
    if (c->how.root < 0) return lad_is_object(c->base.in) || lad_is_object(c->base.out);
    return lad_is_object(c->how.pattern == LAD_SCATTER ? c->base.out : c->base.in);
}

static lad_err open_output(lad_exchange *x, const lad_exchange_call *c, unsigned use) {
    return x->role.receives ? lad_open_output(&x->op, &x->out, c->base.out, c->out_arg, use, c->how.resize) : LAD_OK;
}

static lad_err open_input(lad_exchange *x, const lad_exchange_call *c, unsigned use) {
    return x->role.sends ? lad_open_input(&x->op, &x->in, c->base.in, 1, use) : LAD_OK;
}

static lad_err open_objects(lad_exchange *x, const lad_exchange_call *c) {
    const lad_role *role = &x->role;
    LAD_REQUIRE(
        !x->op.posts.background && !c->how.counts_known && !c->how.sparse, LAD_ERR_ARG,
        "the sizes of objects must be exchanged first, so they take no .async, .plan, .counts_known or .sparse");
    LAD_REQUIRE(
        (!role->sends || lad_is_object(c->base.in)) && (!role->receives || lad_is_object(c->base.out)), LAD_ERR_BUFFER,
        "the input and the output must both be objects, or neither; and objects take no LAD_IN_PLACE or lad_parts");
    x->in.objects = role->peers.targets;
    x->out.objects = role->peers.sources;
    LAD_TRY(open_output(x, c, role->split_out ? LAD_OR_OBJECTS : LAD_OR_OBJECT));
    return open_input(x, c, role->split_in ? LAD_OR_OBJECTS : LAD_OR_OBJECT);
}

lad_err lad_open_exchange(lad_exchange *x, const lad_exchange_call *c, bool varying) {
    const lad_role *role = &x->role;
    LAD_TRY(lad_find_role(x, c));
    if (lad_moves_objects(c) || (role->sends && lad_is_object(c->base.in)) ||
        (role->receives && lad_is_object(c->base.out)))
        return open_objects(x, c);
    const unsigned parts = varying ? LAD_WITH_PARTS : 0;
    LAD_TRY(open_output(x, c, c->how.pattern == LAD_BCAST ? 0 : parts));
    if (role->in_place && role->receives) {
        x->out.data.vec = NULL; // it holds the input, so it has its full length already
        return lad_open_input(&x->op, &x->in, c->base.out, c->out_arg, parts);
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
    lad_shift moved;
    LAD_TRY(lad_hand_over(op, &moved));
    if (op->planned) lad_shift_exchange(&x->mpi, moved.in, moved.out);
    LAD_TRY(lad_agree(op));
    return lad_post_exchange(&op->posts, &x->mpi);
}

/// The vector has room already.
static void return_blocks(lad_any_vec *vec, const size_t *bytes, size_t n, size_t item) {
    if (!vec) return;
    for (size_t i = 0; i < n; i++) ((size_t *)(void *)vec->data)[i] = item ? bytes[i] / item : 0;
    vec->len = n;
}

void lad_return_blocks(const lad_exchange *x) {
    const lad_operand *out = x->op.out;
    if (!out) return;
    return_blocks(x->how.recv_counts, out->blocks.size, out->blocks.n, out->data.item);
    return_blocks(x->how.recv_displs, out->blocks.offset, out->blocks.n, out->data.item);
}

lad_err lad_finish_exchange(lad_operation *op) {
    LAD_TRY(lad_deliver(op));
    lad_return_blocks((lad_exchange *)op);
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
    intent->root = has_root(how->pattern) ? lad_declared_root(op, how->root) : 0;
    intent->options =
        (uint16_t)(intent->options |
                   (how->counts_known && (!op->posts.background || op->planned) ? LAD_IS_COUNTS_KNOWN : 0) |
                   (how->large ? LAD_IS_LARGE : 0) | (how->sparse ? LAD_IS_SPARSE : 0) |
                   (all_in_place ? LAD_IS_IN_PLACE : 0));
    const bool inter = op->posts.inter;
    if (x->is_regular)
        intent->block = inter && !intent->sends ? x->block_out : x->block;
    else if (x->to_post && !op->unsettled) // so no sizes were exchanged
        intent->balance =
            (!inter || intent->sends ? tally(x, true) : 0) - (!inter || !intent->sends ? tally(x, false) : 0);
}
