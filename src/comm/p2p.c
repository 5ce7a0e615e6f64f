/* Point-to-point calls. */
#include "comm/p2p.h"

#include "bridge/wire.h"
#include "comm/checked.h"
#include "comm/record.h"
#include "comm/stage.h"
#include "pack/engine.h"
#include "view/fit.h"
#include "view/overlap.h"

#include <lading/p2p.h>

static lad_err check_tag(int tag, bool wildcard) {
    LAD_REQUIRE((tag >= 0 && tag <= lad_library.largest_tag) || (wildcard && tag == MPI_ANY_TAG), LAD_ERR_TAG,
                "the tag is %d, but tags are 0 to %d", tag, lad_library.largest_tag);
    return LAD_OK;
}

static lad_err check_source(const lad_task *task) {
    const lad_call *call = &task->call;
    if (call->from != MPI_PROC_NULL && call->from != MPI_ANY_SOURCE)
        LAD_TRY(lad_check_rank(task, call->from, "source"));
    return check_tag(call->recv_tag, true);
}

static lad_err check_destination(const lad_task *task) {
    if (task->call.to != MPI_PROC_NULL) LAD_TRY(lad_check_rank(task, task->call.to, "destination"));
    return check_tag(task->call.send_tag, false);
}

static lad_err open_send(lad_task *task) {
    LAD_TRY(check_destination(task));
    LAD_TRY(lad_open_input(task, LAD_OR_OBJECT));
    return lad_checking() && task->call.to != MPI_PROC_NULL ? lad_check_not_being_filled(&task->in.data) : LAD_OK;
}

lad_err lad_open_receive(lad_task *task) {
    LAD_TRY(check_source(task));
    LAD_TRY(lad_check_policy(task->call.resize));
    LAD_TRY(lad_open_output(task, LAD_OR_OBJECT));
    return lad_checking() && task->call.from != MPI_PROC_NULL ? lad_check_not_being_filled(&task->out.data) : LAD_OK;
}

static lad_err input_wire(lad_task *task, bool detach, lad_wire *wire) {
    lad_side *in = &task->in;
    lad_node *held;
    *wire = (lad_wire){NULL, 0, MPI_BYTE};
    if (task->call.to == MPI_PROC_NULL) return LAD_OK;
    if (lad_checking() && !task->call.plain) return lad_checked_input(task, wire);
    if (!detach && (lad_prefers_datatype(&in->data) || lad_must_send_datatype(&in->data)))
        return lad_wire_in_place(&task->arena, &in->data, wire, &held);
    LAD_TRY(lad_stage_input(task, detach));
    return lad_wire_message(&task->arena, in->wire, in->data.size, in->data.basic, wire);
}

/// For a message of up to task->arrived bytes.
static lad_err output_wire(lad_task *task, lad_wire *wire) {
    lad_side *out = &task->out;
    lad_node *held;
    if (lad_prefers_datatype(&out->data)) return lad_wire_in_place(&task->arena, &out->data, wire, &held);
    LAD_TRY(lad_stage_output(task, false));
    return lad_wire_message(&task->arena, out->wire, task->arrived, out->data.basic, wire);
}

static lad_err post_send(lad_task *task, const lad_wire *w) {
    const lad_call *call = &task->call;
    if (lad_checking()) task->posts.background = true; // so that the wait can time out
    if (call->synchronous || (lad_checking() && !call->async))
        return LAD_POST(&task->posts, MPI_Ssend, MPI_Issend, w->address, w->count, w->type, call->to, call->send_tag);
    return LAD_POST(&task->posts, MPI_Send, MPI_Isend, w->address, w->count, w->type, call->to, call->send_tag);
}

lad_phrase lad_awaited_message(const lad_call *call) {
    return lad_phrase_of("%s from %s",
                         call->recv_tag == MPI_ANY_TAG ? "any tag" : lad_phrase_of("tag %d", call->recv_tag).text,
                         call->from == MPI_ANY_SOURCE ? "any rank" : lad_phrase_of("rank %d", call->from).text);
}

