#include "exec/checks.h"

#include "context/private.h"
#include "exec/operand.h"
#include "exec/wait.h"
#include "view/overlap.h"

static bool is_in_first_group(const lad_context *context) { return context->merged_rank == context->rank; }

int32_t lad_declared_root(const lad_operation *op, int root) {
    const lad_context *context = op->context;
    if (!context->inter) return root;
    if (root < 0) return root == MPI_ROOT ? context->merged_rank : LAD_OTHER_ROOT;
    return root + (is_in_first_group(context) ? context->local_size : 0);
}

/// Between groups, `way` 0 is from the first to the second.
static void state_intent(const lad_operation *op, lad_err refusal, size_t way, lad_intent *intent) {
    const bool inter = op->context->inter;
    *intent = (lad_intent){.refusal = (int16_t)refusal, .block = LAD_NO_BLOCK};
    intent->sends = inter ? is_in_first_group(op->context) == !way : op->in && (op->in->data.count || !op->out);
    lad_copy_text(intent->call, sizeof intent->call, op->name);
    const lad_operand *typed = refusal ? NULL : intent->sends ? op->in : op->out;
    lad_label_make(&intent->label, op->site, typed ? &typed->data : NULL);
    if (refusal) return;
    intent->idle = inter && !typed;
    if (op->posts.background) intent->options |= LAD_IS_ASYNC;
    if (typed && typed->is_object && !inter) intent->options |= LAD_IS_OBJECT;
    if (typed) intent->type = lad_data_pattern(&typed->data);
    if (op->kind->declare) op->kind->declare(op, intent);
}

static bool is_few(const lad_context *context) {
    return !context->inter && context->size > 1 && context->size <= LAD_FEW_RANKS;
}

static lad_err make_agreement(const lad_operation *op, lad_err refusal, lad_agreement **out) {
    const lad_context *context = op->context;
    const bool direct = is_few(context) && context->private_comm != MPI_COMM_NULL;
    const lad_agreement_party party = {direct || context->inter ? context->merged_comm : context->comm,
                                       context->merged_rank, lad_size_of_all_groups(context),
                                       direct ? LAD_AGREEMENT_TAG : -1};
    const size_t ways = context->inter ? 2 : 1;
    lad_intent intents[2];
    for (size_t way = 0; way < ways; way++) state_intent(op, refusal, way, &intents[way]);
    return lad_agreement_make(party, intents, ways, out);
}

static lad_err start_agreement(lad_operation *op, lad_err refusal) {
    if (op->context->inter) LAD_TRY(lad_make_private(op->context));
    LAD_TRY(make_agreement(op, refusal, &op->checks->agreement));
    return lad_agreement_start(op->checks->agreement);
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
    // Merging two groups would block, which a call in the background may not.
    const bool unmerged = op->context->inter && op->context->private_comm == MPI_COMM_NULL;
    if (!op->kind->collective || (unmerged && op->posts.background) || op->checks->agreed) return refusal;
    op->checks->agreed = true;
    return refusal ? confess(op, refusal) : agree(op);
}

lad_err lad_compare_calls(const lad_operation *op) {
    lad_agreement *agreement = NULL;
    lad_err err = lad_share_error(op->context->merged_comm, make_agreement(op, LAD_OK, &agreement));
    if (!err) err = lad_agreement_start(agreement);
    if (!err) err = lad_wait_until(is_over, agreement, op, NULL);
    if (!err) err = lad_agreement_result(agreement);
    lad_agreement_free(agreement);
    return err;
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
    checks->entry = (lad_open_entry){
        .site = op->site,
        .call = op->name,
        .neglect = "was never waited for",
        .filling = out && !out->untouched && !out->blocks.n && !out->payload.combiner ? &out->data : NULL};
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
    LAD_REQUIRE((!in->vec || in->vec->data == (in->is_zip ? in->members : in)->base) &&
                    input_hash(op->in) == checks->input_hash,
                LAD_ERR_BUFFER, "%s was changed before its wait", LAD_NAME(in));
    return LAD_OK;
}
