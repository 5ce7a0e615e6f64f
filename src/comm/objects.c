#include "comm/objects.h"

#include "object/object.h"

typedef struct lad_incoming {
    lad_graph graph;
    bool each;
    lad_any_vec bytes;
} incoming;

static lad_err open_bytes(lad_task *task, lad_side *side, const lad_buf *bytes, lad_arg arg) {
    LAD_TRY(lad_data_open(&side->data, bytes, LAD_READ, arg, &task->arena));
    side->used = side->is_object = true;
    return LAD_OK;
}

lad_err lad_open_object_input(lad_task *task, bool each) {
    const size_t n = (size_t)task->posts.size;
    lad_graph graph;
    lad_any_vec *bytes = lad_arena_zeroed(&task->arena, 1, sizeof *bytes);
    LAD_GOT(bytes);
    LAD_TRY(lad_arena_defer(&task->arena, lad_vec_free, bytes));
    LAD_TRY(lad_graph_open(&graph, task->call.in, false, (lad_arg){task->call.site, 1}));
    if (each) {
        LAD_TRY(lad_graph_check_list(&graph, n, false));
        LAD_TRY(lad_blocks_make(&task->in.blocks, n, &task->arena));
        LAD_TRY(lad_graph_encode_each(&graph, n, bytes, task->in.blocks.size));
        LAD_TRY(lad_blocks_line_up(&task->in.blocks));
    } else {
        LAD_TRY(lad_graph_encode(&graph, bytes, 0, &bytes->len));
    }
    const lad_buf encoded = lad_bytes(bytes->data, (ptrdiff_t)bytes->len);
    return open_bytes(task, &task->in, &encoded, graph.arg);
}

lad_err lad_open_object_output(lad_task *task, bool each) {
    const lad_call *call = &task->call;
    LAD_REQUIRE(!call->async, LAD_ERR_ARG,
                "an object's size is not known in advance, so it cannot be received in the background");
    LAD_REQUIRE(!call->resize && !call->partial, LAD_ERR_ARG, ".resize and .partial mean nothing for an object");
    incoming *in = task->incoming = lad_arena_zeroed(&task->arena, 1, sizeof *in);
    LAD_GOT(in);
    LAD_TRY(lad_arena_defer(&task->arena, lad_vec_free, &in->bytes));
    LAD_TRY(lad_graph_open(&in->graph, call->out, true, (lad_arg){call->site, call->out_arg}));
    in->each = each;
    if (each) LAD_TRY(lad_graph_check_list(&in->graph, (size_t)task->posts.size, true));
    const lad_buf bytes = lad_vec_buf(&in->bytes, &lad_builtin_byte);
    return open_bytes(task, &task->out, &bytes, in->graph.arg);
}

lad_err lad_deliver_object(lad_task *task) {
    const incoming *in = task->incoming;
    const lad_blocks *blocks = &task->out.blocks;
    task->status.count = in->each ? blocks->n : blocks->n || task->status.source != MPI_PROC_NULL;
    if (in->each) return lad_graph_decode_each(&in->graph, blocks->n, in->bytes.data, blocks->size);
    return task->status.count ? lad_graph_decode(&in->graph, in->bytes.data, in->bytes.len) : LAD_OK;
}
