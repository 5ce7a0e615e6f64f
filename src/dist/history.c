#include "dist/history.h"

#include "context/private.h"
#include "pack/small.h"
#include "plan/commit.h"
#include "plan/origins.h"
#include "plan/replay.h"

#include <lading/plan.h>

#include <pthread.h>
#include <stdlib.h>

enum {
    MOST_KEPT = 16,
    /// So many calls cost a collective more, in which the ranks compare them. A slip mostly shows in the first steps.
    COMPARED_CALLS = 32,
};

/// What all ranks pass alike.
typedef struct {
    lad_movement_kind kind;
    int root, op_code;
    bool corners;
    lad_distribution *target;
    lad_signature cell;
} call_key;

typedef struct kept {
    struct kept *older;
    call_key key;
    const lad_op *op;
    lad_op op_was; ///< the program may assign to a lad_op of its own
    bool broken;   ///< the plan's messages could not be replaced
    bool repeats;  ///< the plan's views are those of these buffers, which lad_repeat_movement may compare
    lad_buf buffers[2];
    lad_plan plan;
    lad_routes routes;
    lad_arena arena;
} kept;

typedef struct lad_history {
    struct lad_history *next;
    _Atomic(lad_context *) context; ///< NULL if the history is vacant
    size_t calls;
    kept *latest;
} history;

static history *known_history(const lad_distribution *d, const lad_context *context) {
    history *h = d->histories;
    while (h && h->context != context) h = h->next;
    return h;
}

static call_key key_of(const lad_movement *m) {
    const lad_movement_call *c = m->call;
    return (call_key){c->kind, c->root, c->op ? c->op->code : 0, c->corners, m->target, m->cell};
}

static bool same_key(const call_key *a, const call_key *b) {
    return a->kind == b->kind && a->root == b->root && a->op_code == b->op_code && a->corners == b->corners &&
           a->target == b->target && lad_same_signature(a->cell, b->cell);
}

static void note_op(kept *k, const lad_op *op) {
    if ((k->op = op)) k->op_was = *op;
}

static bool has_op(const kept *k, const lad_op *op) {
    return k->op == op &&
           (!op || (op->code == k->op_was.code && op->combine == k->op_was.combine && op->type == k->op_was.type));
}

static kept *make_latest(history *h, kept **link) {
    kept *k = *link;
    *link = k->older;
    k->older = h->latest;
    return h->latest = k;
}

static kept *find_kept(history *h, const lad_movement *m) {
    const call_key key = key_of(m);
    for (kept **link = &h->latest; *link; link = &(*link)->older)
        if (same_key(&(*link)->key, &key)) return make_latest(h, link);
    return NULL;
}

/// A plan that has timed out may still be running, and then keeps its memory.
static lad_err drop(kept *k) {
    const lad_err err = lad_plan_free(&k->plan);
    if (k->plan.state) return err;
    lad_arena_free(&k->arena);
    free(k);
    return err;
}

/// Drops all but the latest `most`, and those whose target is gone.
static lad_err trim(history *h, size_t most) {
    lad_err first = LAD_OK;
    for (kept **link = &h->latest, *k; (k = *link);) {
        if (most && !(k->key.target && k->key.target->freed)) {
            link = &k->older;
            most--;
            continue;
        }
        *link = k->older;
        const lad_err err = drop(k);
        if (!first) first = err;
    }
    return first;
}

static lad_err vacate(history *h) {
    const lad_err err = trim(h, 0);
    h->calls = 0;
    lad_context_release(atomic_exchange(&h->context, NULL));
    return err;
}

/// Lets go of the communicators that the program has freed, of which MPI may have only a few.
static lad_err add_history(lad_distribution *d, lad_context *context, history **out) {
    for (history *h = d->histories; h; h = h->next) {
        const lad_context *other = h->context;
        if (other && other->comm == MPI_COMM_NULL) LAD_TRY(vacate(h));
    }
    history *h = known_history(d, NULL);
    if (!h) {
        LAD_GOT(h = lad_allocate(1, sizeof *h));
        h->next = d->histories;
        d->histories = h;
    }
    h->context = lad_context_retain(context);
    *out = h;
    return LAD_OK;
}

