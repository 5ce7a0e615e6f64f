/* An owner sends a fragment to the rank that has the piece: a list of the runs that its elements make there. When
 * writing, the elements follow the list; when reading, they come back as the reply. A piece is done when all its
 * elements are accounted for, so nobody needs to know who owns what. */
#include "io/two_phase.h"

#include "context/private.h"
#include "dist/partition.h"

/// `count` runs of `length` elements, each `step` after the last.
typedef struct {
    size_t first, length, step, count;
} runs;

typedef struct {
    size_t elements, n;
    runs runs[];
} fragment;

/// One that is under way.
typedef struct {
    size_t first; ///< of the rank's own elements
    fragment *fragment;
    lad_request requests[2];
} posted;

typedef struct {
    size_t position, n;
} piece;

typedef struct {
    const lad_passage *p;
    lad_err err; ///< the first failure; a rank goes on to the round's end all the same
    size_t round, shortest;
    int first_share, last_share; ///< that have elements of this rank
    size_t room;                 ///< that the largest fragment takes

    int next_share;
    char *outbox;
    size_t used, nposted;
    posted *posted;
    lad_posts sends;

    piece piece;
    size_t served; ///< of its elements
    fragment *inbox;
    char *replies;
    lad_request *next_reply, *reply_requests;
    lad_posts replying;
} exchange;

static char *elements_of(fragment *f) { return (char *)(f->runs + f->n); }

static void note(exchange *x, lad_err err) {
    if (!x->err) x->err = err;
}

static size_t share_start(const exchange *x, int rank) {
    return (size_t)lad_share_start((ptrdiff_t)lad_count_all(x->p->placement), x->sends.size, rank);
}

static piece piece_of(const exchange *x, int rank) {
    const size_t end = share_start(x, rank + 1),
                 position = lad_min_size(end, share_start(x, rank) + x->round * x->p->most);
    return (piece){position, lad_min_size(x->p->most, end - position)};
}

static size_t room_for(const exchange *x, size_t elements) {
    return (sizeof(fragment) + (elements / x->shortest + 2) * sizeof(runs) + elements * x->p->item + 63) / 64 * 64;
}

static void add_run(fragment *f, size_t first, size_t length) {
    runs *last = &f->runs[f->n ? f->n - 1 : 0];
    if (f->n && last->count == 1 && first == last->first + last->length) {
        last->length += length;
    } else if (f->n && length == last->length &&
               (last->count == 1 || first == last->first + last->count * last->step)) {
        last->step = (first - last->first) / last->count;
        last->count++;
    } else {
        f->runs[f->n++] = (runs){first, length, 0, 1};
    }
}

static void list_runs(const lad_placement *place, size_t first, size_t n, size_t origin, fragment *f) {
    const size_t run = lad_run_length(place);
    f->elements = n;
    f->n = 0;
    for (size_t i = first, length; i < first + n; i += length) {
        length = lad_min_size(run - i % run, first + n - i);
        add_run(f, lad_position_of(place, i) - origin, length);
    }
}

/// Between the piece and a fragment's elements.
static void copy_runs(exchange *x, const fragment *f, char *elements) {
    const size_t item = x->p->item;
    for (const runs *r = f->runs; r < f->runs + f->n; r++) {
        for (size_t i = 0; i < r->count; i++, elements += r->length * item) {
            char *there = x->p->packed + (r->first + i * r->step) * item;
            memcpy(x->p->writes ? there : elements, x->p->writes ? elements : there, r->length * item);
        }
    }
    x->served += f->elements;
}

static lad_err post_fragment(exchange *x, int rank, posted *t) {
    fragment *f = t->fragment;
    const bool writes = x->p->writes;
    const int size = (int)(f->elements * x->p->item), head = (int)(elements_of(f) - (char *)f);
    if (writes && !x->err) note(x, lad_move_own(x->p, t->first, f->elements, elements_of(f)));
    if (rank == x->sends.rank) {
        copy_runs(x, f, elements_of(f));
        return LAD_OK;
    }
    if (!writes)
        LAD_TRY_MPI(MPI_Irecv(elements_of(f), size, MPI_BYTE, rank, LAD_REPLY_TAG, x->sends.comm,
                              lad_add_request(&x->sends, &t->requests[1])));
    return LAD_MPI(MPI_Isend(f, head + (writes ? size : 0), MPI_BYTE, rank, LAD_FRAGMENT_TAG, x->sends.comm,
                             lad_add_request(&x->sends, t->requests)));
}

