/* The intents travel by MPI_Iallgather, whichever collective each rank has in mind. Among a few ranks,
 * direct messages on a private communicator are several times faster, once that could be made. */
#include "check/agreement.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct lad_agreement {
    lad_agreement *next; ///< among the abandoned
    lad_posts posts;
    bool direct;
    int tag;
    size_t ways;           ///< intents of each rank
    lad_request *requests; ///< after `all`: for each peer, the send and the receive; or one for a collective
    lad_intent all[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lad_agreement *abandoned;

static lad_err post_directly(lad_agreement *a) {
    lad_posts *posts = &a->posts;
    const int bytes = sizeof *a->all, tag = a->tag, rank = posts->rank, size = posts->size;
    for (int peer = (rank + 1) % size; peer != rank; peer = (peer + 1) % size)
        LAD_TRY_MPI(MPI_Isend(&a->all[rank], bytes, MPI_BYTE, peer, tag, posts->comm,
                              lad_add_request(posts, &a->requests[2 * (size_t)peer])));
    for (int peer = (rank + 1) % size; peer != rank; peer = (peer + 1) % size)
        LAD_TRY_MPI(MPI_Irecv(&a->all[peer], bytes, MPI_BYTE, peer, tag, posts->comm,
                              lad_add_request(posts, &a->requests[2 * (size_t)peer + 1])));
    return LAD_OK;
}

lad_err lad_agreement_make(lad_agreement_party party, const lad_intent *mine, size_t n, lad_agreement **out) {
    const bool direct = party.tag >= 0 || party.size == 1;
    const size_t ranks = (size_t)party.size, requests = direct ? 2 * ranks : 1;
    lad_agreement *a = *out =
        lad_reallocate(NULL, sizeof *a + n * ranks * sizeof *mine + requests * sizeof *a->requests, 1);
    LAD_GOT(a);
    a->requests = (lad_request *)(void *)(a->all + n * ranks);
    a->posts = (lad_posts){.comm = party.comm, .rank = party.rank, .size = party.size};
    a->direct = direct;
    a->tag = party.tag;
    a->ways = n;
    memcpy(a->all + n * (size_t)party.rank, mine, n * sizeof *mine);
    return LAD_OK;
}

lad_err lad_agreement_start(lad_agreement *agreement) {
    if (agreement->direct) return post_directly(agreement);
    lad_posts *posts = &agreement->posts;
    return LAD_MPI(MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, agreement->all,
                                  (int)(agreement->ways * sizeof(lad_intent)), MPI_BYTE, posts->comm,
                                  lad_add_request(posts, agreement->requests)));
}

bool lad_agreement_test(lad_agreement *agreement) { return lad_complete_posts(&agreement->posts, false); }

/// How each of two ranks differs from the other.
typedef struct {
    lad_err code;
    lad_phrase first, second;
} difference;

static lad_phrase option_phrase(const lad_intent *intent, unsigned bit) {
    static const char *const names[] = {".async", ".counts_known", ".large", ".sparse", "LAD_IN_PLACE", "lad_object"};
    return lad_phrase_of("%s %s", intent->options & bit ? "uses" : "does not use", names[__builtin_ctz(bit)]);
}

static lad_phrase data_phrase(const lad_intent *intent) {
    if (intent->block == LAD_NO_BLOCK) return lad_phrase_of("has %s", intent->label.element);
    return lad_phrase_of("has %s", lad_label_amount(&intent->label, intent->block).text);
}

#define DIFFER(code, format, member) \
    (difference) { code, lad_phrase_of(format, a->member), lad_phrase_of(format, b->member) }

static bool differ_in_call(const lad_intent *a, const lad_intent *b, difference *d) {
    const unsigned options = a->options ^ b->options;
    if (strcmp(a->call, b->call) != 0)
        *d = DIFFER(LAD_ERR_MISMATCH, "calls %s", call);
    else if (a->root != b->root && b->root != LAD_OTHER_ROOT)
        *d = DIFFER(LAD_ERR_MISMATCH, "has root %d", root);
    else if (strcmp(a->op, b->op) != 0)
        *d = DIFFER(LAD_ERR_MISMATCH, "applies %s", op);
    else if (options)
        *d = (difference){LAD_ERR_MISMATCH, option_phrase(a, options & -options), option_phrase(b, options & -options)};
    else
        return false;
    return true;
}

static bool differ_in_data(const lad_intent *a, const lad_intent *b, difference *d) {
    if (a->label.item && b->label.item && !lad_same_pattern(&a->type, &b->type))
        *d = (difference){LAD_ERR_TYPE, data_phrase(a), data_phrase(b)};
    else if (a->block != b->block)
        *d = (difference){LAD_ERR_SIZE, data_phrase(a), data_phrase(b)};
    else if (a->shares != b->shares)
        *d = (difference){LAD_ERR_SIZE, {"divides its data in one way"}, {"in another"}};
    else
        return false;
    return true;
}

