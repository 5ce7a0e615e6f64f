/* Reductions. */
#include "bridge/datatype.h"
#include "comm/checked.h"
#include "comm/stage.h"
#include "view/overlap.h"

#include <string.h>

static lad_err open_buffers(lad_task *task, bool *in_place) {
    const lad_call *call = &task->call;
    const bool receives = call->kind != LAD_REDUCE || task->posts.rank == call->root;
    const unsigned parts = call->kind == LAD_REDUCE_SCATTER ? LAD_WITH_PARTS : 0;
    *in_place = lad_is_in_place(call->in);
    LAD_REQUIRE(receives || !*in_place, LAD_ERR_BUFFER,
                "LAD_IN_PLACE is only for the root; to write one line for all ranks, pass the same buffer twice");
    LAD_TRY(*in_place ? lad_open_output_as_input(task, parts) : lad_open_input(task, parts));
    if (!receives) return LAD_OK;
    LAD_TRY(lad_open_output(task, *in_place ? parts : 0));
    const lad_data *in = &task->in.data, *out = &task->out.data;
    *in_place = lad_same_place(in, out);
    LAD_TRY(lad_check_types(in, out));
    return *in_place ? LAD_OK : lad_check_apart(in, out);
}

static lad_err find_shares(lad_task *task, const lad_reduction *how) {
    lad_side *in = &task->in;
    const lad_buf *b = lad_is_in_place(task->call.in) ? task->call.out : task->call.in;
    const size_t n = (size_t)task->posts.size;
    LAD_TRY(lad_blocks_make(&in->blocks, n, &task->arena));
    LAD_REQUIRE(lad_has_parts(b) || in->data.count % n == 0, LAD_ERR_SIZE,
                "%s holds %s, which do not divide among %zu ranks: give the shares with lad_parts", LAD_NAME(&in->data),
                lad_amount(&in->data, in->data.size).text, n);
    LAD_TRY(lad_has_parts(b) ? lad_blocks_read(&in->blocks, b, &in->data) : lad_blocks_split(&in->blocks, &in->data));
    for (size_t i = 0; i < n; i++)
        LAD_REQUIRE(in->blocks.size[i] % how->unit->size == 0, LAD_ERR_SIZE,
                    "rank %zu's share of %s is no whole number of %s", i, LAD_NAME(&in->data), how->unit->name);
    return lad_blocks_check_inside(&in->blocks, &in->data);
}

static lad_err reduce_and_scatter(lad_task *task, const lad_reduction *how, bool in_place) {
    LAD_TRY(find_shares(task, how));
    const lad_blocks *shares = &task->in.blocks;
    bool lined_up = true;
    for (size_t i = 0, at = 0; i < shares->n; at += shares->size[i++]) lined_up &= shares->offset[i] == at;
    LAD_TRY(lad_stage_input(task, in_place || !lined_up));
    task->arrived = shares->size[task->posts.rank]; // in place, the share goes to the start of the whole
    if (!in_place || task->out.data.vec) LAD_TRY(lad_size_output(task, task->arrived, 1, NULL));
    LAD_TRY(lad_stage_output(task, false));
    for (size_t i = 0; lad_checking() && i < shares->n; i++)
        task->terms.shares += lad_hash_block((uint64_t)how->unit->size << 32 | i, shares->size[i]);
    LAD_TRY(lad_agree(task));
    return lad_post_reduce_scatter(&task->posts, how, task->in.wire, task->out.wire, shares->size);
}

/// MPI leaves rank 0's result undefined, so it gets a temporary to do that in.
static lad_err first_of_exscan(lad_task *task, const lad_reduction *how, bool has_identity) {
    const size_t size = task->in.data.size;
    char *unused = lad_arena_alloc(&task->arena, size, 1);
    LAD_GOT(unused);
    if (has_identity)
        lad_fill_identity((lad_op_code)task->call.op->code, how->unit, size / how->unit->size, task->out.wire);
    return lad_post_reduce(&task->posts, LAD_EXSCAN, how, task->in.wire, unused, size);
}

