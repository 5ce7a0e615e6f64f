#include "bridge/route.h"
#include "p2p/planned.h"
#include "p2p/small.h"
#include "view/overlap.h"

typedef struct {
    lad_operation op;
    lad_half send, receive;
} two_way;

static lad_err prepare(lad_operation *op, const lad_call *call) {
    const lad_p2p_call *c = lad_p2p_call_of(call);
    two_way *x = (two_way *)op;
    LAD_TRY(lad_open_send(op, &x->send, &c->send));
    LAD_TRY(lad_open_receive(op, &x->receive, &c->receive));
    const lad_operand *in = op->in, *out = op->out;
    if (lad_same_place(&in->data, &out->data) || lad_lies_in_vector(&in->data, &out->data))
        x->send.transfer.flags |= LAD_FORCE_COPY;
    else if (!in->untouched && !out->untouched)
        LAD_TRY(lad_check_apart(&in->data, &out->data));
    if (lad_may_overlap_unseen(&in->data, &out->data) &&
        (lad_prefers_datatype(&in->data, false) || lad_prefers_datatype(&out->data, false)))
        x->send.transfer.flags |= LAD_FORCE_COPY;
    x->send.transfer.flags &= ~(unsigned)LAD_MAY_BLOCK; // the peer may be sending too
    x->receive.transfer.flags |= LAD_BOTH_WAYS;
    LAD_TRY(lad_transfer_prepare(&x->send.transfer));
    return lad_transfer_prepare(&x->receive.transfer);
}

static lad_err start(lad_operation *op) {
    two_way *x = (two_way *)op;
    LAD_TRY(lad_transfer_start(&x->send.transfer));
    return lad_note_arrival(op, &x->receive.transfer, lad_transfer_start(&x->receive.transfer));
}

static lad_err progress(lad_operation *op, bool may_block, bool *done) {
    return lad_progress_receive(&((two_way *)op)->receive.transfer, may_block, done);
}

static lad_err finish(lad_operation *op) { return lad_finish_receive(op, &((two_way *)op)->receive); }

static lad_phrase awaited(const lad_operation *op) {
    const two_way *x = (const two_way *)op;
    const lad_transfer *receive = &x->receive.transfer;
    const bool sending = (receive->done || op->error) && op->posts.pending == &x->send.transfer.request;
    return sending ? lad_awaited_receiver(&x->send.transfer) : lad_awaited_message(receive);
}

lad_err lad_sendrecv_generally(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                               const lad_sendrecv_opts *opts) {
    static const lad_kind swapping = {sizeof(two_way), prepare, start, progress, finish, .awaited = awaited};
    LAD_OPTIONS(lad_sendrecv_opts, o, opts);
    lad_p2p_call c = {{"lad_sendrecv", o.site, comm, o_error, .async = o.async, .id = o.id, .status = o.status},
                      .send = {in, 1, to, o.tag | o.send_tag, .flags = lad_send_flags(o.synchronous, o.plain)},
                      .receive = {out, 3, from, o.tag | o.recv_tag, o.partial ? LAD_PARTIAL : 0U, o.resize, o.op},
                      .plan = o.plan};
    if (o.tag && (o.send_tag || o.recv_tag))
        c.call.refusal = LAD_FAIL(LAD_ERR_ARG, "give either .tag, or .send_tag and .recv_tag");
    two_way room;
    return lad_run(o.plan ? &lad_recording : &swapping, &c.call, &room.op);
}
