#include "coll/reduce.h"

#include "bridge/persistent.h"
#include "coll/small.h"
#include "exec/checks.h"
#include "exec/operand.h"
#include "plan/collectives.h"
#include "view/overlap.h"

typedef struct {
    lad_collective_call base;
    lad_reduce_kind kind;
    const lad_op *op;
    int root;
    lad_resize_policy resize;
} reduce_call;

typedef struct {
    lad_operation op;
    const lad_op *applies;
    bool in_place;      ///< the input is the output
    bool says_in_place; ///< in a way that the other ranks must match
    bool persists;
    unsigned stage_flags;
    size_t size, unit_size;
    lad_mpi_reduction mpi;
    lad_operand in, out;
} reduction;

/// In a lad_reduce between groups, the root has only an output, and the rest of its group nothing.
static lad_err open_root(reduction *r, const reduce_call *c) {
    r->in_place = r->says_in_place = false;
    if (c->root == MPI_PROC_NULL) return LAD_OK;
    LAD_TRY(lad_open_output(&r->op, &r->out, c->base.out, 2, 0, c->resize));
    LAD_REQUIRE(!r->out.data.vec, LAD_ERR_BUFFER,
                "%s is a vector, and only the other group knows its new length: resize it, and pass a lad_span",
                LAD_NAME(&r->out.data));
    return LAD_OK;
}

static lad_err open_buffers(reduction *r, const reduce_call *c) {
    lad_operation *op = &r->op;
    if (c->root < 0) return open_root(r, c);
    const bool receives = c->kind != LAD_REDUCE || (op->posts.rank == c->root && !op->posts.inter),
               named = lad_is_in_place(c->base.in);
    const unsigned parts = c->kind == LAD_REDUCE_SCATTER ? LAD_WITH_PARTS : 0;
    LAD_REQUIRE(!named || !op->posts.inter, LAD_ERR_BUFFER, LAD_NO_IN_PLACE_BETWEEN_GROUPS);
    LAD_REQUIRE(receives || !named, LAD_ERR_BUFFER,
                "LAD_IN_PLACE is only for the root; to write one line for all ranks, pass the same buffer twice");
    LAD_TRY(lad_open_input(op, &r->in, named ? c->base.out : c->base.in, named ? 2 : 1, parts));
    r->in_place = r->says_in_place = false;
    if (!receives) return LAD_OK;
    LAD_TRY(lad_open_output(op, &r->out, c->base.out, 2, named ? parts : 0, c->resize));
    const lad_data *in = &r->in.data, *out = &r->out.data;
    r->in_place = lad_same_place(in, out);
    if (r->in_place && op->planned) r->out.data.vec = NULL;
    if (!r->in_place && op->posts.inter) LAD_TRY(lad_check_types(in, out));
    r->says_in_place = c->kind != LAD_REDUCE && !op->posts.inter && (named || (r->in_place && in->size));
    return r->in_place ? lad_check_types(in, out) : lad_separate_operands(op);
}

static lad_err find_shares(reduction *r, const lad_buf *b) {
    lad_operand *in = &r->in;
    const lad_node *unit = r->mpi.how.unit;
    const size_t n = (size_t)r->op.context->local_size;
    LAD_TRY(lad_blocks_make(&in->blocks, n, &r->op.arena));
    LAD_REQUIRE(lad_has_parts(b) || in->data.count % n == 0, LAD_ERR_SIZE,
                "%s holds %s, which do not divide among %zu ranks: give the shares with lad_parts", LAD_NAME(&in->data),
                lad_amount(&in->data, in->data.size).text, n);
    LAD_TRY(lad_has_parts(b) ? lad_blocks_read(&in->blocks, b, &in->data) : lad_blocks_split(&in->blocks, &in->data));
    for (size_t i = 0; i < n; i++)
        LAD_REQUIRE(in->blocks.size[i] % unit->size == 0, LAD_ERR_SIZE,
                    "rank %zu's share of %s is no whole number of %s", i, LAD_NAME(&in->data), unit->name);
    return lad_blocks_check_inside(&in->blocks, &in->data);
}

/// An input that lies in the output's vector is packed at once, since that may move when it is resized.
static lad_err stage_input(reduction *r, bool copy) {
    lad_payload *payload = &r->in.payload;
    LAD_TRY(lad_stage_input(&r->op, r->stage_flags | (copy ? LAD_FORCE_COPY : 0U)));
    r->mpi.in = payload->bytes;
    if (!r->in_place || !r->out.data.vec || !payload->staged) return LAD_OK;
    LAD_TRY(lad_payload_pack(payload));
    lad_stage_packed(&r->in, payload->bytes, payload->on_device);
    return LAD_OK;
}

static lad_err stage_output(reduction *r) {
    LAD_TRY(lad_stage_output(&r->op, r->stage_flags));
    r->mpi.out = r->op.out ? r->out.payload.bytes : NULL;
    return LAD_OK;
}

