#include "p2p/half.h"

#include "exec/objects.h"
#include "view/fit.h"

static lad_err check_tag(int tag, bool wildcard) {
    LAD_REQUIRE((tag >= 0 && tag <= lad_library.largest_tag) || (wildcard && tag == MPI_ANY_TAG), LAD_ERR_TAG,
                "the tag is %d, but tags are 0 to %d", tag, lad_library.largest_tag);
    return LAD_OK;
}

lad_err lad_check_destination(const lad_context *context, const lad_half_args *send) {
    if (send->peer != MPI_PROC_NULL) LAD_TRY(lad_check_rank(context, send->peer, "destination"));
    return check_tag(send->tag, false);
}

lad_err lad_check_source(const lad_context *context, const lad_half_args *receive) {
    if (receive->peer != MPI_PROC_NULL && receive->peer != MPI_ANY_SOURCE)
        LAD_TRY(lad_check_rank(context, receive->peer, "source"));
    return check_tag(receive->tag, true);
}

void lad_address_transfer(lad_operation *op, lad_transfer *t, const lad_transfer_steps *steps,
                          const lad_half_args *args) {
    static const lad_transfer_steps nothing = {0};
    t->steps = args->peer == MPI_PROC_NULL ? &nothing : steps;
    t->context = op->context;
    t->posts = &op->posts;
    t->peer = args->peer;
    t->tag = args->tag;
    t->flags = args->flags | (op->posts.background ? LAD_BACKGROUND : LAD_MAY_BLOCK);
}

static unsigned use_of(const lad_half_args *args) {
    return LAD_OR_OBJECT | (args->peer == MPI_PROC_NULL ? LAD_UNTOUCHED : 0U);
}

lad_err lad_open_send(lad_operation *op, lad_half *half, const lad_half_args *args) {
    LAD_TRY(lad_check_destination(op->context, args));
    LAD_TRY(lad_open_input(op, &half->operand, args->buffer, args->arg, use_of(args)));
    lad_address_transfer(op, &half->transfer, &op->transport->send, args);
    half->transfer.payload = &half->operand.payload;
    half->transfer.bounce = (lad_bounce){0};
    return LAD_OK;
}

static lad_err combine_on_arrival(lad_operation *op, lad_half *half, const lad_half_args *args) {
    lad_operand *out = &half->operand;
    LAD_REQUIRE(!out->is_object && !args->resize, LAD_ERR_ARG,
                ".op combines with the elements that are there, so it takes no object and no .resize");
    out->data.vec = NULL;
    LAD_TRY(lad_combiner_for(args->op, &out->data, false, &op->arena, &out->payload.combiner));
    half->transfer.flags |= LAD_FORCE_COPY | (lad_combines_on_host(out->payload.combiner) ? LAD_HOST_ONLY : 0U);
    return LAD_OK;
}

lad_err lad_open_receive(lad_operation *op, lad_half *half, const lad_half_args *args) {
    lad_operand *out = &half->operand;
    lad_transfer *t = &half->transfer;
    LAD_TRY(lad_check_source(op->context, args));
    if (args->resize) LAD_TRY(lad_check_policy(args->resize));
    LAD_TRY(lad_open_output(op, out, args->buffer, args->arg, use_of(args), args->resize));
    LAD_REQUIRE(!out->is_object || !(args->flags & LAD_PARTIAL), LAD_ERR_ARG, LAD_NO_OPTIONS_FOR_OBJECT);
    lad_address_transfer(op, t, &op->transport->receive, args);
    if (out->is_object) t->flags |= LAD_OBJECT;
    if (out->is_object && op->posts.background && LAD_ON_OPEN_MPI) t->flags |= LAD_FORCE_COPY; // see bounded.h
    t->payload = &out->payload;
    t->output = &out->data;
    t->resize = args->resize;
    return args->op ? combine_on_arrival(op, half, args) : LAD_OK;
}

lad_err lad_finish_receive(lad_operation *op, lad_half *half) {
    lad_transfer *t = &half->transfer;
    const lad_err err = lad_note_arrival(op, t, lad_transfer_finish(t));
    if (err == LAD_ERR_TRUNCATE && half->operand.is_object)
        return lad_reword_error(err, "%s is longer than the %zu bytes that were reserved for it: give it more .room",
                                LAD_NAME(t->output), t->output->size);
    LAD_TRY(err);
    half->operand.arrived = t->arrival.size;
    return lad_deliver(op);
}

lad_phrase lad_awaited_receiver(const lad_transfer *send) {
    return lad_phrase_of("rank %d to receive tag %d", send->peer, send->tag);
}

lad_phrase lad_awaited_message(const lad_transfer *receive) {
    return lad_phrase_of("%s from %s",
                         receive->tag == MPI_ANY_TAG ? "any tag" : lad_phrase_of("tag %d", receive->tag).text,
                         receive->peer == MPI_ANY_SOURCE ? "any rank" : lad_phrase_of("rank %d", receive->peer).text);
}
