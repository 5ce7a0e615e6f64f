#include "p2p/planned.h"
#include "p2p/small.h"

static lad_err prepare(lad_operation *op, const lad_call *call) {
    lad_half *half = lad_only_half(op);
    LAD_TRY(lad_open_send(op, half, &lad_p2p_call_of(call)->send));
    return lad_transfer_prepare(&half->transfer);
}

static lad_err start(lad_operation *op) { return lad_transfer_start(&lad_only_half(op)->transfer); }

static lad_phrase awaited(const lad_operation *op) {
    return lad_awaited_receiver(&((const lad_one_way *)op)->half.transfer);
}

lad_err lad_send_generally(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *opts) {
    static const lad_kind sending = {sizeof(lad_one_way), prepare, start, .awaited = awaited};
    LAD_OPTIONS(lad_send_opts, o, opts);
    const lad_p2p_call c = {{"lad_send", o.site, comm, o_error, .async = o.async, .id = o.id},
                            .send = {in, 1, to, o.tag, .flags = lad_send_flags(o.synchronous, o.plain)},
                            .plan = o.plan};
    lad_one_way room;
    return lad_run(o.plan ? &lad_recording : &sending, &c.call, &room.op);
}