static const lad_intent *intent_of(const lad_agreement *a, int rank, size_t way) {
    return &a->all[(size_t)rank * a->ways + way];
}

static lad_err report(const lad_agreement *a, int first, int second, const difference *d) {
    lad_set_error(d->code, "rank %d %s at %s, but rank %d %s at %s%s", first, d->first.text,
                  lad_label_place(&intent_of(a, first, 0)->label).text, second, d->second.text,
                  lad_label_place(&intent_of(a, second, 0)->label).text,
                  a->ways > 1 ? " (these ranks count through both groups)" : "");
    if (a->posts.rank != first) lad_mark_secondary();
    return d->code;
}

/// The lowest rank that was refused, or the number of ranks.
static int first_refused(const lad_agreement *a) {
    int rank = 0;
    while (rank < a->posts.size && !intent_of(a, rank, 0)->refusal) rank++;
    return rank;
}

static lad_err judge_calls(const lad_agreement *a) {
    difference d;
    int first = 0;
    while (first < a->posts.size - 1 && intent_of(a, first, 0)->root == LAD_OTHER_ROOT) first++;
    const lad_intent *x = intent_of(a, first, 0), *root = a->ways > 1 && x->root >= 0 ? intent_of(a, x->root, 0) : x;
    if (root->root != x->root && strcmp(root->call, x->call) == 0)
        return report(a, first, x->root,
                      &(difference){LAD_ERR_MISMATCH,
                                    lad_phrase_of("takes rank %d for the root", x->root),
                                    {"does not pass MPI_ROOT"}});
    for (int rank = 0; rank < a->posts.size; rank++)
        if (differ_in_call(x, intent_of(a, rank, 0), &d)) return report(a, first, rank, &d);
    return LAD_OK;
}

static lad_err judge_data(const lad_agreement *a, size_t way) {
    difference d;
    int typed = 0;
    uint64_t balance = 0;
    while (typed < a->posts.size - 1 && !intent_of(a, typed, way)->label.item) typed++;
    for (int rank = 0; rank < a->posts.size; balance += intent_of(a, rank++, way)->balance) {
        const lad_intent *x = intent_of(a, typed, way), *y = intent_of(a, rank, way);
        if (x != y && !x->idle && !y->idle && differ_in_data(x, y, &d)) return report(a, typed, rank, &d);
    }
    if (!balance) return LAD_OK;
    lad_set_error(LAD_ERR_SIZE,
                  "some rank expects a block of another size than its sender gives (rank 0 is at %s); a blocking call "
                  "without .counts_known says which",
                  lad_label_place(&a->all->label).text);
    if (a->posts.rank) lad_mark_secondary();
    return LAD_ERR_SIZE;
}

static lad_err judge(const lad_agreement *a) {
    const int refused = first_refused(a);
    if (intent_of(a, a->posts.rank, 0)->refusal) return LAD_OK;
    if (refused < a->posts.size) {
        const lad_intent *intent = intent_of(a, refused, 0);
        lad_set_error(intent->refusal, "rank %d's %s at %s was refused: %s", refused, intent->call,
                      lad_label_place(&intent->label).text, lad_strerror(intent->refusal));
        lad_mark_secondary();
        return intent->refusal;
    }
    LAD_TRY(judge_calls(a));
    for (size_t way = 0; way < a->ways; way++) LAD_TRY(judge_data(a, way));
    return LAD_OK;
}

lad_err lad_agreement_result(const lad_agreement *agreement) {
    LAD_TRY(lad_posts_result(&agreement->posts));
    return judge(agreement);
}

bool lad_agreement_is_secondary(const lad_agreement *agreement) {
    return !agreement->posts.pending && first_refused(agreement) < agreement->posts.rank;
}

lad_phrase lad_agreement_missing(const lad_agreement *agreement) {
    const lad_posts *posts = &agreement->posts;
    if (!agreement->direct && posts->size > 2) return lad_phrase_of("all ranks to call it");
    const ptrdiff_t peer = agreement->direct ? (posts->pending - agreement->requests) / 2 : 1 - posts->rank;
    return lad_phrase_of("rank %td to call it too", peer);
}

void lad_agreement_free(lad_agreement *agreement) {
    if (!agreement || !lad_pending_request(&agreement->posts)) {
        free(agreement);
        return;
    }
    pthread_mutex_lock(&lock);
    for (lad_agreement **link = &abandoned, *old; (old = *link);) {
        if (lad_agreement_test(old)) {
            *link = old->next;
            free(old);
        } else {
            link = &old->next;
        }
    }
    agreement->next = abandoned;
    abandoned = agreement;
    pthread_mutex_unlock(&lock);
}
