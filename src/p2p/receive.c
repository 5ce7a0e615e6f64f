/* lad_recv, lad_try_recv and lad_probe. */
#include "p2p/planned.h"
#include "p2p/small.h"

static lad_transfer *transfer_of(lad_operation *op) { return &lad_only_half(op)->transfer; }

static lad_err prepare(lad_operation *op, const lad_call *call) {
    LAD_TRY(lad_open_receive(op, lad_only_half(op), &lad_p2p_call_of(call)->receive));
    return lad_transfer_prepare(transfer_of(op));
}

static lad_err start(lad_operation *op) {
    lad_transfer *t = transfer_of(op);
    return lad_note_arrival(op, t, lad_transfer_start(t));
}

static lad_err progress(lad_operation *op, bool may_block, bool *done) {
    return lad_progress_receive(transfer_of(op), may_block, done);
}

static lad_err finish(lad_operation *op) { return lad_finish_receive(op, lad_only_half(op)); }

static lad_phrase awaited(const lad_operation *op) {
    return lad_awaited_message(&((const lad_one_way *)op)->half.transfer);
}

lad_err lad_recv_generally(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *opts) {
    static const lad_kind receiving = {sizeof(lad_one_way), prepare, start, progress, finish, .awaited = awaited};
    LAD_OPTIONS(lad_recv_opts, o, opts);
    const lad_p2p_call c = {{"lad_recv", o.site, comm, o_error, .async = o.async, .id = o.id, .status = o.status},
                            .receive = {out, 1, from, o.tag, o.partial ? LAD_PARTIAL : 0U, o.resize, o.op},
                            .plan = o.plan};
    lad_one_way room;
    return lad_run(o.plan ? &lad_recording : &receiving, &c.call, &room.op);
}

typedef struct {
    lad_one_way receive;
    bool *arrived;
} attempt;

static lad_err prepare_attempt(lad_operation *op, const lad_call *call) {
    bool *arrived = ((attempt *)op)->arrived = lad_p2p_call_of(call)->arrived;
    LAD_REQUIRE(arrived, LAD_ERR_ARG, "there is nowhere to say whether a message arrived");
    *arrived = false;
    return prepare(op, call);
}

static lad_err start_attempt(lad_operation *op) {
    const lad_transfer *t = transfer_of(op);
    const lad_err err = start(op);
    *((attempt *)op)->arrived = t->arrival.found || t->peer == MPI_PROC_NULL;
    return err;
}

static lad_err finish_attempt(lad_operation *op) { return *((attempt *)op)->arrived ? finish(op) : LAD_OK; }

lad_err lad_try_recv(MPI_Comm comm, const lad_buf *out, int from, bool *arrived, const lad_try_recv_opts *opts) {
    static const lad_kind trying = {sizeof(attempt), prepare_attempt, start_attempt, .finish = finish_attempt};
    LAD_OPTIONS(lad_try_recv_opts, o, opts);
    const lad_p2p_call c = {
        {LAD_CALL(comm), .status = o.status},
        .receive = {out, 1, from, o.tag, LAD_ONE_TRY | (o.partial ? LAD_PARTIAL : 0U), .resize = o.resize},
        .arrived = arrived};
    attempt room;
    return lad_run(&trying, &c.call, &room.receive.op);
}

static lad_err prepare_probe(lad_operation *op, const lad_call *call) {
    const lad_half_args *args = &lad_p2p_call_of(call)->receive;
    lad_address_transfer(op, transfer_of(op), &op->transport->probe, args);
    return lad_check_source(op->context, args);
}

static lad_err finish_probe(lad_operation *op) { return lad_note_arrival(op, transfer_of(op), LAD_OK); }

lad_err lad_probe(MPI_Comm comm, int from, lad_status *status, const lad_probe_opts *opts) {
    static const lad_kind probing = {sizeof(lad_one_way), prepare_probe,     start, progress,
                                     finish_probe,        .awaited = awaited};
    LAD_OPTIONS(lad_probe_opts, o, opts);
    const lad_p2p_call c = {{LAD_CALL(comm), .status = status}, .receive = {.peer = from, .tag = o.tag}};
    lad_one_way room;
    return lad_run(&probing, &c.call, &room.op);
}

size_t lad_status_count(const lad_status *status, const lad_type *type) {
    lad_node *node;
    return status && !lad_node_of(type, &node) && node->size ? status->bytes / node->size : 0;
}