lad_err lad_check_message_size(const lad_task *task) {
    const lad_data *out = &task->out.data;
    if (task->arrived == out->size ||
        (task->arrived < out->size && (task->call.partial || task->status.source == MPI_PROC_NULL)))
        return LAD_OK;
    const bool too_long = task->arrived > out->size;
    return LAD_FAIL(too_long ? LAD_ERR_TRUNCATE : LAD_ERR_SIZE, "%s %s %s, but rank %d sent %s%s", LAD_NAME(out),
                    out->vec ? "has room for" : "holds", lad_amount(out, out->size).text, task->status.source,
                    lad_amount(out, task->arrived).text, too_long ? "" : "; pass .partial = true to accept less");
}

static lad_err read_status(lad_task *task, const MPI_Status *status) {
    task->status.source = status->MPI_SOURCE;
    task->status.tag = status->MPI_TAG;
    LAD_TRY(lad_message_size(status, &task->arrived));
    task->status.bytes = task->arrived;
    return LAD_OK;
}

lad_err lad_check_received(lad_task *task) {
    int cancelled = 0;
    if (task->cancelled) LAD_TRY_MPI(MPI_Test_cancelled(&task->received, &cancelled));
    if (cancelled) return LAD_ERR_CANCELLED;
    LAD_TRY(read_status(task, &task->received));
    if (lad_checking()) return lad_checked_arrival(task);
    return task->out.data.vec ? LAD_OK : lad_check_message_size(task);
}

lad_err lad_explain_failure(const lad_task *task, lad_err err) {
    if (err != LAD_ERR_TRUNCATE || !task->out.used) return err;
    const lad_data *out = &task->out.data;
    const int mpi_code = lad_last_error()->mpi_code;
    lad_set_error(err, "%s has room for %s, but more was sent", LAD_NAME(out), lad_amount(out, out->size).text);
    lad_set_mpi_code(mpi_code);
    return err;
}

/// A matched message must be received, whatever else goes wrong.
static lad_err receive_matched(lad_task *task, MPI_Message *message, const MPI_Status *status) {
    lad_data *out = &task->out.data;
    lad_wire w;
    lad_err err = read_status(task, status);
    if (!err)
        err = out->vec ? lad_fit_vector(out, task->arrived, task->call.resize, false) : lad_check_message_size(task);
    if (!err) err = output_wire(task, &w);
    if (!err) return LAD_MPI(MPI_Mrecv(w.address, w.count, w.type, message, MPI_STATUS_IGNORE));
    lad_message_drop(message, task->arrived);
    return err;
}

/// How a receive will be made; all that can be refused has been by then.
typedef struct {
    enum { NOTHING, PROBED, POSTED } way;
    lad_wire wire;
} receipt;

static lad_err prepare_receive(lad_task *task, receipt *r) {
    const lad_call *call = &task->call;
    lad_data *out = &task->out.data;
    r->way = call->from == MPI_PROC_NULL                                                  ? NOTHING
             : !call->async && (out->vec || call->partial || out->size >= LAD_PROBE_FROM) ? PROBED
                                                                                          : POSTED;
    // The kernel is chosen while the message is still on its way.
    if (r->way != NOTHING && !call->async && !out->vec) LAD_TRY(lad_engine_prepare(out, true, &task->arena));
    if (r->way != POSTED) return LAD_OK;
    if (out->vec) LAD_TRY(lad_fit_reserved(out, call->resize));
    task->arrived = out->size;
    if (!lad_checking()) return output_wire(task, &r->wire);
    r->wire = (lad_wire){0}; // a blocking receive takes a whole unexpected instead
    return call->async ? lad_checked_output(task, &r->wire) : LAD_OK;
}

