#include "plan/collectives.h"

#include "bridge/reduce.h"
#include "exec/cycle.h"
#include "exec/operand.h"
#include "view/fit.h"
#include "view/overlap.h"

typedef struct {
    lad_call call;
    const lad_kind *kind;
    const lad_collective_call *added;
} adding;

static lad_operation **collectives_of(const lad_plan_state *plan) {
    return (lad_operation **)(void *)plan->collectives.data;
}

/// A vector as output takes its new length now, and must then stay as it is.
static lad_err fix_length(lad_plan_state *plan, lad_operand *out) {
    lad_data *data = &out->data;
    if (!data->vec) return LAD_OK;
    LAD_TRY(lad_commit_vector(data, out->arrived, LAD_FIT));
    for (size_t i = 0; i < (data->is_zip ? data->nmembers : 1); i++) {
        lad_data *member = data->is_zip ? &data->members[i] : data;
        member->origin = member->base;
        LAD_TRY(lad_watch_vector(plan, member->vec, data->arg));
    }
    data->vec = NULL;
    lad_forget_origins(plan);
    return LAD_OK;
}

static lad_err record_operand(lad_plan_state *plan, lad_operation *op, lad_operand *operand, const lad_buf *b) {
    if (!operand) return LAD_OK;
    const bool receive = operand == op->out;
    if (!receive) operand->data.vec = NULL;
    if (!operand->data.vec) LAD_TRY(lad_watch_inside(plan, b, false, operand->data.arg));
    if (receive && !op->unsettled) LAD_TRY(fix_length(plan, operand));
    return lad_record_data(
        plan, (lad_message){receive, MPI_PROC_NULL, .site = op->site, .data = &operand->data, .collective = op}, NULL);
}

static void free_arena(void *arena) { lad_arena_free(arena); }

static lad_err record(lad_plan_state *plan, const adding *a) {
    const lad_collective_call *c = a->added;
    lad_operation *op = lad_arena_zeroed(&plan->arena, 1, a->kind->size);
    LAD_GOT(op);
    lad_operation_init(op, a->kind, &c->call, plan->context, NULL);
    op->planned = op->posts.background = true;
    LAD_TRY(lad_arena_defer(&plan->arena, free_arena, &op->arena));
    if (a->kind->prepare) LAD_TRY(a->kind->prepare(op, &c->call));
    LAD_TRY(record_operand(plan, op, op->in, c->in));
    LAD_TRY(record_operand(plan, op, op->out, c->out));
    lad_operation **added = lad_vec_extend(&plan->collectives, 1, sizeof(lad_operation *));
    LAD_GOT(added);
    *added = op;
    return LAD_OK;
}

static lad_err add(lad_operation *op, const lad_call *call) {
    const adding *a = (const adding *)call;
    lad_plan_state *plan;
    LAD_REQUIRE(!a->added->call.async, LAD_ERR_ARG, "give either .plan or .async");
    LAD_TRY(lad_plan_open(a->added->plan, op, &plan));
    const lad_plan_mark mark = lad_mark_plan(plan);
    return lad_undo_on_failure(plan, mark, record(plan, a));
}

lad_err lad_add_collective(const lad_kind *kind, const lad_collective_call *c) {
    static const lad_kind recording = {sizeof(lad_operation), .prepare = add};
    adding a = {c->call, kind, c};
    a.call.async = NULL;
    lad_operation room;
    return lad_run(&recording, &a.call, &room);
}

lad_err lad_check_collectives_apart(const lad_plan_state *plan) {
    const lad_message *first = lad_messages(plan), *end = first + plan->messages.len;
    for (const lad_message *m = first; m < end; m++) {
        for (const lad_message *other = first; m->collective && other < end; other++) {
            if (other->collective == m->collective || (!other->collective && other->peer == MPI_PROC_NULL)) continue;
            LAD_REQUIRE(!(m->receive || other->receive) || !lad_overlap(m->data, other->data), LAD_ERR_OVERLAP,
                        "%s at %s overlaps %s at %s, and one of them is written: a plan's calls all run at once",
                        LAD_NAME(m->data), lad_site_place(m->site).text, LAD_NAME(other->data),
                        lad_site_place(other->site).text);
        }
    }
    return LAD_OK;
}

static lad_err settle(lad_plan_state *plan, lad_operation *op) {
    if (!op->unsettled) return LAD_OK;
    LAD_TRY(op->kind->settle(op));
    return op->out ? fix_length(plan, op->out) : LAD_OK;
}

static lad_err commit_one(lad_plan_state *plan, lad_operation *op) {
    const MPI_Comm everyone = plan->context->merged_comm;
    op->posts.comm = plan->comm.comm;
    LAD_TRY(lad_compare_calls(op));
    lad_err err = settle(plan, op);
    if (err) lad_blame(err, lad_phrase_of("%s at %.80s", op->name, lad_site_place(op->site).text).text);
    LAD_TRY(lad_share_error(everyone, err));
    return op->kind->persist ? op->kind->persist(op) : LAD_OK;
}

lad_err lad_commit_collectives(lad_operation *commit, lad_plan_state *plan) {
    lad_context *context = commit->context;
    const size_t n = plan ? plan->collectives.len : 0;
    int64_t own[3] = {(int64_t)n, ~(int64_t)n, !plan}, all[3];
    LAD_TRY(lad_reduce_words(&(lad_posts){.comm = context->merged_comm}, LAD_ALLREDUCE, LAD_OP_BOR, own, all, 3));
    if (!plan || all[2] || !all[0]) return LAD_OK;
    if (all[0] & all[1])
        return lad_compare_ranks(context->merged_comm, LAD_OK,
                                 &(lad_claim){n, LAD_ERR_MISMATCH, lad_phrase_of("has %zu collectives in its plan", n)},
                                 1);
    if (!plan->has_comm) LAD_TRY(lad_make_plan_comm(context, &plan->comm));
    plan->has_comm = true;
    for (size_t i = 0; i < n; i++) LAD_TRY(commit_one(plan, collectives_of(plan)[i]));
    return lad_share_error(context->merged_comm, lad_check_collectives_apart(plan));
}

lad_err lad_start_collectives(const lad_plan_state *plan, lad_posts *posts) {
    for (size_t i = 0; i < plan->collectives.len; i++) {
        lad_operation *op = collectives_of(plan)[i];
        lad_posts_restart(&op->posts);
        const lad_err err = op->kind->start(op);
        lad_append_posts(posts, &op->posts);
        LAD_TRY(err);
    }
    return LAD_OK;
}

lad_err lad_finish_collectives(const lad_plan_state *plan) {
    for (size_t i = 0; i < plan->collectives.len; i++) {
        lad_operation *op = collectives_of(plan)[i];
        if (op->kind->finish) LAD_TRY(op->kind->finish(op));
    }
    return LAD_OK;
}