/// MPI needs MPI_IN_PLACE on all ranks or none, whatever their layouts. So a packed copy of the input serves as the
/// output's staging too. The other kinds of reduction never pass it.
static lad_err allreduce_in_place(lad_task *task, const lad_reduction *how) {
    const lad_side *in = &task->in;
    lad_side *out = &task->out;
    LAD_TRY(lad_stage_input(task, out->data.vec && task->call.resize == LAD_APPEND));
    LAD_TRY(lad_size_output(task, in->data.size, 1, NULL));
    if (in->staged) {
        lad_stage_received(out, in->wire, NULL);
        out->wire_on_device = in->wire_on_device;
    } else {
        LAD_TRY(lad_stage_output(task, false));
    }
    LAD_TRY(lad_agree(task));
    return lad_post_reduce(&task->posts, LAD_ALLREDUCE, how, MPI_IN_PLACE, out->wire, in->data.size);
}

static bool mpi_reduces_on_device(lad_reduce_kind kind) {
    return kind == LAD_REDUCE || kind == LAD_ALLREDUCE || kind == LAD_SCAN;
}

static lad_err describe_reduction(lad_task *task) {
    const lad_call *call = &task->call;
    bool in_place;
    lad_reduction how;
    LAD_TRY(lad_check_collective(task));
    LAD_TRY(open_buffers(task, &in_place));
    LAD_TRY(lad_reduction_for(&task->arena, call->op, &task->in.data, &how));
    // GPU-aware libraries reduce device memory only in some blocking calls, and our operations run on the host.
    task->host_only = call->async || !mpi_reduces_on_device(call->kind) || how.op != lad_mpi_ops[call->op->code];
    task->terms = (lad_terms){.in_place = call->kind != LAD_REDUCE &&
                                          (lad_is_in_place(call->in) || (in_place && task->in.data.size)),
                              .has_block = call->kind != LAD_REDUCE_SCATTER,
                              .block = task->in.data.size,
                              .shares = task->in.data.size && call->kind != LAD_REDUCE_SCATTER ? how.unit->size : 0};
    if (call->kind == LAD_REDUCE_SCATTER) return reduce_and_scatter(task, &how, in_place);

    if (in_place && call->kind == LAD_ALLREDUCE) return allreduce_in_place(task, &how);

    const size_t size = task->in.data.size;
    LAD_TRY(lad_stage_input(task, in_place));
    if (task->out.used) LAD_TRY(lad_size_output(task, size, 1, NULL));
    const bool first = call->kind == LAD_EXSCAN && task->posts.rank == 0;
    if (first) task->out.used = call->op->code != LAD_OP_USER && call->op->code != LAD_OP_REPLACE;
    LAD_TRY(lad_stage_output(task, false));
    LAD_TRY(lad_agree(task));
    if (first) return first_of_exscan(task, &how, task->out.used);
    return lad_post_reduce(&task->posts, call->kind, &how, task->in.wire, task->out.wire, size);
}

lad_err lad_reduce(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                   const lad_reduce_opts *opts) {
    LAD_OPTIONS(lad_reduce_opts, o, opts);
    return lad_run(&(lad_call){__func__, o.site, comm, in, out, .out_arg = 2, .kind = LAD_REDUCE, .op = op,
                               .root = o.root, .resize = o.resize, .async = o.async, .id = o.id},
                   describe_reduction);
}

static lad_err run_rootless(const char *name, lad_reduce_kind kind, MPI_Comm comm, const lad_buf *in,
                            const lad_buf *out, const lad_op *op, const lad_allreduce_opts *opts) {
    LAD_OPTIONS(lad_allreduce_opts, o, opts);
    return lad_run(&(lad_call){name, o.site, comm, in, out, .out_arg = 2, .kind = kind, .op = op, .resize = o.resize,
                               .async = o.async, .id = o.id},
                   describe_reduction);
}

