#include "comm/exchange.h"

#include "comm/checked.h"
#include "comm/stage.h"
#include "object/object.h"
#include "pack/move.h"
#include "view/fit.h"
#include "view/overlap.h"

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

static bool includes(who set, const lad_posts *posts) {
    return set == ALL || (set == ROOT) == (posts->rank == posts->root);
}

static lad_err find_role(lad_task *task, lad_role *role) {
    const lad_call *call = &task->call;
    const lad_posts *posts = &task->posts;
    LAD_TRY(lad_check_collective(task));
    *role = (lad_role){.sends = includes(patterns[call->pattern].senders, posts),
                       .receives = includes(patterns[call->pattern].receivers, posts),
                       .split_in = patterns[call->pattern].split_in,
                       .split_out = patterns[call->pattern].split_out,
                       .among_neighbors = call->pattern >= LAD_NEIGHBOR_ALLGATHER,
                       .peers = {(size_t)posts->size, (size_t)posts->size, NULL}};
    // Where MPI allows it, LAD_IN_PLACE stands for the side that is this rank's own block of the other.
    role->in_place = role->sends && role->receives && !role->among_neighbors &&
                     lad_is_in_place(role->split_out ? call->in : call->out);
    task->terms.in_place = role->in_place && call->pattern != LAD_GATHER && call->pattern != LAD_SCATTER;
    if (role->in_place && !role->split_out) role->receives = false;
    return role->among_neighbors ? lad_neighbors_of(posts, &role->peers) : LAD_OK;
}

/// Tests the buffer that every rank passes: out for a scatter, else in.
static bool moves_objects(const lad_call *call) {
    return call->pattern < LAD_NEIGHBOR_ALLGATHER && lad_is_object(call->pattern == LAD_SCATTER ? call->out : call->in);
}

static lad_err open_objects(lad_task *task, const lad_role *role) {
    const lad_call *call = &task->call;
    LAD_REQUIRE(!call->async && !call->counts_known && !call->sparse, LAD_ERR_ARG,
                "the sizes of objects must be exchanged first, so they take no .async, .counts_known or .sparse");
    LAD_REQUIRE((!role->sends || lad_is_object(call->in)) && (!role->receives || lad_is_object(call->out)),
                LAD_ERR_BUFFER, "the input and the output must both be objects, or neither");
    if (role->receives) LAD_TRY(lad_open_output(task, role->split_out ? LAD_OR_OBJECTS : LAD_OR_OBJECT));
    return role->sends ? lad_open_input(task, role->split_in ? LAD_OR_OBJECTS : LAD_OR_OBJECT) : LAD_OK;
}

lad_err lad_open_exchange(lad_task *task, bool varying, lad_role *role) {
    LAD_TRY(find_role(task, role));
    if (moves_objects(&task->call)) return open_objects(task, role);
    const unsigned parts = varying ? LAD_WITH_PARTS : 0;
    if (role->receives) LAD_TRY(lad_open_output(task, task->call.pattern == LAD_BCAST ? 0 : parts));
    if (role->in_place && role->receives) {
        task->out.data.vec = NULL; // it holds the input, so it has its full length already
        return lad_open_output_as_input(task, parts);
    }
    if (role->sends) LAD_TRY(lad_open_input(task, role->split_in ? parts : 0));
    if (!role->sends || !role->receives) return LAD_OK;
    LAD_TRY(lad_check_types(&task->in.data, &task->out.data));
    return lad_check_apart(&task->in.data, &task->out.data);
}

/// Adds up a hash of each block that this rank sends, or that it expects. Neighbours are not told apart.
static uint64_t tally(const lad_task *task, const lad_role *role, bool sent) {
    const lad_side *side = sent ? &task->in : &task->out;
    const who others = sent ? patterns[task->call.pattern].receivers : patterns[task->call.pattern].senders;
    uint64_t sum = 0;
    for (size_t i = 0; side->used && i < (sent ? role->peers.targets : role->peers.sources); i++) {
        if (lad_is_absent(role, i) || (others == ROOT && i != (size_t)task->posts.root)) continue;
        const uint64_t me = (uint64_t)task->posts.rank, ends = role->among_neighbors ? 0
                                                               : sent                ? me << 32 | i
                                                                                     : (uint64_t)i << 32 | me;
        sum += lad_hash_block(ends, side->blocks.size[(sent ? role->split_in : role->split_out) ? i : 0]);
    }
    return sum;
}

lad_err lad_post_blocks(lad_task *task, const lad_role *role, bool large) {
    if (lad_checking() && !task->checks.agreed)
        task->terms.balance = tally(task, role, true) - tally(task, role, false);
    LAD_TRY(lad_agree(task));
    const lad_wire_blocks in = lad_wire_of(&task->in), out = lad_wire_of(&task->out);
    if (role->among_neighbors) return lad_post_neighbors(&task->posts, &role->peers, &in, &out);
    return lad_post_varying(&task->posts, task->call.pattern, &in, &out, large);
}

