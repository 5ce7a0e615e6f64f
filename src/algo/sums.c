/* lad_exact_sum and its kin: each rank makes its totals, and one allreduce of integers adds them. */
#include "algo/accumulate.h"
#include "algo/environment.h"
#include "base/pool.h"
#include "bridge/reduce.h"
#include "check/open.h"
#include "coll/small.h"
#include "exec/checks.h"
#include "exec/operand.h"
#include "exec/run.h"

#include <lading/exact.h>

#include <math.h>

typedef struct {
    lad_call call;
    const lad_buf *factors[2];
    int nfactors;
    const lad_buf *out; ///< if there is a sum for each member
    double *result;     ///< if there is one sum
} summing_call;

typedef struct {
    lad_operation op;
    size_t n;
    lad_total *totals;
    double *sums;
    lad_mpi_reduction mpi;
    lad_operand out;
} summing;

static lad_err check_terms(const lad_data *data) {
    LAD_REQUIRE(data->basic == LAD_FLOAT || data->basic == LAD_DOUBLE || (data->is_list && !data->size), LAD_ERR_TYPE,
                "%s holds %s, but an exact sum takes only float or only double", LAD_NAME(data),
                lad_element_name(data));
    return LAD_OK;
}

/// `b` may be NULL.
static lad_err add_up(lad_total *total, const lad_data *a, const lad_data *b, lad_arena *arena) {
    lad_reader x, y;
    LAD_TRY(check_terms(a));
    LAD_TRY(lad_open_reader(&x, a, arena));
    if (b) {
        LAD_TRY(check_terms(b));
        LAD_TRY(lad_open_reader(&y, b, arena));
        LAD_REQUIRE(x.count == y.count, LAD_ERR_SIZE, "%s has %zu numbers, but %s has %zu", LAD_NAME(a), x.count,
                    LAD_NAME(b), y.count);
    }
    lad_environment environment;
    lad_use_default_arithmetic(&environment);
    const lad_err err = lad_accumulate_exactly(total, &x, b ? &y : NULL);
    lad_restore_arithmetic(&environment);
    return err;
}

static lad_err add_up_members(summing *s, const summing_call *c, lad_total *own, const lad_data *a, const lad_data *b) {
    for (size_t i = 0; i < s->n; i++) {
        const lad_err err = add_up(&own[i], &a->members[i], b ? &b->members[i] : NULL, &s->op.arena);
        if (err) return lad_blame(err, lad_phrase_of("member %zu", i).text);
    }
    LAD_TRY(lad_open_output(&s->op, &s->out, c->out, 1 + c->nfactors, 0, LAD_FIT));
    const lad_data *out = &s->out.data;
    LAD_REQUIRE(out->basic == LAD_DOUBLE, LAD_ERR_TYPE, "%s holds %s, but the sums are double", LAD_NAME(out),
                lad_element_name(out));
    LAD_TRY(lad_size_output(&s->out, sizeof(double), s->n, "members"));
    LAD_TRY(lad_stage_output(&s->op, LAD_FORCE_COPY | LAD_HOST_ONLY));
    s->sums = (double *)(void *)s->out.payload.bytes;
    return LAD_OK;
}

static lad_err open_factor(summing *s, const summing_call *c, int i, lad_data *data) {
    LAD_TRY(lad_engine_open(data, c->factors[i], LAD_READ, (lad_arg){s->op.site, 1 + i}, &s->op.arena));
    if (s->op.checks) LAD_TRY(lad_check_not_being_filled(data));
    if (c->result) return LAD_OK;
    LAD_REQUIRE(lad_is_join(data), LAD_ERR_BUFFER, "%s must be a lad_join, with a member for each sum", LAD_NAME(data));
    LAD_REQUIRE(i == 0 || data->nmembers == s->n, LAD_ERR_SIZE, "%s has %zu members, but the first join has %zu",
                LAD_NAME(data), data->nmembers, s->n);
    s->n = data->nmembers;
    return LAD_OK;
}

