/* Each rank sends synchronously, and enters a barrier once all its sends have been matched. It goes on receiving
 * until the barrier completes, which shows that nothing is left under way. A rank can be at most one round
 * ahead of another, so two tags keep rounds apart. The barrier is a reduction, which tells all ranks whether one
 * could not send: the others would take its silence for having nothing to say. */
#include "exec/sparse.h"

#include "context/private.h"
#include "exec/wait.h"

#include <stdlib.h>

typedef struct {
    lad_posts posts;
    int tag;
    lad_basic basic;
    lad_any_vec parcels;
    lad_err deferred; ///< a rank that is out of memory still takes part to the end
    lad_err broken;   ///< MPI's own failure
    lad_request barrier;
} round_state;

static lad_err post_sends(round_state *r, const lad_wire_blocks *in, const int *partners) {
    lad_arena *arena = r->posts.arena;
    for (size_t i = 0; i < in->n; i++) {
        if (!in->size[i]) continue;
        lad_wire w;
        lad_request *request = lad_arena_alloc(arena, 1, sizeof *request);
        LAD_GOT(request);
        LAD_TRY(lad_wire_packed(arena, in->address + in->offset[i], in->size[i], in->basic, 1, &w));
        LAD_TRY_MPI(MPI_Issend(w.address, w.count, w.type, partners ? partners[i] : (int)i, r->tag, r->posts.comm,
                               lad_add_request(&r->posts, request)));
    }
    return LAD_OK;
}

static lad_err make_room(round_state *r, const lad_envelope *envelope, lad_wire *wire) {
    char *bytes = lad_arena_alloc(r->posts.arena, envelope->size, 1);
    lad_parcel *parcel = bytes ? lad_vec_extend(&r->parcels, 1, sizeof *parcel) : NULL;
    LAD_GOT(parcel);
    *parcel = (lad_parcel){envelope->source, envelope->size, bytes};
    return lad_wire_packed(r->posts.arena, bytes, envelope->size, r->basic, 1, wire);
}

static lad_err receive_one(round_state *r) {
    lad_match match;
    lad_wire wire = {0};
    LAD_TRY(lad_match_message(r->posts.comm, MPI_ANY_SOURCE, r->tag, false, &match));
    if (!match.envelope.found) return LAD_OK;
    r->deferred = lad_receive_or_drop(&match, r->deferred ? r->deferred : make_room(r, &match.envelope, &wire), &wire);
    return LAD_OK;
}

static bool receive_and_test(void *state) {
    round_state *r = state;
    r->broken = receive_one(r);
    return r->broken || lad_complete_posts(&r->posts, false);
}

/// All ranks are in the call by now, so the wait needs no watchdog.
static lad_err receive_until_complete(const lad_operation *op, round_state *r) {
    lad_wait_until(receive_and_test, r, op, NULL);
    return r->broken ? r->broken : lad_posts_result(&r->posts);
}

static lad_err reach_consensus(const lad_operation *op, round_state *r) {
    const lad_err unsent = r->deferred;
    lad_err worst;
    LAD_TRY(receive_until_complete(op, r));
    lad_posts_restart(&r->posts);
    LAD_TRY_MPI(MPI_Iallreduce(&unsent, &worst, 1, MPI_INT, MPI_MAX, op->context->merged_comm,
                               lad_add_request(&r->posts, &r->barrier)));
    LAD_TRY(receive_until_complete(op, r));
    if (r->deferred || !worst) return r->deferred;
    lad_set_error(worst, "another rank could not send its part: %s", lad_strerror(worst));
    lad_mark_secondary();
    return worst;
}

static int by_source(const void *a, const void *b) {
    return ((const lad_parcel *)a)->source - ((const lad_parcel *)b)->source;
}

lad_err lad_exchange_sparse(lad_operation *op, lad_sparse_exchange *x, lad_err failed) {
    lad_context *context = op->context;
    LAD_TRY(lad_make_private(context));
    round_state r = {.posts = {&op->arena, context->private_comm, context->rank, context->size, .background = false},
                     .tag = LAD_SPARSE_TAG + (int)(context->sparse_round++ % 2),
                     .basic = x->out_basic};
    r.deferred = failed ? failed : post_sends(&r, &x->in, x->partners);
    const lad_err err = reach_consensus(op, &r);
    if (err) free(r.parcels.data);
    LAD_TRY(err);
    LAD_TRY(lad_arena_defer(&op->arena, free, r.parcels.data));
    x->parcels = (lad_parcel *)(void *)r.parcels.data;
    x->n = r.parcels.len;
    if (x->n) qsort(x->parcels, x->n, sizeof *x->parcels, by_source);
    return LAD_OK;
}