lad_err lad_allreduce(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                      const lad_allreduce_opts *opts) {
    return run_rootless(__func__, LAD_ALLREDUCE, comm, in, out, op, opts);
}

lad_err lad_scan(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                 const lad_allreduce_opts *opts) {
    return run_rootless(__func__, LAD_SCAN, comm, in, out, op, opts);
}

lad_err lad_exscan(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                   const lad_allreduce_opts *opts) {
    return run_rootless(__func__, LAD_EXSCAN, comm, in, out, op, opts);
}

lad_err lad_reduce_scatter(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                           const lad_allreduce_opts *opts) {
    return run_rootless(__func__, LAD_REDUCE_SCATTER, comm, in, out, op, opts);
}

/* The short path. It makes the very call that the path above would, since other ranks may take that. */

static bool is_short(MPI_Comm comm, const char *in, const char *out, size_t count, const lad_type *type,
                     const lad_op *op) {
    enum { MOST = 1 << 24 }; // far below the size at which a reduction is cut into chunks
    int inter = 1;
    return atomic_load_explicit(&lad_library.flat_tags, memory_order_acquire) && in && out && op &&
           (unsigned)op->code < LAD_OP_COUNT && lad_native[op->code][type->basic] == LAD_NATIVE_RIGHT &&
           count - 1 < lad_min_size(MOST, lad_library.count_limit) &&
           (in == out || lad_magnitude((ptrdiff_t)((uintptr_t)in - (uintptr_t)out)) >= count * type->size) &&
           comm != MPI_COMM_NULL && (comm == MPI_COMM_WORLD || (!LAD_MPI(MPI_Comm_test_inter(comm, &inter)) && !inter));
}

__attribute__((noinline)) static lad_err reduce_generally(const char *name, MPI_Comm comm, const void *in, void *out,
                                                          size_t count, const lad_type *type, const lad_op *op,
                                                          const char *site) {
    const lad_buf from = lad_span_of(in, count, type, 0), to = lad_span_of(out, count, type, 0);
    return run_rootless(name, LAD_ALLREDUCE, comm, &from, &to, op,
                        &(lad_allreduce_opts){.size = sizeof(lad_allreduce_opts), .site = site});
}

static inline lad_err reduce_flat(const char *name, MPI_Comm comm, const void *in, void *out, size_t count,
                                  const lad_type *type, const lad_op *op, const char *site) {
    if (!is_short(comm, in, out, count, type, op)) return reduce_generally(name, comm, in, out, count, type, op, site);
    const lad_err err = LAD_MPI(MPI_Allreduce(in == out ? MPI_IN_PLACE : in, out, (int)count,
                                              lad_mpi_basics[type->basic], lad_mpi_ops[op->code], comm));
    return err ? lad_raise(err, comm, site, name) : LAD_OK;
}

lad_err lad_allreduce_flat_(MPI_Comm comm, const void *in, void *out, size_t count, const lad_type *type,
                            const lad_op *op, const char *site) {
    return reduce_flat("lad_allreduce", comm, in, out, count, type, op, site);
}

void *lad_fold(MPI_Comm comm, const void *in, void *out, const lad_type *type, const lad_op *op, const char *site) {
    static const char *const names[LAD_OP_COUNT] = {[LAD_OP_SUM] = "lad_sum",
                                                    [LAD_OP_MIN] = "lad_min",
                                                    [LAD_OP_MAX] = "lad_max",
                                                    [LAD_OP_LAND] = "lad_all",
                                                    [LAD_OP_LOR] = "lad_any"};
    const char *name = op && (unsigned)op->code < LAD_OP_COUNT && names[op->code] ? names[op->code] : "lad_fold";
    if (!type->basic) memcpy(out, in, type->size); // for the fields that are skipped
    if (reduce_flat(name, comm, in, out, 1, type, op, site)) memset(out, 0, type->size);
    return out;
}
