/* The intents travel by MPI_Iallgather, whichever collective each rank has in mind. Among a few ranks,
 * direct messages on a private communicator are several times faster, once that could be made. */
#include "check/agreement.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_RANKS = 8 };

struct lad_agreement {
    lad_agreement *next; ///< among the abandoned
    lad_check_state *state;
    int rank, size;
    int posted, completed;
    MPI_Request requests[2 * FEW_RANKS];
    bool direct;
    lad_intent all[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lad_agreement *abandoned;

/// The other rank of the i-th direct receive.
static int peer_of(const lad_agreement *a, int i) { return (a->rank + 1 + i) % a->size; }

static lad_err post(lad_agreement *a) {
    const MPI_Comm private_comm = a->state->private_comm;
    const int bytes = sizeof *a->all;
    a->direct = private_comm != MPI_COMM_NULL || a->size == 1;
    if (!a->direct)
        return LAD_MPI(MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, a->all, bytes, MPI_BYTE, a->state->comm,
                                      &a->requests[a->posted++]));
    const int others = a->size - 1;
    for (int i = 0; i < others; i++)
        LAD_TRY_MPI(
            MPI_Isend(&a->all[a->rank], bytes, MPI_BYTE, peer_of(a, i), 0, private_comm, &a->requests[others + i]));
    for (int i = 0; i < others; i++)
        LAD_TRY_MPI(
            MPI_Irecv(&a->all[peer_of(a, i)], bytes, MPI_BYTE, peer_of(a, i), 0, private_comm, &a->requests[i]));
    a->posted = 2 * others;
    return LAD_OK;
}

lad_err lad_agreement_start(lad_check_state *state, const lad_intent *mine, lad_agreement **out) {
    int rank, size;
    LAD_TRY_MPI(MPI_Comm_rank(state->comm, &rank));
    LAD_TRY_MPI(MPI_Comm_size(state->comm, &size));
    lad_agreement *a = *out = lad_reallocate(NULL, sizeof *a + (size_t)size * sizeof *mine, 1);
    LAD_GOT(a);
    *a = (lad_agreement){.state = state, .rank = rank, .size = size};
    a->all[rank] = *mine;
    return post(a);
}

static lad_err advance(lad_agreement *a) {
    for (int done = 1; done && a->completed < a->posted; a->completed += done)
        LAD_TRY_MPI(MPI_Test(&a->requests[a->completed], &done, MPI_STATUS_IGNORE));
    return LAD_OK;
}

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
    else if (a->root != b->root)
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

static lad_err report(const lad_agreement *a, int first, int second, const difference *d) {
    lad_set_error(d->code, "rank %d %s at %s, but rank %d %s at %s", first, d->first.text,
                  lad_label_place(&a->all[first].label).text, second, d->second.text,
                  lad_label_place(&a->all[second].label).text);
    if (a->rank != first) lad_mark_secondary();
    return d->code;
}

/// The lowest rank that was refused, or the number of ranks.
static int first_refused(const lad_agreement *a) {
    int rank = 0;
    while (rank < a->size && !a->all[rank].refusal) rank++;
    return rank;
}

static lad_err judge(const lad_agreement *a) {
    const int refused = first_refused(a);
    if (a->all[a->rank].refusal) return LAD_OK;
    if (refused < a->size) {
        const lad_intent *intent = &a->all[refused];
        lad_set_error(intent->refusal, "rank %d's %s at %s was refused: %s", refused, intent->call,
                      lad_label_place(&intent->label).text, lad_strerror(intent->refusal));
        lad_mark_secondary();
        return intent->refusal;
    }
    difference d;
    int typed = 0;
    uint64_t balance = 0;
    while (typed < a->size - 1 && !a->all[typed].label.item) typed++;
    for (int rank = 1; rank < a->size; rank++)
        if (differ_in_call(a->all, &a->all[rank], &d)) return report(a, 0, rank, &d);
    for (int rank = 0; rank < a->size; balance += a->all[rank++].balance)
        if (rank != typed && differ_in_data(&a->all[typed], &a->all[rank], &d)) return report(a, typed, rank, &d);
    if (!balance) return LAD_OK;
    lad_set_error(LAD_ERR_SIZE,
                  "some rank expects a block of another size than its sender gives (rank 0 is at %s); a blocking call "
                  "without .counts_known says which",
                  lad_label_place(&a->all->label).text);
    if (a->rank) lad_mark_secondary();
    return LAD_ERR_SIZE;
}

lad_err lad_agreement_test(lad_agreement *agreement, bool *done) {
    const lad_err err = advance(agreement);
    *done = err || agreement->completed == agreement->posted;
    return err || !*done ? err : judge(agreement);
}

bool lad_agreement_is_secondary(const lad_agreement *agreement) {
    return agreement->completed == agreement->posted && first_refused(agreement) < agreement->rank;
}

lad_phrase lad_agreement_missing(const lad_agreement *agreement) {
    const bool known = agreement->direct || agreement->size == 2;
    return known ? lad_phrase_of("rank %d to call it too",
                                 peer_of(agreement, agreement->completed % (agreement->size - 1)))
                 : lad_phrase_of("all ranks to call it");
}

lad_err lad_agreement_go_direct(const lad_agreement *agreement) {
    if (agreement->direct || agreement->size > FEW_RANKS) return LAD_OK;
    return lad_private_copy(agreement->state->comm, &agreement->state->private_comm);
}

void lad_agreement_free(lad_agreement *agreement) {
    if (!agreement || agreement->completed == agreement->posted) {
        free(agreement);
        return;
    }
    pthread_mutex_lock(&lock);
    for (lad_agreement **link = &abandoned, *old; (old = *link);) {
        if (advance(old) || old->completed < old->posted) {
            link = &old->next;
        } else {
            *link = old->next;
            free(old);
        }
    }
    agreement->next = abandoned;
    abandoned = agreement;
    pthread_mutex_unlock(&lock);
}