static lad_err stage_shares(reduction *r, const lad_buf *b) {
    LAD_TRY(find_shares(r, b));
    const lad_blocks *shares = &r->in.blocks;
    bool lined_up = true;
    for (size_t i = 0, at = 0; i < shares->n; at += shares->size[i++]) lined_up &= shares->offset[i] == at;
    LAD_TRY(stage_input(r, r->in_place || !lined_up));
    r->mpi.size = shares->total;
    r->mpi.shares = shares->size;
    r->mpi.nshares = shares->n;
    r->out.arrived = shares->size[r->op.posts.rank]; // in place, the share goes to the start of the whole
    if (!r->in_place || r->out.data.vec) LAD_TRY(lad_size_output(&r->out, r->out.arrived, 1, NULL));
    return stage_output(r);
}

/// MPI needs MPI_IN_PLACE on all ranks or none, whatever their layouts. So a packed copy of the input serves as the
/// output's staging too. The other kinds of reduction never pass it.
static lad_err stage_in_place(reduction *r) {
    const lad_payload *in = &r->in.payload;
    LAD_TRY(stage_input(r, r->out.data.vec && r->out.resize == LAD_APPEND));
    LAD_TRY(lad_size_output(&r->out, r->mpi.size, 1, NULL));
    r->mpi.in = MPI_IN_PLACE;
    if (!in->staged) return stage_output(r);
    lad_payload_stage_at(&r->out.payload, in->bytes, in->on_device);
    r->mpi.out = in->bytes;
    return LAD_OK;
}

/// MPI leaves the first rank's result of an exclusive scan undefined, so it gets a temporary to do that in.
static bool has_no_result(const reduction *r) { return r->mpi.kind == LAD_EXSCAN && r->op.posts.rank == 0; }

static lad_err stage_whole(reduction *r) {
    const lad_op_code code = (lad_op_code)r->applies->code;
    r->mpi.in = NULL;
    if (r->op.in) LAD_TRY(stage_input(r, r->in_place));
    if (r->op.out) LAD_TRY(lad_size_output(&r->out, r->mpi.size, 1, NULL));
    if (has_no_result(r) && (code == LAD_OP_USER || code == LAD_OP_REPLACE)) r->op.out = NULL; // they have no identity
    LAD_TRY(stage_output(r));
    if (has_no_result(r)) LAD_GOT(r->mpi.out = lad_arena_alloc(&r->op.arena, r->mpi.size, 1));
    return LAD_OK;
}

/// GPU-aware libraries reduce device memory only in some blocking calls, and our operations run on the host.
static bool mpi_reduces_on_device(const reduction *r) {
    const lad_reduce_kind kind = r->mpi.kind;
    return (kind == LAD_REDUCE || kind == LAD_ALLREDUCE || kind == LAD_SCAN) && !r->op.posts.background &&
           !r->op.posts.inter && !r->mpi.how.keys && r->mpi.how.op == lad_mpi_ops[r->applies->code];
}

static lad_err prepare(lad_operation *op, const lad_call *call) {
    reduction *r = (reduction *)op;
    const reduce_call *c = (const reduce_call *)call;
    LAD_TRY(lad_check_root(op, c->root, c->resize));
    LAD_REQUIRE(!op->planned || !c->resize, LAD_ERR_ARG, LAD_NO_RESIZE_IN_PLANS);
    LAD_REQUIRE(!op->posts.inter || (c->kind != LAD_SCAN && c->kind != LAD_EXSCAN), LAD_ERR_COMM,
                "MPI does not define %s on an intercommunicator", op->name);
    LAD_TRY(open_buffers(r, c));
    const lad_data *data = op->in ? &r->in.data : op->out ? &r->out.data : NULL;
    if (data)
        LAD_TRY(lad_reduction_for(&op->arena, c->op, data, lad_size_of_all_groups(op->context), &r->mpi.how));
    else
        r->mpi.how = (lad_reduction){.unit = &lad_leaves[LAD_BYTE]};
    LAD_REQUIRE(c->op, LAD_ERR_OP, "the operation is NULL");
    r->unit_size = r->mpi.how.unit->size;
    r->applies = c->op;
    r->mpi.kind = c->kind;
    r->mpi.root = c->root;
    r->mpi.size = data ? data->size : 0;
    r->stage_flags = mpi_reduces_on_device(r) ? 0U : LAD_HOST_ONLY;
    r->persists = op->planned && c->kind != LAD_REDUCE_SCATTER && lad_should_persist(&op->posts, r->mpi.size);
    if (r->persists) r->stage_flags |= LAD_FORCE_COPY;
    if (c->kind == LAD_REDUCE_SCATTER)
        LAD_TRY(stage_shares(r, lad_is_in_place(c->base.in) ? c->base.out : c->base.in));
    else
        LAD_TRY(r->in_place && c->kind == LAD_ALLREDUCE && !op->posts.inter ? stage_in_place(r) : stage_whole(r));
    r->size = r->mpi.size;
    return lad_prepare_reduction(&op->posts, &r->mpi);
}

