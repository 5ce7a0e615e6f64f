/* What a collective tells the other ranks about itself. */
#include "comm/checked.h"

#include <string.h>

static unsigned options_of(const lad_task *task) {
    const lad_call *call = &task->call;
    const bool is_object = task->in.is_object || task->out.is_object;
    return (call->async ? LAD_IS_ASYNC : 0U) | (call->counts_known && !call->async ? LAD_IS_COUNTS_KNOWN : 0U) |
           (call->large ? LAD_IS_LARGE : 0U) | (call->sparse ? LAD_IS_SPARSE : 0U) |
           (task->terms.in_place ? LAD_IS_IN_PLACE : 0U) | (is_object ? LAD_IS_OBJECT : 0U);
}

static void state_intent(const lad_task *task, lad_err refusal, lad_intent *intent) {
    const lad_call *call = &task->call;
    const lad_terms *terms = &task->terms;
    *intent = (lad_intent){.root = call->root,
                           .refusal = (int16_t)refusal,
                           .block = terms->has_block ? terms->block : LAD_NO_BLOCK,
                           .shares = terms->shares,
                           .balance = terms->balance};
    lad_copy_text(intent->call, sizeof intent->call,
                  call->kind == LAD_ALLREDUCE ? "lad_allreduce" : call->name); // lad_sum is one
    const bool sends = task->in.used && (task->in.data.count || !task->out.used);
    const lad_data *data = refusal ? NULL : sends ? &task->in.data : task->out.used ? &task->out.data : NULL;
    lad_label_make(&intent->label, call->site, data);
    if (refusal) return;
    intent->options = (uint16_t)options_of(task);
    if (call->op && call->op->name) lad_copy_text(intent->op, sizeof intent->op, call->op->name);
    if (data) intent->type = lad_data_pattern(data);
}

static lad_err await_agreement(const lad_task *task, lad_agreement *agreement) {
    const lad_call *call = &task->call;
    lad_watchdog watchdog = {0};
    for (;;) {
        bool done;
        LAD_TRY(lad_agreement_test(agreement, &done));
        if (done) return LAD_OK;
        if (lad_watchdog_expired(&watchdog))
            LAD_TRY(lad_watchdog_report(call->comm, call->site, call->name, lad_agreement_missing(agreement).text));
    }
}

static lad_err agree(lad_task *task, lad_err refusal) {
    lad_intent intent;
    state_intent(task, refusal, &intent);
    lad_agreement *agreement = NULL;
    lad_err err = lad_agreement_start(task->checks.state, &intent, &agreement);
    if (!err && task->call.async && !refusal) {
        task->checks.agreement = agreement;
        return LAD_OK;
    }
    if (!err && !task->call.async) err = await_agreement(task, agreement);
    if (!err && !refusal) err = lad_agreement_go_direct(agreement);
    task->checks.is_secondary = !err && lad_agreement_is_secondary(agreement);
    lad_agreement_free(agreement);
    return err;
}

lad_err lad_checked_agree(lad_task *task, lad_err refusal) {
    if (!task->collective || task->checks.agreed) return refusal;
    task->checks.agreed = true;
    if (!refusal && task->in.used) refusal = lad_check_not_being_filled(&task->in.data);
    if (!refusal && task->out.used) refusal = lad_check_not_being_filled(&task->out.data);
    if (!refusal) return agree(task, LAD_OK);

    lad_saved_error own;
    lad_save_error(&own);
    agree(task, refusal);
    lad_restore_error(&own);
    if (task->checks.is_secondary) lad_mark_secondary();
    return refusal;
}

static lad_err describe_last_meeting(lad_task *task) {
    task->collective = true;
    return lad_agree(task);
}

static lad_err describe_leftovers(lad_task *task) {
    LAD_TRY(lad_check_nothing_open());
    LAD_TRY(lad_check_all_received());
    return lad_agree(task);
}

static lad_err describe_leftovers_together(lad_task *task) {
    task->collective = true;
    return describe_leftovers(task);
}

lad_err lad_checked_finalize(bool together) {
    // The meeting lets messages arrive, and finds ranks that are still in some other collective.
    const lad_call call = {.name = "lad_finalize", .comm = MPI_COMM_WORLD};
    if (together) LAD_TRY(lad_run(&call, describe_last_meeting));
    return lad_run(&call, together ? describe_leftovers_together : describe_leftovers);
}