/// Threads may use one distribution on different communicators.
static lad_err find_history(lad_distribution *d, lad_context *context, history **out) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if ((*out = known_history(d, context))) return LAD_OK;
    pthread_mutex_lock(&lock);
    const lad_err err = add_history(d, context, out);
    pthread_mutex_unlock(&lock);
    return err;
}

static lad_err record_into(lad_plan *plan, const lad_operation *op, const lad_movement_call *c,
                           const lad_routes *routes) {
    lad_plan_state *state;
    lad_movement m;
    LAD_TRY(lad_plan_open(plan, op, &state));
    lad_open_list_remove(&state->entry); // the plan is not the program's to free
    LAD_TRY(lad_open_movement(&m, c, op->context, &state->arena));
    LAD_TRY(lad_fit_global_array(&m, &state->arena));
    return lad_record_movement(state, &m, routes);
}

/// Collective.
static lad_err fill(kept *k, lad_operation *op, const lad_movement *m) {
    lad_err err = lad_find_routes(op, m, &k->arena, &k->routes);
    if (!err) err = record_into(&k->plan, op, m->call, &k->routes);
    return lad_commit_plan(op, &m->call->call, &k->plan, err);
}

static lad_err make_kept(const lad_movement *m, kept **out) {
    kept *k = lad_allocate(1, sizeof *k);
    LAD_GOT(*out = k);
    k->key = key_of(m);
    note_op(k, m->call->op);
    return m->target ? lad_hold_distribution(&k->arena, m->target) : LAD_OK;
}

/// Collective.
static lad_err keep(history *h, lad_operation *op, const lad_movement *m) {
    kept *k = NULL;
    lad_err err = trim(h, MOST_KEPT - 1);
    if (!err) err = make_kept(m, &k);
    const lad_err shared = lad_share_error(op->context->private_comm, err);
    err = shared ? shared : err ? err : fill(k, op, m);
    if (err && k) drop(k);
    LAD_TRY(err);
    k->older = h->latest;
    h->latest = k;
    return LAD_OK;
}

static lad_err adapt(kept *k, const lad_operation *op, const lad_movement *m) {
    k->repeats = false;
    if (!k->broken && has_op(k, m->call->op) && lad_follow_movement(k->plan.state, m)) return LAD_OK;
    lad_plan fresh = {0};
    const lad_err err = record_into(&fresh, op, m->call, &k->routes);
    if (err) lad_plan_discard(&fresh);
    LAD_TRY(err);
    note_op(k, m->call->op);
    k->broken = true;
    LAD_TRY(lad_replace_messages(&k->plan, &fresh));
    k->broken = false;
    return LAD_OK;
}

static lad_claim claim_call(const lad_movement *m) {
    const lad_movement_call *c = m->call;
    const size_t words[] = {
        c->kind,    m->distribution->number,        m->target ? m->target->number : 0, (size_t)c->root,
        c->corners, c->op ? (size_t)c->op->code : 0};
    lad_claim claim = {lad_hash_words(sizeof words / sizeof *words, words), LAD_ERR_MISMATCH, {""}};
    lad_text text = lad_text_in(claim.text.text, sizeof claim.text.text);
    lad_print(&text, "calls %s on %s number %u", c->call.name, m->distribution->kind->name, m->distribution->number);
    if (m->target) lad_print(&text, " and %u", m->target->number);
    if (lad_is_rooted(c->kind)) lad_print(&text, " with root %d", c->root);
    if (c->op) lad_print(&text, " with %s", c->op->name);
    if (c->corners) lad_print(&text, " (with .corners)");
    return claim;
}

