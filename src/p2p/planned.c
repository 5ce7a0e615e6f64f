#include "p2p/planned.h"

#include "plan/record.h"
#include "view/overlap.h"

static lad_err record_half(lad_plan_state *plan, const lad_half_args *half, bool receive, const char *site) {
    return lad_record(plan, (lad_message){.receive = receive, .peer = half->peer, .tag = half->tag, .site = site},
                      half->buffer, half->arg, half->op);
}

/// As for a lad_sendrecv without a plan.
static lad_err check_pair(const lad_plan_state *plan) {
    const lad_message *send = &lad_messages(plan)[plan->messages.len - 2], *receive = send + 1;
    if (send->peer == MPI_PROC_NULL || receive->peer == MPI_PROC_NULL) return LAD_OK;
    return lad_same_place(send->data, receive->data) ? LAD_OK : lad_check_apart(send->data, receive->data);
}

static lad_err record_halves(const lad_operation *op, lad_plan_state *plan, const lad_p2p_call *c) {
    if (c->send.arg) {
        LAD_TRY(lad_check_destination(plan->context, &c->send));
        LAD_TRY(record_half(plan, &c->send, false, c->call.site));
        if (op->checks) lad_warn_of_forwarding(plan, plan->messages.len - 1, op->name);
    }
    if (!c->receive.arg) return LAD_OK;
    LAD_REQUIRE(c->receive.peer != MPI_ANY_SOURCE && c->receive.tag != MPI_ANY_TAG, LAD_ERR_ARG,
                "a plan pairs its messages in advance, so it takes no wildcards");
    LAD_TRY(lad_check_source(plan->context, &c->receive));
    LAD_TRY(record_half(plan, &c->receive, true, c->call.site));
    return c->send.arg ? check_pair(plan) : LAD_OK;
}

static lad_err record(lad_operation *op, const lad_call *call) {
    const lad_p2p_call *c = lad_p2p_call_of(call);
    lad_plan_state *plan;
    LAD_REQUIRE(!call->async && !call->status && !c->receive.flags && !c->receive.resize &&
                    !(c->send.flags & LAD_SYNCHRONOUS),
                LAD_ERR_ARG, "with .plan, the only other options are the tags and .op");
    LAD_TRY(lad_plan_open(c->plan, op, &plan));
    const lad_plan_mark mark = lad_mark_plan(plan);
    return lad_undo_on_failure(plan, mark, record_halves(op, plan, c));
}

const lad_kind lad_recording = {sizeof(lad_operation), .prepare = record};
