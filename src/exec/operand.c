#include "exec/operand.h"

#include "check/open.h"
#include "exec/objects.h"
#include "object/object.h"
#include "view/fit.h"
#include "view/overlap.h"

static inline lad_err open_operand(lad_operation *op, lad_operand *operand, const lad_buf *b, int arg, unsigned use) {
    operand->is_object = use & (LAD_OR_OBJECT | LAD_OR_OBJECTS) && lad_is_object(b);
    operand->untouched = use & LAD_UNTOUCHED;
    operand->blocks.n = 0;
    operand->wire_offset = NULL;
    const lad_arg name = {op->site, arg};
    if (!operand->is_object)
        LAD_TRY(lad_engine_open(&operand->data, b, use, name, &op->arena));
    else
        LAD_TRY((use & LAD_WRITE ? lad_open_object_output : lad_open_object_input)(op, operand, b, name,
                                                                                   use & LAD_OR_OBJECTS));
    lad_payload_of(&operand->payload, &operand->data, operand->data.size);
    return op->checks && !operand->untouched ? lad_check_not_being_filled(&operand->data) : LAD_OK;
}

static lad_err shield_indices(lad_operation *op) {
    const bool at_risk = op->in && op->out && lad_may_pick(&op->in->data);
    return at_risk ? lad_shield_indices(&op->in->data, &op->out->data, &op->arena) : LAD_OK;
}

lad_err lad_open_input(lad_operation *op, lad_operand *in, const lad_buf *b, int arg, unsigned use) {
    LAD_TRY(open_operand(op, in, b, arg, LAD_READ | use));
    op->in = in;
    if (!op->planned && !(use & LAD_UNTOUCHED)) lad_note(in->data.size, 0);
    return shield_indices(op);
}

lad_err lad_open_output(lad_operation *op, lad_operand *out, const lad_buf *b, int arg, unsigned use,
                        lad_resize_policy resize) {
    out->resize = resize;
    out->arrived = 0;
    LAD_TRY(open_operand(op, out, b, arg, LAD_WRITE | use));
    op->out = out;
    return shield_indices(op);
}

lad_err lad_separate_operands(lad_operation *op) {
    lad_data *in = &op->in->data;
    const lad_data *out = &op->out->data;
    if (!op->posts.inter) LAD_TRY(lad_check_types(in, out));
    if (!lad_lies_in_vector(in, out)) return lad_check_apart(in, out);
    LAD_REQUIRE(!op->planned, LAD_ERR_OVERLAP, "%s lies in the vector %s, which a plan cannot resize in every round",
                LAD_NAME(in), LAD_NAME(out));
    char *copy = lad_arena_alloc(&op->arena, in->size, 1);
    LAD_GOT(copy);
    LAD_TRY(lad_pack_to_host(in, 0, in->size, copy));
    const ptrdiff_t low = (ptrdiff_t)(uintptr_t)copy;
    in->reach = (lad_interval){low, low + (ptrdiff_t)in->size};
    in->dense = in->contiguous = true;
    in->on_device = false;
    in->vec = NULL;
    return LAD_OK;
}

lad_err lad_size_output(lad_operand *operand, size_t block, size_t copies, const char *peers) {
    lad_data *out = &operand->data;
    bool overflow = false;
    const size_t size = operand->arrived = lad_size_mul(block, copies, &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "%zu blocks of %zu bytes overflow", copies, block);
    if (out->vec) return lad_fit_vector(out, size, operand->resize, false);
    if (size == out->size) return LAD_OK;
    const bool whole = out->element && out->item && block % out->item == 0;
    const bool told = operand->blocks.n; // by the senders, who do not say their types
    LAD_REQUIRE(peers && whole, LAD_ERR_SIZE, "%s holds %s, but %s arrive", LAD_NAME(out),
                (told ? lad_amount_and_size : lad_amount)(out, out->size).text,
                (told ? lad_size_phrase(size) : lad_amount(out, size)).text);
    return LAD_FAIL(LAD_ERR_SIZE, "%s holds %s, but %zu %s x %zu need %zu", LAD_NAME(out),
                    lad_amount(out, out->size).text, copies, peers, block / out->item, size / out->item);
}