lad_err lad_compare_movements(const lad_operation *op, const lad_movement *m, lad_err err) {
    lad_claim claims[2] = {{0}};
    if (!err) {
        claims[0] = claim_call(m);
        claims[1] = (lad_claim){m->cell.word[0], LAD_ERR_TYPE,
                                lad_phrase_of("has %s in each cell", lad_amount(m->local, m->cell_size).text)};
    }
    LAD_TRY(lad_enter_private(op->context));
    return lad_compare_ranks(op->context->private_comm, err, claims, 2);
}

/// The names of fields may have changed where their address has not.
static void note_buffers(kept *k, const lad_movement_call *c) {
    k->buffers[0] = *c->local;
    k->buffers[1] = c->kind == LAD_REDISTRIBUTE ? *c->other : *c->local;
    k->repeats = !lad_is_rooted(c->kind);
    for (const lad_buf *b = k->buffers; b < k->buffers + 2; b++)
        k->repeats &= lad_may_remember(b) && !(b->flags & LAD_BUF_FIELDS_);
}

lad_err lad_move_now(lad_operation *op, const lad_movement_call *c) {
    lad_movement m;
    history *h;
    lad_err err = find_history(lad_distribution_of(c->local), op->context, &h);
    if (!err) err = lad_open_movement(&m, c, op->context, &op->arena);
    if (!h || h->calls++ < COMPARED_CALLS || lad_is_rooted(c->kind) || op->checks)
        LAD_TRY(lad_compare_movements(op, &m, err));
    LAD_TRY(err);

    if (!find_kept(h, &m)) {
        LAD_TRY(keep(h, op, &m));
    } else {
        LAD_REQUIRE(!lad_is_running(&h->latest->plan), LAD_ERR_STATE, "the same call has timed out before");
        LAD_TRY(lad_fit_global_array(&m, &op->arena));
        LAD_TRY(adapt(h->latest, op, &m));
    }
    note_buffers(h->latest, c);
    return lad_run_plan(&h->latest->plan, op->site, op->name);
}

static bool is_alike(const lad_buf *before, const lad_buf *b) {
    return b && lad_alike_but_for_address(before, b) && before->distribution == b->distribution &&
           before->hints == b->hints && b->data;
}

/// Two arrays that have moved might overlap now.
static bool is_repeat(const kept *k, const lad_movement_call *c) {
    if (!k->repeats || k->key.kind != c->kind || k->key.corners != c->corners || !has_op(k, c->op) ||
        !is_alike(&k->buffers[0], c->local))
        return false;
    return lad_is_halo(c->kind) || (is_alike(&k->buffers[1], c->other) && k->buffers[0].data == c->local->data &&
                                    k->buffers[1].data == c->other->data);
}

lad_err lad_repeat_movement(const lad_movement_call *c) {
    const lad_distribution *d = lad_distribution_of(c->local);
    const lad_context *context = lad_short_context(c->call.comm, 0);
    history *h = d && context && !c->plan && !c->call.refusal ? known_history(d, context) : NULL;
    if (!h || h->calls < COMPARED_CALLS) return LAD_DECLINED;
    kept **link = &h->latest;
    while (*link && !is_repeat(*link, c)) link = &(*link)->older;
    if (!*link) return LAD_DECLINED;

    kept *k = make_latest(h, link);
    const lad_plan_state *plan = k->plan.state;
    const ptrdiff_t distance = lad_distance(k->buffers->data, c->local->data);
    for (size_t i = 0; distance && i < plan->messages.len; i++) lad_data_move(lad_messages(plan)[i].data, distance);
    k->buffers->data = c->local->data;
    return lad_run_plan(&k->plan, c->call.site, c->call.name);
}

lad_err lad_distribution_free(void *grid_or_map, size_t size) {
    lad_distribution *d = lad_state_of(grid_or_map);
    if (!d) return LAD_OK;
    memset(grid_or_map, 0, size);
    lad_err first = LAD_OK;
    for (history *h = d->histories, *next; h; h = next) {
        const lad_err err = vacate(h);
        if (!first) first = err;
        next = h->next;
        free(h);
    }
    d->histories = NULL;
    d->freed = true;
    lad_distribution_release(d);
    return first;
}
