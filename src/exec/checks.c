#include "exec/checks.h"

#include "context/private.h"
#include "exec/operand.h"
#include "exec/wait.h"
#include "view/overlap.h"

static void state_intent(const lad_operation *op, lad_err refusal, lad_intent *intent) {
    *intent = (lad_intent){.refusal = (int16_t)refusal, .block = LAD_NO_BLOCK};
    lad_copy_text(intent->call, sizeof intent->call, op->name);
    const lad_operand *typed = refusal ? NULL : op->in && (op->in->data.count || !op->out) ? op->in : op->out;
    lad_label_make(&intent->label, op->site, typed ? &typed->data : NULL);
    if (refusal) return;
    if (op->posts.background) intent->options |= LAD_IS_ASYNC;
    if (typed && typed->is_object) intent->options |= LAD_IS_OBJECT;
    if (typed) intent->type = lad_data_pattern(&typed->data);
    if (op->kind->declare) op->kind->declare(op, intent);
}

static bool is_few(const lad_context *context) { return context->size > 1 && context->size <= LAD_FEW_RANKS; }

static lad_err start_agreement(lad_operation *op, lad_err refusal) {
    const lad_context *context = op->context;
    const bool direct = is_few(context) && context->private_comm != MPI_COMM_NULL;
    const lad_agreement_party party = {direct ? context->private_comm : context->comm, context->rank, context->size,
                                       direct ? LAD_AGREEMENT_TAG : -1};
    lad_intent intent;
    state_intent(op, refusal, &intent);
    return lad_agreement_start(party, &intent, &op->checks->agreement);
}

static void drop_agreement(lad_checks *checks) {
    lad_agreement_free(checks->agreement);
    checks->agreement = NULL;
}

static bool is_over(void *agreement) { return lad_agreement_test(agreement); }

static lad_err await_agreement(const lad_operation *op) {
    LAD_TRY(lad_wait_until(is_over, op->checks->agreement, op, lad_awaited_by));
    return lad_agreement_result(op->checks->agreement);
}

static lad_err agree(lad_operation *op) {
    lad_err err = start_agreement(op, LAD_OK);
    if (!err && op->posts.background) return LAD_OK;
    if (!err) err = await_agreement(op);
    drop_agreement(op->checks);
    return !err && is_few(op->context) ? lad_make_private(op->context) : err; // all ranks are here
}

/// Tells the other ranks of the last error, and keeps that.
static lad_err confess(lad_operation *op, lad_err refusal) {
    lad_saved_error own;
    lad_save_error(&own);
    const bool secondary = !start_agreement(op, refusal) && !op->posts.background && !await_agreement(op) &&
                           lad_agreement_is_secondary(op->checks->agreement);
    drop_agreement(op->checks);
    lad_restore_error(&own);
    if (secondary) lad_mark_secondary();
    return refusal;
}

lad_err lad_agree_on_call(lad_operation *op, lad_err refusal) {
    if (!op->kind->collective || op->context->inter || op->checks->agreed) return refusal;
    op->checks->agreed = true;
    return refusal ? confess(op, refusal) : agree(op);
}

lad_err lad_poll_agreement(lad_operation *op, bool *done) {
    lad_agreement *agreement = op->checks->agreement;
    *done = !agreement || lad_agreement_test(agreement);
    if (!agreement || !*done) return LAD_OK;
    const lad_err err = lad_agreement_result(agreement);
    drop_agreement(op->checks);
    return err;
}

lad_phrase lad_awaited_by(const lad_operation *op) {
    if (op->checks->agreement) return lad_agreement_missing(op->checks->agreement);
    return op->kind->awaited ? op->kind->awaited(op) : lad_phrase_of("the other ranks");
}

/// A hash of the bytes that are sent.
static uint64_t input_hash(const lad_operand *in) {
    uint64_t hash = 0, words[512];
    for (size_t i = 0; i < lad_max_size(in->blocks.n, 1); i++) {
        const size_t start = in->blocks.n ? in->blocks.offset[i] : 0,
                     size = in->blocks.n ? in->blocks.size[i] : in->data.size;
        for (size_t at = 0; at < size; at += sizeof words) {
            const size_t take = lad_min_size(sizeof words, size - at), n = (take + 7) / 8;
            words[n - 1] = 0;
            lad_engine_pack(&in->data, start + at, take, words);
            for (size_t k = 0; k < n; k++) hash = ((hash << 29 | hash >> 35) ^ words[k]) * UINT64_C(0x9E3779B97F4A7C15);
        }
    }
    return hash;
}

void lad_watch_buffers(lad_operation *op) {
    lad_checks *checks = op->checks;
    const lad_operand *in = op->in, *out = op->out;
    checks->entry = (lad_open_entry){.site = op->site,
                                     .call = op->name,
                                     .neglect = "was never waited for",
                                     .filling = out && !out->untouched && !out->blocks.n ? &out->data : NULL};
    lad_open_list_add(&checks->entry);
    const bool overwritten =
        in && out && (lad_same_place(&in->data, &out->data) || lad_lies_in_vector(&in->data, &out->data));
    checks->watches_input = in && !in->untouched && !in->data.on_device && !overwritten;
    if (checks->watches_input) checks->input_hash = input_hash(in);
}

lad_err lad_end_checks(lad_operation *op) {
    lad_checks *checks = op->checks;
    lad_open_list_remove(&checks->entry);
    drop_agreement(checks);
    if (!checks->watches_input || op->error) return LAD_OK;
    const lad_data *in = &op->in->data;
    LAD_REQUIRE((!in->vec || in->vec->data == in->base) && input_hash(op->in) == checks->input_hash, LAD_ERR_BUFFER,
                "%s was changed before its wait", LAD_NAME(in));
    return LAD_OK;
}