static lad_err post_receive(lad_task *task, const receipt *r) {
    const lad_call *call = &task->call;
    const lad_wire *w = &r->wire;
    if (r->way == NOTHING) return LAD_OK;
    if (lad_checking()) {
        LAD_TRY(lad_checked_receive(task));
        if (!call->async || task->checks.unexpected) return LAD_OK;
    }
    if (r->way == PROBED) {
        MPI_Message message;
        LAD_TRY_MPI(MPI_Mprobe(call->from, call->recv_tag, call->comm, &message, &task->received));
        return receive_matched(task, &message, &task->received);
    }
    task->awaits_match = true;
    MPI_Request *request = lad_next_request(&task->posts);
    if (task->posts.background)
        return LAD_MPI(MPI_Irecv(w->address, w->count, w->type, call->from, call->recv_tag, call->comm, request));
    MPI_Status status;
    lad_guard = LAD_INSIDE;
    const int code = MPI_Recv(w->address, w->count, w->type, call->from, call->recv_tag, call->comm, &status);
    lad_task_advance(task, lad_mpi_code(code), &status);
    lad_guard = LAD_OUTSIDE;
    return LAD_OK;
}

static lad_err describe_send(lad_task *task) {
    lad_wire wire;
    LAD_TRY(open_send(task));
    LAD_TRY(input_wire(task, false, &wire));
    return post_send(task, &wire);
}

lad_err lad_describe_receive(lad_task *task) {
    receipt r;
    LAD_TRY(lad_open_receive(task));
    LAD_TRY(prepare_receive(task, &r));
    return post_receive(task, &r);
}

static lad_err describe_sendrecv(lad_task *task) {
    lad_wire wire;
    receipt r;
    LAD_TRY(open_send(task));
    LAD_TRY(lad_open_receive(task));
    const lad_data *in = &task->in.data, *out = &task->out.data;
    const bool replace = lad_same_place(in, out);
    if (!replace && task->call.to != MPI_PROC_NULL && task->call.from != MPI_PROC_NULL)
        LAD_TRY(lad_check_apart(in, out));
    LAD_TRY(input_wire(task, replace, &wire));
    LAD_TRY(prepare_receive(task, &r));
    task->posts.background = true; // the send must not wait for the peer, who may be sending too
    LAD_TRY(post_send(task, &wire));
    return post_receive(task, &r);
}

static lad_err record_messages(const lad_task *task, lad_plan_state *plan) {
    const lad_call *call = &task->call;
    if (call->in) {
        LAD_TRY(check_destination(task));
        LAD_TRY(lad_record(plan, (lad_message){false, call->to, call->send_tag, call->site, NULL}, call->in, 1));
    }
    if (!call->out) return LAD_OK;
    LAD_REQUIRE(call->from != MPI_ANY_SOURCE && call->recv_tag != MPI_ANY_TAG, LAD_ERR_ARG,
                "a plan pairs its messages in advance, so it takes no wildcards");
    LAD_TRY(check_source(task));
    return lad_record(plan, (lad_message){true, call->from, call->recv_tag, call->site, NULL}, call->out,
                      call->out_arg);
}

static lad_err describe_recording(lad_task *task) {
    const lad_call *call = &task->call;
    lad_plan_state *plan;
    LAD_REQUIRE(!call->async && !call->status && !call->partial && !call->resize && !call->synchronous, LAD_ERR_ARG,
                "with .plan, the only other options are the tags");
    LAD_REQUIRE(!task->inter, LAD_ERR_COMM, "a plan does not take an intercommunicator");
    LAD_TRY(lad_plan_open(call->plan, call->comm, call->site, &plan));
    const lad_plan_mark mark = lad_mark_plan(plan);
    return lad_undo_on_failure(plan, mark, record_messages(task, plan));
}