/// Gives a staged payload a portion for each run of blocks that follow each other both in the buffer and on the wire.
static lad_err cut_payload(lad_operand *operand, lad_arena *arena) {
    const lad_blocks b = operand->blocks;
    lad_payload *payload = &operand->payload;
    lad_portion *portions = b.n > 1 ? lad_arena_alloc(arena, b.n, sizeof *portions) : &payload->only;
    LAD_GOT(payload->portions = portions);
    size_t n = 0;
    for (size_t i = 0; i < b.n; i++) {
        char *packed = lad_address(payload->bytes, (ptrdiff_t)operand->wire_offset[i]);
        lad_portion *last = &portions[n ? n - 1 : 0];
        if (n && b.offset[i] == last->offset + last->size && packed == lad_address(last->packed, (ptrdiff_t)last->size))
            last->size += b.size[i];
        else
            portions[n++] = (lad_portion){&operand->data, b.offset[i], b.size[i], packed, payload->on_device, NULL};
    }
    payload->n = n;
    return LAD_OK;
}

static lad_err stage(lad_operand *operand, size_t size, unsigned flags, lad_arena *arena) {
    const lad_blocks *blocks = &operand->blocks;
    lad_payload_of(&operand->payload, &operand->data, blocks->n ? blocks->total : size);
    LAD_TRY(lad_payload_place(&operand->payload, flags, arena));
    if (!blocks->n) return LAD_OK;
    operand->wire_offset = blocks->offset;
    if (!operand->payload.staged) return LAD_OK;
    LAD_GOT(operand->wire_offset = lad_arena_alloc(arena, blocks->n, sizeof(size_t)));
    for (size_t i = 0, at = 0; i < blocks->n; at += blocks->size[i++]) operand->wire_offset[i] = at;
    return cut_payload(operand, arena);
}

lad_err lad_stage_input(lad_operation *op, unsigned flags) {
    return op->in && !op->in->payload.staged ? stage(op->in, op->in->data.size, flags, &op->arena) : LAD_OK;
}

lad_err lad_stage_output(lad_operation *op, unsigned flags) {
    return op->out ? stage(op->out, op->out->arrived, flags, &op->arena) : LAD_OK;
}

lad_err lad_stage_received(lad_operation *op, char *bytes, size_t *offsets) {
    lad_operand *out = op->out;
    out->payload.staged = true;
    out->payload.bytes = bytes;
    out->wire_offset = offsets;
    return cut_payload(out, &op->arena);
}

void lad_stage_packed(lad_operand *in, char *bytes, bool on_device) {
    in->payload.n = 0;
    lad_payload_stage_at(&in->payload, bytes, on_device);
}

lad_wire_blocks lad_wire_of(const lad_operand *operand, void *unused) {
    if (!operand) return (lad_wire_blocks){.address = unused};
    const lad_data *data = &operand->data;
    return (lad_wire_blocks){operand->payload.bytes, operand->blocks.n, operand->blocks.size,
                             operand->wire_offset,   data->basic,       data->element ? data->item : 0};
}

static uintptr_t bytes_of(const lad_operand *operand) { return operand ? (uintptr_t)operand->payload.bytes : 0; }

lad_err lad_hand_over(const lad_operation *op, lad_shift *moved) {
    const uintptr_t in = bytes_of(op->in), out = bytes_of(op->out);
    if (op->planned && op->in) lad_note(op->in->payload.size, 0);
    lad_err err = op->in ? lad_payload_pack(&op->in->payload) : LAD_OK;
    if (!err && op->out) err = lad_payload_expose(&op->out->payload);
    *moved = (lad_shift){(ptrdiff_t)(bytes_of(op->in) - in), (ptrdiff_t)(bytes_of(op->out) - out)};
    return err;
}

lad_err lad_deliver(lad_operation *op) {
    LAD_TRY(lad_posts_result(&op->posts));
    const lad_operand *out = op->out;
    if (!out) return LAD_OK;
    LAD_TRY(lad_payload_unpack(&out->payload));
    if (out->data.vec) LAD_TRY(lad_commit_vector(&out->data, out->arrived, out->resize));
    op->status.bytes = out->blocks.n ? out->blocks.total : out->arrived;
    lad_note(op->status.bytes, 0);
    op->status.count = out->data.item ? op->status.bytes / out->data.item : 0;
    return out->is_object ? lad_deliver_object(op) : LAD_OK;
}
