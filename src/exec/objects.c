#include "exec/objects.h"

#include "object/object.h"

#include <stdlib.h>

typedef struct lad_incoming {
    lad_graph graph;
    bool each;
    lad_any_vec bytes;
} incoming;

static const char *peers_of(const lad_operation *op) { return strstr(op->name, "neighbor") ? "neighbours" : "ranks"; }

lad_err lad_open_object_input(lad_operation *op, lad_operand *in, const lad_buf *b, lad_arg arg, bool each) {
    lad_graph graph;
    lad_any_vec *bytes = lad_arena_zeroed(&op->arena, 1, sizeof *bytes);
    LAD_GOT(bytes);
    LAD_TRY(lad_arena_defer(&op->arena, lad_vec_free, bytes));
    LAD_TRY(lad_graph_open(&graph, b, false, arg));
    if (each) {
        const size_t n = in->objects == LAD_ANY_NUMBER ? lad_graph_length(&graph) : in->objects;
        LAD_TRY(lad_graph_check_list(&graph, n, peers_of(op), false));
        LAD_TRY(lad_blocks_make(&in->blocks, n, &op->arena));
        LAD_TRY(lad_graph_encode_each(&graph, n, bytes, in->blocks.size));
        LAD_TRY(lad_blocks_line_up(&in->blocks));
    } else {
        LAD_TRY(lad_graph_encode(&graph, bytes, 0, &bytes->len));
    }
    const lad_buf encoded = lad_bytes(bytes->data, (ptrdiff_t)bytes->len);
    return lad_data_open(&in->data, &encoded, LAD_READ, arg, &op->arena);
}

/// The receive must take its place in MPI's order, and complete while this rank is elsewhere. So it is posted at once,
/// with room for any likely object. Only the pages that the message reaches become memory, so they are not huge ones.
static lad_err reserve_room(lad_any_vec *bytes, size_t room) {
    *bytes = (lad_any_vec){room <= LAD_MAX_SIZE ? malloc(room) : NULL, 0, room};
    LAD_REQUIRE(bytes->data, LAD_ERR_NO_MEMORY, "cannot allocate %zu bytes for an object: give it less .room", room);
    return LAD_OK;
}

lad_err lad_open_object_output(lad_operation *op, lad_operand *out, const lad_buf *b, lad_arg arg, bool each) {
    LAD_REQUIRE(!out->resize, LAD_ERR_ARG, LAD_NO_OPTIONS_FOR_OBJECT);
    incoming *object = out->object = lad_arena_zeroed(&op->arena, 1, sizeof *object);
    LAD_GOT(object);
    LAD_TRY(lad_arena_defer(&op->arena, lad_vec_free, &object->bytes));
    LAD_TRY(lad_graph_open(&object->graph, b, true, arg));
    object->each = each;
    LAD_REQUIRE(!each || out->objects != LAD_ANY_NUMBER || object->graph.root.kind == LAD_FIELD_VEC, LAD_ERR_BUFFER,
                "%s must be a vector", lad_arg_name(arg).text);
    if (each) LAD_TRY(lad_graph_check_list(&object->graph, out->objects, peers_of(op), true));
    if (op->posts.background) LAD_TRY(reserve_room(&object->bytes, out->untouched ? 1 : lad_object_room(b)));
    const lad_buf bytes = lad_vec_buf(&object->bytes, &lad_builtin_byte);
    return lad_data_open(&out->data, &bytes, LAD_READ, arg, &op->arena);
}

lad_err lad_frame_objects(lad_operation *op, const int *bucket, size_t nbuckets, char **out) {
    lad_operand *in = op->in;
    const lad_blocks each = in->blocks;
    LAD_TRY(lad_blocks_make(&in->blocks, nbuckets, &op->arena));
    for (size_t i = 0; i < each.n; i++)
        if (bucket[i] != MPI_PROC_NULL) in->blocks.size[bucket[i]] += sizeof(size_t) + each.size[i];
    LAD_TRY(lad_blocks_line_up(&in->blocks));
    char *framed = *out = lad_arena_alloc(&op->arena, in->blocks.total, 1);
    size_t *used = lad_arena_zeroed(&op->arena, nbuckets, sizeof *used);
    LAD_GOT(framed && used);
    for (size_t i = 0; i < each.n; i++) {
        if (bucket[i] == MPI_PROC_NULL) continue;
        char *to = framed + in->blocks.offset[bucket[i]] + used[bucket[i]];
        memcpy(to, &each.size[i], sizeof(size_t));
        memcpy(to + sizeof(size_t), lad_data_start(&in->data) + each.offset[i], each.size[i]);
        used[bucket[i]] += sizeof(size_t) + each.size[i];
    }
    return LAD_OK;
}

static size_t size_at(const char *frame) {
    size_t size;
    memcpy(&size, frame, sizeof size);
    return size;
}

/// Takes the objects out of their frames. The output's blocks then count objects.
static lad_err deliver_records(lad_operation *op) {
    const incoming *object = op->out->object;
    lad_blocks *blocks = &op->out->blocks;
    char *const start = object->bytes.data;
    size_t n = 0;
    for (size_t b = 0, at = 0; b < blocks->n; b++) {
        const size_t end = at + blocks->size[b];
        for (blocks->offset[b] = n; at < end; n++) at += sizeof(size_t) + size_at(start + at);
        blocks->size[b] = n - blocks->offset[b];
    }
    size_t *sizes = lad_arena_alloc(&op->arena, n, sizeof *sizes);
    LAD_GOT(sizes);
    for (size_t i = 0, kept = 0; i < n; kept += sizes[i++]) {
        const char *frame = start + kept + i * sizeof(size_t);
        sizes[i] = size_at(frame);
        memmove(start + kept, frame + sizeof(size_t), sizes[i]);
    }
    return lad_graph_decode_each(&object->graph, n, start, sizes, "object");
}

lad_err lad_deliver_object(lad_operation *op) {
    const incoming *object = op->out->object;
    const lad_blocks *blocks = &op->out->blocks;
    op->status.count = object->each ? blocks->n : !op->out->untouched;
    if (object->each && op->out->objects == LAD_ANY_NUMBER) return deliver_records(op);
    if (object->each)
        return lad_graph_decode_each(&object->graph, blocks->n, object->bytes.data, blocks->size, "from rank");
    return op->status.count ? lad_graph_decode(&object->graph, object->bytes.data, object->bytes.len) : LAD_OK;
}
