/* New shares of rows that keep their order. Weights become whole numbers of one unit, so that their running sum, and
 * with it the cuts, is the same however the rows were divided before. */
#include "algo/accumulate.h"
#include "algo/environment.h"
#include "algo/table.h"
#include "bridge/reduce.h"
#include "dist/partition.h"
#include "exec/run.h"

#include <lading/sort.h>

#include <math.h>

typedef struct {
    lad_call call;
    const lad_buf *rows, *weights;
    bool has_weights;
} balance_call;

typedef struct {
    lad_table table;
    lad_rows weights;
    lad_reader reader;
    lad_total own;
    double scale[2]; ///< from a weight to units; their product may be beyond a double
} balancing;

enum { UNIT_BITS = 61 }; ///< all weights together have fewer than 2^61 units

static lad_err open_weights(balancing *b, const lad_buf *weights) {
    const lad_data *data = &b->weights.data;
    lad_reader *r = &b->reader;
    LAD_TRY(lad_open_rows(b->table.op, weights, LAD_READ, 2, &b->weights));
    const lad_basic_facts *type = &lad_basics[data->basic];
    LAD_REQUIRE(data->basic && b->weights.row_size == type->size && type->family != LAD_COMPLEX &&
                    (type->size <= sizeof(int64_t) || type->family == LAD_REAL),
                LAD_ERR_TYPE, "%s has %s for each row, but a weight is one real number, or an integer of up to 64 bits",
                LAD_NAME(data), lad_amount(data, b->weights.row_size).text);
    LAD_TRY(lad_check_one_each(&b->weights, &b->table.rows, "weights"));
    LAD_TRY(lad_open_reader(r, data, &b->table.op->arena));
    for (size_t first = 0; first < r->count; first += r->n) {
        LAD_TRY(lad_read_block(r, first));
        for (size_t i = 0; i < r->n; i++)
            LAD_REQUIRE(r->block[i] >= 0 && isfinite(r->block[i]), LAD_ERR_RANGE,
                        "%s gives row %zu the weight %g, but weights must be finite and not negative", LAD_NAME(data),
                        first + i, r->block[i]);
    }
    return lad_accumulate_exactly(&b->own, r, NULL);
}

static lad_err open_arguments(balancing *b, const balance_call *c, lad_claim *claims) {
    LAD_TRY(c->call.refusal);
    LAD_TRY(lad_open_table(&b->table, c->rows));
    claims[0] = (lad_claim){c->has_weights, LAD_ERR_MISMATCH, lad_phrase_of("calls %s", c->call.name)};
    claims[1] = lad_claim_rows(&b->table.rows, "rows");
    return c->has_weights ? open_weights(b, c->weights) : LAD_OK;
}

static lad_err cut_evenly(lad_table *t) {
    size_t before;
    LAD_TRY(lad_count_rows(t, &before));
    for (int r = 1; r < t->posts.size; r++)
        t->cuts[r] = lad_min_size(lad_max_size(lad_share_of_rows(t, r), before) - before, t->rows.n);
    return LAD_OK;
}

/// Adds the rows' units to *sum. With the units of all ranks as `total`, it cuts too: a row goes to the rank whose
/// share of those has its middle.
static lad_err weigh(balancing *b, int64_t *sum, int64_t total) {
    lad_table *t = &b->table;
    lad_reader *r = &b->reader;
    const int ranks = t->posts.size;
    int next = 1;
    int64_t at = *sum, twice_cut = total ? lad_share_start(2 * total, ranks, next) : INT64_MAX;
    for (size_t first = 0; first < r->count; first += r->n) {
        LAD_TRY(lad_read_block(r, first));
        for (size_t i = 0; i < r->n; i++) {
            const int64_t units = (int64_t)(r->block[i] * b->scale[0] * b->scale[1]);
            for (; 2 * at + units >= twice_cut && next < ranks; twice_cut = lad_share_start(2 * total, ranks, ++next))
                t->cuts[next] = first + i;
            at += units;
        }
    }
    for (; next < ranks; next++) t->cuts[next] = t->rows.n;
    *sum = at;
    return LAD_OK;
}

static lad_err cut_by_weight(balancing *b) {
    lad_posts *posts = &b->table.posts;
    lad_total all;
    LAD_TRY(lad_reduce_words(posts, LAD_ALLREDUCE, LAD_OP_SUM, &b->own, &all, LAD_TOTAL_WORDS));
    const int power = lad_power_above(&all), shift = UNIT_BITS - power;
    if (power == LAD_LEAST_POWER) return cut_evenly(&b->table);
    b->scale[0] = ldexp(1, shift / 2);
    b->scale[1] = ldexp(1, shift - shift / 2);
    int64_t own = 0, before, total;
    LAD_TRY(lad_share_error(posts->comm, weigh(b, &own, 0)));
    LAD_TRY(lad_reduce_words(posts, LAD_EXSCAN, LAD_OP_SUM, &own, &before, 1));
    LAD_TRY(lad_reduce_words(posts, LAD_ALLREDUCE, LAD_OP_SUM, &own, &total, 1));
    return lad_share_error(posts->comm, weigh(b, &before, total));
}

static lad_err find_cuts(balancing *b, const balance_call *c) {
    lad_claim claims[LAD_TABLE_CLAIMS] = {{0}};
    LAD_TRY(lad_compare_tables(&b->table, open_arguments(b, c, claims), claims));
    return c->has_weights ? cut_by_weight(b) : cut_evenly(&b->table);
}

static lad_err balance(lad_operation *op, const lad_call *call) {
    balancing b;
    lad_table *t = &b.table;
    lad_environment environment;
    LAD_TRY(lad_begin_table(op, t));
    lad_use_default_arithmetic(&environment);
    const lad_err err = find_cuts(&b, (const balance_call *)call);
    lad_restore_arithmetic(&environment);
    LAD_TRY(err);
    LAD_TRY(lad_announce_cuts(t));
    LAD_TRY(lad_share_error(t->posts.comm, lad_make_records(t)));
    LAD_TRY(lad_exchange_records(t));
    return lad_deliver_records(t, t->spare);
}

lad_err lad_balance(MPI_Comm comm, const lad_buf *rows, const lad_balance_opts *opts) {
    LAD_OPTIONS(lad_balance_opts, o, opts);
    const balance_call c = {{LAD_CALL(comm)}, rows, NULL, false};
    return lad_run_together(balance, &c.call);
}

lad_err lad_balance_by(MPI_Comm comm, const lad_buf *rows, const lad_buf *weights, const lad_balance_opts *opts) {
    LAD_OPTIONS(lad_balance_opts, o, opts);
    const balance_call c = {{LAD_CALL(comm)}, rows, weights, true};
    return lad_run_together(balance, &c.call);
}