static lad_err prepare(lad_operation *op, const lad_call *call) {
    summing *s = (summing *)op;
    const summing_call *c = (const summing_call *)call;
    lad_data a, second, *b = c->nfactors == 2 ? &second : NULL;
    s->n = 1;
    s->sums = c->result;
    LAD_TRY(open_factor(s, c, 0, &a));
    if (b) LAD_TRY(open_factor(s, c, 1, b));
    const bool in_place = !op->posts.inter;
    LAD_GOT(s->totals = lad_arena_alloc(&op->arena, s->n, (in_place ? 1 : 2) * sizeof *s->totals));
    lad_total *own = in_place ? s->totals : s->totals + s->n;
    LAD_TRY(c->result ? add_up(own, &a, b, &op->arena) : add_up_members(s, c, own, &a, b));
    LAD_TRY(lad_prepare_words(&op->posts, &s->mpi, LAD_ALLREDUCE, LAD_OP_SUM, in_place ? MPI_IN_PLACE : own, s->totals,
                              s->n * LAD_TOTAL_WORDS));
    return lad_agree(op);
}

static lad_err start(lad_operation *op) { return lad_post_reduction(&op->posts, &((summing *)op)->mpi); }

static lad_err finish(lad_operation *op) {
    const summing *s = (const summing *)op;
    LAD_TRY(lad_posts_result(&op->posts));
    for (size_t i = 0; i < s->n; i++) s->sums[i] = lad_round_total(&s->totals[i]);
    return lad_deliver(op);
}

static void declare(const lad_operation *op, lad_intent *intent) {
    intent->block = ((const summing *)op)->n * sizeof(double);
}

static lad_err run(const summing_call *c) {
    static const lad_kind kind = {sizeof(summing),    prepare,           start, .finish = finish,
                                  .declare = declare, .collective = true};
    summing room;
    return lad_run(&kind, &c->call, &room.op);
}

static bool is_one_block(const lad_buf *b) {
    return b && lad_is_flat(b, false) && b->type->basic == LAD_DOUBLE && b->count <= LAD_READ_BLOCK &&
           (uintptr_t)b->data % _Alignof(double) == 0;
}

/// The short path, for a few neighbouring doubles.
static lad_err sum_small(const summing_call *c) {
    const lad_context *context = lad_short_context(c->call.comm, 0);
    const lad_buf *a = c->factors[0], *b = c->factors[c->nfactors - 1];
    if (!context || c->call.refusal || !is_one_block(a) || !is_one_block(b) || a->count != b->count)
        return LAD_DECLINED;
    _Alignas(LAD_CACHE_LINE) lad_total total;
    lad_environment environment;
    lad_use_default_arithmetic(&environment);
    lad_accumulate_block(&total, a->data, c->nfactors == 2 ? b->data : NULL, a->count);
    lad_restore_arithmetic(&environment);
    LAD_TRY(lad_reduce_small(false, LAD_ALLREDUCE, context, &total, &total, LAD_TOTAL_WORDS, lad_basics[LAD_LLONG].type,
                             LAD_SUM, 0));
    *c->result = lad_round_total(&total);
    return LAD_OK;
}

static lad_err run_one(const summing_call *c) {
    LAD_TRY_SMALL(sum_small(c), c->call.comm, c->call.site, c->call.name);
    return run(c);
}

double lad_exact_sum(MPI_Comm comm, const lad_buf *in, const lad_exact_opts *opts) {
    LAD_OPTIONS(lad_exact_opts, o, opts);
    double sum = 0;
    return run_one(&(summing_call){{LAD_CALL(comm)}, {in}, 1, .result = &sum}) ? (double)NAN : sum;
}

double lad_exact_dot(MPI_Comm comm, const lad_buf *a, const lad_buf *b, const lad_exact_opts *opts) {
    LAD_OPTIONS(lad_exact_opts, o, opts);
    double sum = 0;
    return run_one(&(summing_call){{LAD_CALL(comm)}, {a, b}, 2, .result = &sum}) ? (double)NAN : sum;
}

lad_err lad_exact_sums(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_exact_sums_opts *opts) {
    LAD_OPTIONS(lad_exact_sums_opts, o, opts);
    return run(&(summing_call){{LAD_CALL(comm), .id = o.id, .async = o.async}, {in}, 1, out, NULL});
}

lad_err lad_exact_dots(MPI_Comm comm, const lad_buf *a, const lad_buf *b, const lad_buf *out,
                       const lad_exact_sums_opts *opts) {
    LAD_OPTIONS(lad_exact_sums_opts, o, opts);
    return run(&(summing_call){{LAD_CALL(comm), .id = o.id, .async = o.async}, {a, b}, 2, out, NULL});
}
