/* Each rank sends synchronously, and enters a barrier once all its sends have been matched. It goes on receiving
 * until the barrier completes, which shows that nothing is left under way. A rank can be at most one round
 * ahead of another, so two tags keep rounds apart. The barrier is a reduction, which tells all ranks whether one
 * could not send: the others would take its silence for having nothing to say. */
#include "comm/sparse.h"

#include "bridge/wire.h"
#include "comm/private.h"

#include <stdlib.h>

typedef struct {
    lad_arena *arena;
    MPI_Comm comm;
    int tag;
    lad_basic basic;
    MPI_Request *sends;
    size_t nsends, matched;
    lad_any_vec arrivals;
    lad_err deferred; ///< a rank that is out of memory still takes part to the end
} round_state;

static lad_err post_sends(round_state *r, const lad_wire_blocks *in, const int *partners) {
    size_t n = 0;
    for (size_t i = 0; i < in->n; i++) n += in->size[i] != 0;
    LAD_GOT(r->sends = lad_arena_alloc(r->arena, n, sizeof(MPI_Request)));
    for (size_t i = 0; i < in->n; i++) {
        if (!in->size[i]) continue;
        lad_wire w;
        LAD_TRY(lad_wire_packed(r->arena, in->address + in->offset[i], in->size[i], in->basic, 1, &w));
        LAD_TRY_MPI(MPI_Issend(w.address, w.count, w.type, partners ? partners[i] : (int)i, r->tag, r->comm,
                               &r->sends[r->nsends]));
        r->nsends++;
    }
    return LAD_OK;
}

static lad_err make_room(round_state *r, int source, size_t size, lad_wire *wire) {
    char *bytes = lad_arena_alloc(r->arena, size, 1);
    lad_arrival *arrival = bytes ? lad_vec_extend(&r->arrivals, 1, sizeof *arrival) : NULL;
    LAD_GOT(arrival);
    *arrival = (lad_arrival){source, size, bytes};
    return lad_wire_packed(r->arena, bytes, size, r->basic, 1, wire);
}

static lad_err receive_one(round_state *r) {
    MPI_Message message;
    MPI_Status status;
    int found;
    size_t size;
    lad_wire w = {0};
    LAD_TRY_MPI(MPI_Improbe(MPI_ANY_SOURCE, r->tag, r->comm, &found, &message, &status));
    if (!found) return LAD_OK;
    LAD_TRY(lad_message_size(&status, &size));
    if (!r->deferred) r->deferred = make_room(r, status.MPI_SOURCE, size, &w);
    if (!r->deferred) return LAD_MPI(MPI_Mrecv(w.address, w.count, w.type, &message, MPI_STATUS_IGNORE));
    lad_message_drop(&message, size);
    return LAD_OK;
}

static lad_err reach_consensus(round_state *r) {
    const lad_err unsent = r->deferred;
    lad_err worst;
    for (int done = 0; r->matched < r->nsends; r->matched += (size_t)done) {
        LAD_TRY(receive_one(r));
        LAD_TRY_MPI(MPI_Test(&r->sends[r->matched], &done, MPI_STATUS_IGNORE));
    }
    MPI_Request barrier;
    LAD_TRY_MPI(MPI_Iallreduce(&unsent, &worst, 1, MPI_INT, MPI_MAX, r->comm, &barrier));
    for (int done = 0; !done;) {
        LAD_TRY(receive_one(r));
        LAD_TRY_MPI(MPI_Test(&barrier, &done, MPI_STATUS_IGNORE));
    }
    if (r->deferred || !worst) return r->deferred;
    lad_set_error(worst, "another rank could not send its part: %s", lad_strerror(worst));
    lad_mark_secondary();
    return worst;
}

static int by_source(const void *a, const void *b) {
    return ((const lad_arrival *)a)->source - ((const lad_arrival *)b)->source;
}

lad_err lad_exchange_sparse(const lad_posts *posts, const lad_wire_blocks *in, const int *partners, lad_basic out_basic,
                            lad_arrival **arrivals, size_t *n) {
    lad_private *private;
    LAD_TRY(lad_private_of(posts->comm, &private));
    round_state r = {.arena = posts->arena,
                     .comm = private->private_comm,
                     .tag = (int)(private->sparse_round++ % 2),
                     .basic = out_basic};
    r.deferred = post_sends(&r, in, partners);
    const lad_err err = reach_consensus(&r);
    LAD_TRY(lad_arena_defer(posts->arena, free, r.arrivals.data));
    *arrivals = (lad_arrival *)(void *)r.arrivals.data;
    *n = r.arrivals.len;
    if (!err && *n) qsort(*arrivals, *n, sizeof **arrivals, by_source);
    return err;
}
