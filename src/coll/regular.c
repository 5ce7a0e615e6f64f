#include "coll/regular.h"

#include "bridge/persistent.h"
#include "view/fit.h"

static lad_err equal_share(const lad_data *data, size_t n, const char *peers, size_t *block) {
    const size_t units = data->element ? data->count : data->size;
    LAD_REQUIRE(n ? units % n == 0 : !units, LAD_ERR_SIZE, "%s holds %s, which do not divide among %zu %s",
                LAD_NAME(data), lad_amount(data, data->size).text, n, peers);
    *block = n ? data->size / n : 0;
    return LAD_OK;
}

static lad_err block_size(const lad_exchange *x, const char *peers, size_t *block) {
    const lad_role *role = &x->role;
    const lad_data *in = &x->in.data, *out = &x->out.data;
    if (role->sends && role->in_place && role->split_out) return equal_share(in, role->peers.sources, peers, block);
    if (role->sends) LAD_TRY(equal_share(in, role->split_in ? role->peers.targets : 1, peers, block));
    if (role->sends && (!role->split_in || role->peers.targets)) return LAD_OK;
    LAD_REQUIRE(!out->vec || !role->peers.sources, LAD_ERR_BUFFER,
                "%s is a vector, and this rank sends nothing to tell its length by: call %sv", LAD_NAME(out),
                x->op.name);
    return out->vec ? LAD_OK : equal_share(out, role->split_out ? role->peers.sources : 1, peers, block);
}

/// Equal blocks. Those of a neighbour that does not exist keep their place, but are empty.
static lad_err equal_blocks(lad_blocks *blocks, size_t n, size_t block, const int *ranks, lad_arena *arena) {
    LAD_TRY(lad_blocks_make(blocks, n, arena));
    for (size_t i = 0; i < n; i++) blocks->size[i] = block;
    LAD_TRY(lad_blocks_line_up(blocks));
    for (size_t i = 0; ranks && i < n; i++)
        if (ranks[i] == MPI_PROC_NULL) blocks->size[i] = 0;
    return LAD_OK;
}

static lad_err among_neighbors(lad_exchange *x, size_t block) {
    const lad_role *role = &x->role;
    lad_operation *op = &x->op;
    if (x->out.data.vec && role->peers.cartesian)
        LAD_TRY(lad_fit_vector(&x->out.data, x->out.arrived, x->how.resize, true));
    LAD_TRY(equal_blocks(&x->in.blocks, role->split_in ? role->peers.targets : 1, block, NULL, &op->arena));
    LAD_TRY(equal_blocks(&x->out.blocks, role->peers.sources, block, role->peers.cartesian, &op->arena));
    LAD_TRY(lad_stage_input(op, x->stage_flags));
    LAD_TRY(lad_stage_output(op, x->stage_flags));
    return lad_prepare_blocks(x, false);
}

/// MPI needs MPI_IN_PLACE on all ranks or none, whatever their layouts. So staged output starts with this rank's input:
/// in a gather, its own block.
static void stage_in_place(lad_exchange *x, size_t block) {
    const lad_payload *whole = &x->out.payload;
    if (!whole->staged) return;
    const size_t offset = x->role.split_in ? 0 : (size_t)x->op.posts.rank * block;
    lad_payload *own = &x->in.payload;
    lad_payload_of(own, &x->in.data, x->role.split_in ? x->in.data.size : block);
    own->only.offset = offset;
    lad_payload_stage_at(own, whole->bytes + offset, whole->on_device);
}

static lad_err among_all(lad_exchange *x, size_t block) {
    const lad_role *role = &x->role;
    lad_operation *op = &x->op;
    const bool from_output = role->in_place && role->split_out;
    if (op->planned && lad_should_persist(&op->posts, block)) x->stage_flags |= LAD_FORCE_COPY;
    LAD_TRY(lad_stage_output(op, x->stage_flags));
    if (from_output)
        stage_in_place(x, block);
    else
        LAD_TRY(lad_stage_input(op, x->stage_flags));
    x->to_post = x->is_regular = true;
    x->block = block;
    void *in = from_output ? MPI_IN_PLACE : role->sends ? x->in.payload.bytes : NULL;
    void *out = role->receives ? x->out.payload.bytes : role->in_place ? MPI_IN_PLACE : &x->out;
    return lad_prepare_regular(&op->posts, &x->mpi, in, out, block, (role->sends ? &x->in : &x->out)->data.basic);
}

/// The two directions need not have the same size, so each buffer gives its own.
static lad_err between_groups(lad_exchange *x) {
    const lad_role *role = &x->role;
    lad_operation *op = &x->op;
    const lad_data *out = &x->out.data;
    const size_t ranks = role->peers.sources;
    x->block = x->block_out = 0;
    if (role->sends) LAD_TRY(equal_share(&x->in.data, role->split_in ? ranks : 1, "ranks", &x->block));
    if (role->receives) {
        LAD_REQUIRE(!out->vec, LAD_ERR_BUFFER,
                    "%s is a vector, and only the other group knows its new length: call %sv", LAD_NAME(out), op->name);
        LAD_TRY(equal_share(out, role->split_out ? ranks : 1, "ranks", &x->block_out));
        x->out.arrived = out->size;
    }
    LAD_TRY(lad_stage_input(op, x->stage_flags));
    LAD_TRY(lad_stage_output(op, x->stage_flags));
    lad_wire_blocks from = lad_wire_of(op->in, NULL), to = lad_wire_of(op->out, NULL);
    from.n = role->sends, from.size = &x->block;
    to.n = role->receives, to.size = &x->block_out;
    x->to_post = x->is_regular = true;
    return lad_prepare_between(&op->posts, &x->mpi, &from, &to);
}

static lad_err prepare(lad_operation *op, const lad_call *call) {
    lad_exchange *x = (lad_exchange *)op;
    const lad_role *role = &x->role;
    LAD_TRY(lad_open_exchange(x, (const lad_exchange_call *)call, false));
    const lad_operand *whole = x->how.pattern == LAD_BCAST && role->sends ? op->in : role->split_out ? NULL : op->out;
    LAD_REQUIRE(!whole || !whole->data.vec, LAD_ERR_BUFFER,
                "%s is a vector, whose new length this call cannot know: call %sv", LAD_NAME(&whole->data), op->name);
    if (op->posts.inter) return between_groups(x);
    const char *peers = role->among_neighbors ? "neighbours" : "ranks";
    size_t block = 0;
    LAD_TRY(block_size(x, peers, &block));
    if (role->receives)
        LAD_TRY(
            lad_size_output(&x->out, block, role->split_out ? role->peers.sources : 1, role->split_out ? peers : NULL));
    return role->among_neighbors ? among_neighbors(x, block) : among_all(x, block);
}

static lad_err persist(lad_operation *op) {
    lad_exchange *x = (lad_exchange *)op;
    if (!x->is_regular || !lad_should_persist(&op->posts, x->block)) return LAD_OK;
    LAD_TRY(lad_share_error(op->context->merged_comm, lad_renew_persistent(&op->posts, &x->mpi.persistent)));
    return lad_persist_exchange(&op->posts, &x->mpi);
}

const lad_kind lad_regular_exchange = {LAD_EXCHANGE_STEPS(prepare), .persist = persist};