static lad_err equal_share(const lad_data *data, size_t n, const char *peers, size_t *block) {
    const size_t units = data->element ? data->count : data->size;
    LAD_REQUIRE(n ? units % n == 0 : !units, LAD_ERR_SIZE, "%s holds %s, which do not divide among %zu %s",
                LAD_NAME(data), lad_amount(data, data->size).text, n, peers);
    *block = n ? data->size / n : 0;
    return LAD_OK;
}

static lad_err block_size(const lad_task *task, const lad_role *role, const char *peers, size_t *block) {
    const lad_data *in = &task->in.data, *out = &task->out.data;
    if (role->sends && role->in_place && role->split_out) return equal_share(in, role->peers.sources, peers, block);
    if (role->sends) LAD_TRY(equal_share(in, role->split_in ? role->peers.targets : 1, peers, block));
    if (role->sends && (!role->split_in || role->peers.targets)) return LAD_OK;
    LAD_REQUIRE(!out->vec || !role->peers.sources, LAD_ERR_BUFFER,
                "%s is a vector, and this rank sends nothing to tell its length by: call %sv", LAD_NAME(out),
                task->call.name);
    return out->vec ? LAD_OK : equal_share(out, role->split_out ? role->peers.sources : 1, peers, block);
}

/// Equal blocks. Those of a neighbour that does not exist keep their place, but are empty.
static lad_err equal_blocks(lad_task *task, lad_side *side, size_t n, size_t block, const int *ranks) {
    LAD_TRY(lad_blocks_make(&side->blocks, n, &task->arena));
    for (size_t i = 0; i < n; i++) side->blocks.size[i] = block;
    LAD_TRY(lad_blocks_line_up(&side->blocks));
    for (size_t i = 0; ranks && i < n; i++)
        if (ranks[i] == MPI_PROC_NULL) side->blocks.size[i] = 0;
    return LAD_OK;
}

static lad_err regular_neighbors(lad_task *task, const lad_role *role, size_t block) {
    if (task->out.data.vec && role->peers.cartesian)
        LAD_TRY(lad_fit_vector(&task->out.data, task->arrived, task->call.resize, true));
    LAD_TRY(equal_blocks(task, &task->in, role->split_in ? role->peers.targets : 1, block, NULL));
    LAD_TRY(equal_blocks(task, &task->out, role->peers.sources, block, role->peers.cartesian));
    LAD_TRY(lad_stage_input(task, false));
    LAD_TRY(lad_stage_output(task, false));
    return lad_post_blocks(task, role, false);
}

/// MPI needs MPI_IN_PLACE on all ranks or none, whatever their layouts. So staged output starts with this rank's input:
/// in a gather, its own block.
static lad_err stage_in_place(lad_task *task, const lad_role *role, size_t block) {
    const lad_side *out = &task->out;
    const size_t offset = role->split_in ? 0 : (size_t)task->posts.rank * block,
                 size = role->split_in ? out->data.size : block;
    task->in.wire = MPI_IN_PLACE;
    return out->staged
               ? lad_move((lad_portion){&out->data, offset, size, out->wire + offset, out->wire_on_device}, false)
               : LAD_OK;
}

lad_err lad_describe_regular(lad_task *task) {
    const lad_call *call = &task->call;
    if (moves_objects(call)) return lad_describe_varying(task);
    lad_role role;
    LAD_TRY(lad_open_exchange(task, false, &role));
    if (!role.split_out) {
        const lad_side *side = call->pattern == LAD_BCAST && role.sends ? &task->in : &task->out;
        LAD_REQUIRE(!side->used || !side->data.vec, LAD_ERR_BUFFER,
                    "%s is a vector, whose new length this call cannot know: call %sv", LAD_NAME(&side->data),
                    call->name);
    }
    const char *peers = role.among_neighbors ? "neighbours" : "ranks";
    size_t block = 0;
    LAD_TRY(block_size(task, &role, peers, &block));
    if (role.receives)
        LAD_TRY(lad_size_output(task, block, role.split_out ? role.peers.sources : 1, role.split_out ? peers : NULL));
    if (role.among_neighbors) return regular_neighbors(task, &role, block);

    LAD_TRY(lad_stage_output(task, false));
    LAD_TRY(role.in_place && role.split_out ? stage_in_place(task, &role, block) : lad_stage_input(task, false));
    task->terms.has_block = true;
    task->terms.block = block;
    LAD_TRY(lad_agree(task));
    void *in = role.sends ? task->in.wire : NULL,
         *out = role.in_place && !role.receives ? MPI_IN_PLACE : task->out.wire;
    return lad_post_regular(&task->posts, call->pattern, in, out, block,
                            role.sends ? task->in.data.basic : task->out.data.basic);
}
