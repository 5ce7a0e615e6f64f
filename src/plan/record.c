#include "plan/record.h"

#include "base/warning.h"
#include "view/on.h"
#include "view/overlap.h"

#include <stdlib.h>

lad_err lad_plan_open(lad_plan *plan, const lad_operation *op, lad_plan_state **out) {
    LAD_REQUIRE(plan, LAD_ERR_ARG, "the plan is NULL");
    if (!plan->state) {
        LAD_GOT(plan->state = lad_allocate(1, sizeof *plan->state));
        plan->state->context = lad_context_retain(op->context);
        if (op->checks) {
            plan->state->entry = (lad_open_entry){.site = op->site, .call = "plan", .neglect = "was never freed"};
            lad_open_list_add(&plan->state->entry);
        }
    }
    *out = plan->state;
    LAD_REQUIRE(!plan->state->replay, LAD_ERR_STATE, "the plan is committed already");
    LAD_REQUIRE(plan->state->context == op->context, LAD_ERR_COMM, "the plan has messages on another communicator");
    return LAD_OK;
}

lad_err lad_watch_vector(lad_plan_state *plan, const lad_any_vec *vec, lad_arg arg) {
    lad_watch *added = lad_vec_extend(&plan->watches, 1, sizeof *added);
    LAD_GOT(added);
    *added = (lad_watch){vec, vec->data, vec->len, arg};
    return LAD_OK;
}

lad_err lad_watch_inside(lad_plan_state *plan, const lad_buf *b, bool whole, lad_arg arg) {
    if (b->flags & LAD_BUF_VEC_ && !whole) LAD_TRY(lad_watch_vector(plan, b->data, arg));
    if (lad_vector_under(b)) LAD_TRY(lad_watch_vector(plan, lad_vector_under(b), arg));
    if (b->flags & LAD_BUF_PICK_ && b->pick.vec) LAD_TRY(lad_watch_vector(plan, b->pick.data, arg));
    for (size_t i = 0; b->flags & LAD_BUF_JOIN_ && i < b->shape[0]; i++)
        LAD_TRY(lad_watch_inside(plan, (const lad_buf *)b->data + i, false, arg));
    for (size_t i = 0; b->flags & LAD_BUF_BUCKETS_ && i < b->shape[0]; i++)
        LAD_TRY(lad_watch_vector(plan, (const lad_any_vec *)b->data + i, arg));
    return LAD_OK;
}

void lad_warn_of_forwarding(const lad_plan_state *plan, size_t n, const char *call) {
    enum { LATEST = 128 }; // comparing all pairs would make a large plan quadratic
    const lad_message *send = &lad_messages(plan)[n];
    for (size_t i = n - lad_min_size(n, LATEST); i < n && send->peer != MPI_PROC_NULL; i++) {
        const lad_message *m = &lad_messages(plan)[i];
        if (!m->receive || m->peer == MPI_PROC_NULL || lad_same_call(m, send) || !lad_overlap(send->data, m->data))
            continue;
        lad_warn(send->site, call, plan->context->rank,
                 "%s overlaps %s, which the plan receives at %s; a plan sends what its buffers hold at lad_start",
                 LAD_NAME(send->data), LAD_NAME(m->data), lad_site_place(m->site).text);
        return;
    }
}

lad_err lad_record_data(lad_plan_state *plan, lad_message message, const lad_op *op) {
    if (op) LAD_TRY(lad_combiner_for(op, message.data, message.call, &plan->arena, &message.combiner));
    lad_message *added = lad_vec_extend(&plan->messages, 1, sizeof *added);
    LAD_GOT(added);
    *added = message;
    return LAD_OK;
}

lad_err lad_record(lad_plan_state *plan, lad_message message, const lad_buf *b, int arg, const lad_op *op) {
    LAD_GOT(message.data = lad_arena_alloc(&plan->arena, 1, sizeof *message.data));
    LAD_TRY(lad_engine_open(message.data, b, message.receive ? LAD_WRITE : LAD_READ, (lad_arg){message.site, arg},
                            &plan->arena));
    if (op || message.data->is_zip) message.data->vec = NULL; // it keeps the length that it has now
    LAD_TRY(lad_watch_inside(plan, b, message.data->vec != NULL, message.data->arg));
    return lad_record_data(plan, message, op);
}

lad_err lad_undo_on_failure(lad_plan_state *plan, lad_plan_mark mark, lad_err err) {
    if (!err) return LAD_OK;
    plan->messages.len = mark.messages;
    plan->watches.len = mark.watches;
    return err;
}

void lad_plan_discard(lad_plan *plan) {
    if (!plan->state) return;
    lad_open_list_remove(&plan->state->entry);
    lad_arena_free(&plan->state->arena);
    if (plan->state->has_comm) lad_free_plan_comm(plan->state->context, &plan->state->comm);
    lad_vec_free(&plan->state->collectives);
    lad_vec_free(&plan->state->messages);
    lad_vec_free(&plan->state->watches);
    lad_forget_origins(plan->state);
    lad_context_release(plan->state->context);
    free(plan->state);
    plan->state = NULL;
}