static lad_err start(lad_operation *op) {
    reduction *r = (reduction *)op;
    const lad_node *unit = r->mpi.how.unit;
    lad_shift moved;
    LAD_TRY(lad_hand_over(op, &moved));
    if (r->mpi.in != MPI_IN_PLACE) r->mpi.in = lad_address(r->mpi.in, moved.in);
    if (!has_no_result(r)) r->mpi.out = lad_address(r->mpi.out, moved.out);
    LAD_TRY(lad_agree(op));
    if (has_no_result(r) && op->out)
        lad_fill_identity((lad_op_code)r->applies->code, unit, r->mpi.size / unit->size, r->out.payload.bytes);
    return lad_post_reduction(&op->posts, &r->mpi);
}

static lad_err finish(lad_operation *op) {
    const reduction *r = (reduction *)op;
    LAD_TRY(lad_posts_result(&op->posts));
    if (op->out && !has_no_result(r)) lad_finish_reduction(&r->mpi, r->out.arrived);
    return lad_deliver(op);
}

static void declare(const lad_operation *op, lad_intent *intent) {
    const reduction *r = (const reduction *)op;
    const size_t nshares = r->mpi.kind == LAD_REDUCE_SCATTER && !op->posts.inter ? r->mpi.nshares : 0;
    const uint64_t unit = r->unit_size;
    if (r->mpi.kind == LAD_ALLREDUCE)
        lad_copy_text(intent->call, sizeof intent->call, "lad_allreduce"); // lad_sum is one
    if (r->applies->name) lad_copy_text(intent->op, sizeof intent->op, r->applies->name);
    intent->root = r->mpi.kind == LAD_REDUCE ? lad_declared_root(op, r->mpi.root) : 0;
    if (r->says_in_place) intent->options |= LAD_IS_IN_PLACE;
    for (size_t i = 0; i < nshares; i++) intent->shares += lad_hash_block(unit << 32 | i, r->mpi.shares[i]);
    if (nshares) return;
    intent->block = r->size;
    intent->shares = r->size ? unit : 0;
}

static lad_err persist(lad_operation *op) {
    reduction *r = (reduction *)op;
    if (!r->persists) return LAD_OK;
    LAD_TRY(lad_share_error(op->context->merged_comm, lad_renew_persistent(&op->posts, &r->mpi.persistent)));
    return lad_persist_reduction(&op->posts, &r->mpi);
}

static inline lad_err try_small(const reduce_call *c) {
    const lad_context *context = lad_short_context(c->base.call.comm, c->root);
    const lad_buf *in = c->base.in, *out = c->base.out;
    if (!context || !in || !out || !lad_is_flat(in, false)) return LAD_DECLINED;
    const bool receives = c->kind != LAD_REDUCE || context->rank == c->root;
    if (receives && (!lad_is_flat(out, true) || out->type != in->type || out->count != in->count)) return LAD_DECLINED;
    return lad_reduce_small(false, c->kind, context, in->data, receives ? out->data : NULL, in->count, in->type, c->op,
                            c->root);
}

__attribute__((noinline)) static lad_err run(const reduce_call *c) {
    static const lad_kind reducing = {
        sizeof(reduction),  prepare,           start, .finish = finish, .persist = persist,
        .declare = declare, .collective = true};
    const lad_call *call = &c->base.call;
    if (lad_is_blocking(&c->base) && !c->resize && c->kind != LAD_EXSCAN && c->kind != LAD_REDUCE_SCATTER)
        LAD_TRY_SMALL(try_small(c), call->comm, call->site, call->name);
    reduction room;
    return lad_run_or_add(&reducing, &c->base, &room.op);
}

lad_err lad_reduce(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                   const lad_reduce_opts *opts) {
    LAD_OPTIONS(lad_reduce_opts, o, opts);
    return run(&(reduce_call){
        {{LAD_CALL(comm), .async = o.async, .id = o.id}, o.plan, in, out}, LAD_REDUCE, op, o.root, o.resize});
}

lad_err lad_run_rootless(const char *name, lad_reduce_kind kind, MPI_Comm comm, const lad_buf *in, const lad_buf *out,
                         const lad_op *op, const lad_allreduce_opts *opts) {
    LAD_OPTIONS(lad_allreduce_opts, o, opts);
    return run(&(reduce_call){
        {{name, o.site, comm, o_error, .id = o.id, .async = o.async}, o.plan, in, out}, kind, op, 0, o.resize});
}

lad_err lad_allreduce(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                      const lad_allreduce_opts *opts) {
    return lad_run_rootless(__func__, LAD_ALLREDUCE, comm, in, out, op, opts);
}

lad_err lad_scan(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                 const lad_allreduce_opts *opts) {
    return lad_run_rootless(__func__, LAD_SCAN, comm, in, out, op, opts);
}

lad_err lad_exscan(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                   const lad_allreduce_opts *opts) {
    return lad_run_rootless(__func__, LAD_EXSCAN, comm, in, out, op, opts);
}

lad_err lad_reduce_scatter(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                           const lad_allreduce_opts *opts) {
    return lad_run_rootless(__func__, LAD_REDUCE_SCATTER, comm, in, out, op, opts);
}