static lad_err describe_try_receive(lad_task *task) {
    const lad_call *call = &task->call;
    LAD_REQUIRE(call->arrived, LAD_ERR_ARG, "there is nowhere to say whether a message arrived");
    *call->arrived = false;
    LAD_TRY(lad_open_receive(task));
    if (lad_checking() && call->from != MPI_PROC_NULL) return lad_checked_receive(task);
    MPI_Message message;
    int found = 0;
    if (call->from != MPI_PROC_NULL)
        LAD_TRY_MPI(MPI_Improbe(call->from, call->recv_tag, call->comm, &found, &message, &task->received));
    task->out.used = *call->arrived = found || call->from == MPI_PROC_NULL;
    return found ? receive_matched(task, &message, &task->received) : LAD_OK;
}

static lad_err describe_probe(lad_task *task) {
    const lad_call *call = &task->call;
    LAD_TRY(check_source(task));
    if (call->from == MPI_PROC_NULL) return LAD_OK;
    if (lad_checking()) return lad_checked_probe(task);
    LAD_TRY_MPI(MPI_Probe(call->from, call->recv_tag, call->comm, &task->received));
    return read_status(task, &task->received);
}

lad_err lad_send(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *opts) {
    LAD_OPTIONS(lad_send_opts, o, opts);
    return lad_run(&(lad_call){"lad_send", o.site, comm, .in = in, .to = to, .send_tag = o.tag,
                               .synchronous = o.synchronous, .plain = o.plain, .async = o.async, .id = o.id,
                               .plan = o.plan},
                   o.plan ? describe_recording : describe_send);
}

lad_err lad_recv(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *opts) {
    LAD_OPTIONS(lad_recv_opts, o, opts);
    return lad_run(&(lad_call){"lad_recv", o.site, comm, .out = out, .out_arg = 1, .from = from, .recv_tag = o.tag,
                               .status = o.status, .resize = o.resize, .partial = o.partial, .async = o.async,
                               .id = o.id, .plan = o.plan},
                   o.plan ? describe_recording : lad_describe_receive);
}

lad_err lad_sendrecv(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                     const lad_sendrecv_opts *opts) {
    LAD_OPTIONS(lad_sendrecv_opts, o, opts);
    if (o.tag && (o.send_tag || o.recv_tag))
        return lad_raise(LAD_FAIL(LAD_ERR_ARG, "give either .tag, or .send_tag and .recv_tag"), comm, o.site,
                         "lad_sendrecv");
    return lad_run(&(lad_call){"lad_sendrecv", o.site, comm, .in = in, .out = out, .out_arg = 3, .to = to, .from = from,
                               .send_tag = o.tag | o.send_tag, .recv_tag = o.tag | o.recv_tag, .status = o.status,
                               .resize = o.resize, .partial = o.partial, .synchronous = o.synchronous, .plain = o.plain,
                               .async = o.async, .id = o.id, .plan = o.plan},
                   o.plan ? describe_recording : describe_sendrecv);
}

lad_err lad_try_recv(MPI_Comm comm, const lad_buf *out, int from, bool *arrived, const lad_try_recv_opts *opts) {
    LAD_OPTIONS(lad_try_recv_opts, o, opts);
    return lad_run(&(lad_call){"lad_try_recv", o.site, comm, .out = out, .out_arg = 1, .from = from, .recv_tag = o.tag,
                               .arrived = arrived, .status = o.status, .resize = o.resize, .partial = o.partial},
                   describe_try_receive);
}

lad_err lad_probe(MPI_Comm comm, int from, lad_status *status, const lad_probe_opts *opts) {
    LAD_OPTIONS(lad_probe_opts, o, opts);
    return lad_run(&(lad_call){"lad_probe", o.site, comm, .from = from, .recv_tag = o.tag, .status = status},
                   describe_probe);
}

size_t lad_status_count(const lad_status *status, const lad_type *type) {
    lad_node *node;
    return status && !lad_node_of(type, &node) && node->size ? status->bytes / node->size : 0;
}