/// Once the outbox has emptied, fills it with the next fragments.
static lad_err post_fragments(exchange *x) {
    const lad_placement *place = x->p->placement;
    if (!lad_complete_posts(&x->sends, false)) return LAD_OK;
    LAD_TRY(lad_posts_result(&x->sends));
    for (const posted *t = x->posted; t < x->posted + x->nposted && !x->p->writes && !x->err; t++)
        note(x, lad_move_own(x->p, t->first, t->fragment->elements, elements_of(t->fragment)));
    lad_posts_restart(&x->sends);
    for (x->used = x->nposted = 0; x->next_share <= x->last_share; x->next_share++) {
        const piece there = piece_of(x, x->next_share);
        const size_t first = lad_own_before(place, there.position),
                     n = lad_own_before(place, there.position + there.n) - first;
        if (!n) continue;
        if (x->used + room_for(x, n) > 2 * x->room) break;
        posted *t = &x->posted[x->nposted++];
        t->first = first;
        t->fragment = (fragment *)(void *)(x->outbox + x->used);
        x->used += room_for(x, n);
        list_runs(place, first, n, there.position, t->fragment);
        LAD_TRY(post_fragment(x, x->next_share, t));
    }
    return LAD_OK;
}

static lad_err serve(exchange *x) {
    lad_match match;
    LAD_TRY(lad_match_message(x->sends.comm, MPI_ANY_SOURCE, LAD_FRAGMENT_TAG, false, &match));
    if (!match.envelope.found) return LAD_OK;
    LAD_TRY(lad_receive_or_drop(&match, LAD_OK, &(lad_wire){x->inbox, (int)match.envelope.size, MPI_BYTE}));
    char *elements = x->p->writes ? elements_of(x->inbox) : x->replies + x->served * x->p->item;
    copy_runs(x, x->inbox, elements);
    if (x->p->writes) return LAD_OK;
    return LAD_MPI(MPI_Isend(elements, (int)(x->inbox->elements * x->p->item), MPI_BYTE, match.envelope.source,
                             LAD_REPLY_TAG, x->sends.comm, lad_add_request(&x->replying, x->next_reply++)));
}

static lad_err exchange_piece(exchange *x) {
    x->next_share = x->first_share;
    x->served = 0;
    x->next_reply = x->reply_requests;
    lad_posts_restart(&x->replying);
    do {
        LAD_TRY(post_fragments(x));
        if (x->served < x->piece.n) LAD_TRY(serve(x));
    } while (x->nposted || x->served < x->piece.n);
    lad_complete_posts(&x->replying, true);
    return lad_posts_result(&x->replying);
}

/// A piece that could not be read goes to nobody.
static lad_err run_round(exchange *x) {
    const lad_passage *p = x->p;
    x->piece = piece_of(x, x->sends.rank);
    if (!p->writes && x->piece.n && !x->err) note(x, lad_move_piece(p, x->piece.position, x->piece.n, p->packed));
    LAD_TRY(lad_share_error(x->sends.comm, x->err));
    LAD_TRY(exchange_piece(x));
    if (p->writes && x->piece.n && !x->err) note(x, lad_move_piece(p, x->piece.position, x->piece.n, p->packed));
    return LAD_OK;
}

static lad_err prepare(exchange *x, lad_passage *p) {
    lad_arena *arena = &p->op->arena;
    const ptrdiff_t all = (ptrdiff_t)lad_count_all(p->placement);
    const size_t own = lad_count_own(p->placement), ranks = (size_t)x->sends.size;
    if (own) x->first_share = (int)lad_share_holding(all, x->sends.size, (ptrdiff_t)lad_position_of(p->placement, 0));
    x->last_share =
        own ? (int)lad_share_holding(all, x->sends.size, (ptrdiff_t)lad_position_of(p->placement, own - 1)) : -1;
    // A piece's list of runs is no larger than a piece may be.
    LAD_TRY(lad_prepare_pieces(
        p, lad_min_size(share_start(x, 1), p->piece_size / sizeof(runs) * lad_min_size(x->shortest, sizeof(runs)))));
    x->room = room_for(x, p->most);
    x->outbox = lad_arena_alloc(arena, 2, x->room);
    x->inbox = lad_arena_alloc(arena, 1, x->room);
    x->replies = lad_arena_alloc(arena, p->writes ? 0 : p->most, p->item);
    x->posted = lad_arena_alloc(arena, ranks, sizeof *x->posted);
    x->reply_requests = lad_arena_alloc(arena, ranks, sizeof *x->reply_requests);
    LAD_GOT(x->outbox && x->inbox && x->replies && x->posted && x->reply_requests);
    return LAD_OK;
}

lad_err lad_move_in_two_phases(lad_passage *p, size_t shortest) {
    const lad_context *context = p->op->context;
    const lad_posts posts = {&p->op->arena, context->private_comm, context->rank, context->size, .background = false};
    exchange x = {p, .shortest = shortest, .sends = posts, .replying = posts};
    LAD_TRY(lad_share_error(posts.comm, prepare(&x, p)));
    for (; x.round * p->most < share_start(&x, 1); x.round++) LAD_TRY(run_round(&x));
    return lad_share_error(posts.comm, x.err);
}
