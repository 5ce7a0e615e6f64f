/* Each rank sorts its records, cuts them at exact splitters, and merges the runs that one exchange brings it. */
#include "algo/keys.h"
#include "algo/splitters.h"
#include "exec/run.h"

#include <lading/sort.h>

typedef struct {
    lad_call call;
    const lad_buf *rows, *keys;
    bool has_keys, descending;
} sort_call;

typedef struct {
    lad_table table;
    lad_rows given_keys;
    const lad_rows *keys;
    lad_key_layout layout;
    lad_sorter sorter;
    lad_splitters splitters;
} sorting;

static lad_err open_arguments(sorting *s, const sort_call *c, lad_claim *claims) {
    lad_table *t = &s->table;
    LAD_TRY(c->call.refusal);
    LAD_TRY(lad_open_table(t, c->rows));
    s->keys = c->has_keys ? &s->given_keys : &t->rows;
    if (c->has_keys) LAD_TRY(lad_open_rows(t->op, c->keys, LAD_READ, 2, &s->given_keys));
    LAD_TRY(lad_check_one_each(s->keys, &t->rows, "keys"));
    LAD_TRY(lad_lay_out_keys(t, s->keys, c->descending, &s->layout));
    claims[0] = (lad_claim){2U * c->has_keys + c->descending + 2, LAD_ERR_MISMATCH,
                            lad_phrase_of("calls %s%s", c->call.name, c->descending ? " with .descending" : "")};
    claims[1] = lad_claim_rows(&t->rows, "rows");
    claims[2] = lad_claim_rows(s->keys, "keys");
    return LAD_OK;
}

static lad_err take_memory(sorting *s) {
    lad_table *t = &s->table;
    s->sorter = (lad_sorter){t->record_size, s->layout.words, s->layout.words + s->layout.n, NULL};
    LAD_TRY(lad_equip_sorter(&s->sorter, lad_max_size(t->rows.n, t->arriving), &t->op->arena));
    LAD_TRY(lad_make_splitters(t, &s->splitters));
    return lad_make_records(t);
}

static lad_err sort(lad_operation *op, const lad_call *call) {
    sorting s;
    lad_table *t = &s.table;
    lad_claim claims[LAD_TABLE_CLAIMS] = {{0}};
    LAD_TRY(lad_begin_table(op, t));
    LAD_TRY(lad_compare_tables(t, open_arguments(&s, (const sort_call *)call, claims), claims));
    LAD_TRY(lad_place_keys(t, s.keys, &s.layout));
    LAD_TRY(lad_count_rows(t, NULL));
    t->arriving = lad_share_of_rows(t, t->posts.rank + 1) - lad_share_of_rows(t, t->posts.rank);
    LAD_TRY(lad_share_error(t->posts.comm, take_memory(&s)));

    lad_radix_sort(&s.sorter, t->records, t->spare, t->rows.n, false);
    LAD_TRY(lad_find_splitters(t, &s.sorter, &s.splitters));
    LAD_TRY(lad_announce_cuts(t));
    LAD_TRY(lad_exchange_records(t));
    const size_t ranks = (size_t)t->posts.size;
    return lad_deliver_records(t, lad_merge_runs(&s.sorter, t->spare, t->records, t->counts + ranks, ranks));
}

lad_err lad_sort(MPI_Comm comm, const lad_buf *rows, const lad_sort_opts *opts) {
    LAD_OPTIONS(lad_sort_opts, o, opts);
    const sort_call c = {{LAD_CALL(comm)}, rows, NULL, false, o.descending};
    return lad_run_together(sort, &c.call);
}

lad_err lad_sort_by(MPI_Comm comm, const lad_buf *rows, const lad_buf *keys, const lad_sort_opts *opts) {
    LAD_OPTIONS(lad_sort_opts, o, opts);
    const sort_call c = {{LAD_CALL(comm)}, rows, keys, true, o.descending};
    return lad_run_together(sort, &c.call);
}
