#include "exec/objects.h"

#include "object/object.h"

typedef struct lad_incoming {
    lad_graph graph;
    bool each;
    lad_any_vec bytes;
} incoming;

lad_err lad_open_object_input(lad_operation *op, lad_operand *in, const lad_buf *b, lad_arg arg, bool each) {
    const size_t n = (size_t)op->posts.size;
    lad_graph graph;
    lad_any_vec *bytes = lad_arena_zeroed(&op->arena, 1, sizeof *bytes);
    LAD_GOT(bytes);
    LAD_TRY(lad_arena_defer(&op->arena, lad_vec_free, bytes));
    LAD_TRY(lad_graph_open(&graph, b, false, arg));
    if (each) {
        LAD_TRY(lad_graph_check_list(&graph, n, false));
        LAD_TRY(lad_blocks_make(&in->blocks, n, &op->arena));
        LAD_TRY(lad_graph_encode_each(&graph, n, bytes, in->blocks.size));
        LAD_TRY(lad_blocks_line_up(&in->blocks));
    } else {
        LAD_TRY(lad_graph_encode(&graph, bytes, 0, &bytes->len));
    }
    const lad_buf encoded = lad_bytes(bytes->data, (ptrdiff_t)bytes->len);
    return lad_data_open(&in->data, &encoded, LAD_READ, arg, &op->arena);
}

lad_err lad_open_object_output(lad_operation *op, lad_operand *out, const lad_buf *b, lad_arg arg, bool each) {
    LAD_REQUIRE(!op->posts.background, LAD_ERR_ARG,
                "an object's size is not known in advance, so it cannot be received in the background");
    LAD_REQUIRE(!out->resize, LAD_ERR_ARG, LAD_NO_OPTIONS_FOR_OBJECT);
    incoming *object = out->object = lad_arena_zeroed(&op->arena, 1, sizeof *object);
    LAD_GOT(object);
    LAD_TRY(lad_arena_defer(&op->arena, lad_vec_free, &object->bytes));
    LAD_TRY(lad_graph_open(&object->graph, b, true, arg));
    object->each = each;
    if (each) LAD_TRY(lad_graph_check_list(&object->graph, (size_t)op->posts.size, true));
    const lad_buf bytes = lad_vec_buf(&object->bytes, &lad_builtin_byte);
    return lad_data_open(&out->data, &bytes, LAD_READ, arg, &op->arena);
}

lad_err lad_deliver_object(lad_operation *op) {
    const incoming *object = op->out->object;
    const lad_blocks *blocks = &op->out->blocks;
    op->status.count = object->each ? blocks->n : !op->out->untouched;
    if (object->each) return lad_graph_decode_each(&object->graph, blocks->n, object->bytes.data, blocks->size);
    return op->status.count ? lad_graph_decode(&object->graph, object->bytes.data, object->bytes.len) : LAD_OK;
}
