#include "check/state.h"

#include <stdlib.h>

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static lad_check_state *states;
static lad_phrase lost_message; ///< the first that went with its communicator

void lad_check_state_open(lad_check_state *state, MPI_Comm comm, int rank) {
    pthread_mutex_lock(&registry_lock);
    *state = (lad_check_state){.next = states, .comm = comm, .rank = rank, .lock = PTHREAD_MUTEX_INITIALIZER};
    states = state;
    pthread_mutex_unlock(&registry_lock);
}

void lad_check_state_close(lad_check_state *state) {
    const lad_phrase waiting = lad_describe_waiting_message(state);
    pthread_mutex_lock(&registry_lock);
    if (!*lost_message.text) lost_message = waiting;
    lad_check_state **link = &states;
    while (*link != state) link = &(*link)->next;
    *link = state->next;
    pthread_mutex_unlock(&registry_lock);
    for (lad_unexpected_message *message; (message = state->unexpected_queue); free(message))
        state->unexpected_queue = message->next;
    state->comm = MPI_COMM_NULL;
}

static lad_err receive_whole(lad_match *match, lad_unexpected_message **out) {
    const size_t size = match->envelope.size;
    lad_arena arena;
    lad_arena_init(&arena);
    lad_wire wire;
    lad_unexpected_message *message = lad_reallocate(NULL, sizeof *message + size, 1);
    if (message) *message = (lad_unexpected_message){NULL, match->envelope};
    lad_err err = message ? lad_wire_message(&arena, message->bytes, size, LAD_MIXED, &wire) : LAD_ERR_NO_MEMORY;
    err = lad_receive_or_drop(match, err, &wire);
    lad_arena_free(&arena);
    if (err)
        free(message);
    else
        *out = message;
    return err;
}

static lad_err fetch(const lad_check_state *state, int source, int tag, lad_unexpected_message **out) {
    lad_match match;
    LAD_TRY(lad_match_message(state->comm, source, tag, false, &match));
    return match.envelope.found ? receive_whole(&match, out) : LAD_OK;
}

static bool matches(const lad_envelope *envelope, int source, int tag) {
    return (source == MPI_ANY_SOURCE || source == envelope->source) && (tag == MPI_ANY_TAG || tag == envelope->tag);
}

/// The link to the first match, or the one that ends the queue.
static lad_unexpected_message **search(lad_check_state *state, int source, int tag) {
    lad_unexpected_message **link = &state->unexpected_queue;
    while (*link && !matches(&(*link)->envelope, source, tag)) link = &(*link)->next;
    return link;
}

lad_err lad_take_message(lad_check_state *state, int source, int tag, bool from_mpi, lad_unexpected_message **out) {
    pthread_mutex_lock(&state->lock);
    lad_unexpected_message **link = search(state, source, tag);
    *out = *link;
    if (*out) *link = (*out)->next;
    const lad_err err = !*out && from_mpi ? fetch(state, source, tag, out) : LAD_OK;
    pthread_mutex_unlock(&state->lock);
    return err;
}

/// A match that may be checked is moved to the queue; and so, to keep their order, are those sent before it.
static lad_err peek(lad_check_state *state, int source, int tag, lad_envelope *out, lad_check_record *record) {
    lad_unexpected_message **link;
    while (!*(link = search(state, source, tag))) {
        lad_envelope first = {0};
        LAD_TRY(lad_probe_message(state->comm, source, tag, false, out));
        if (!out->found || !lad_may_have_record(out->size)) return LAD_OK;
        LAD_TRY(lad_probe_message(state->comm, out->source, MPI_ANY_TAG, false, &first));
        LAD_TRY(fetch(state, out->source, lad_may_have_record(first.size) ? first.tag : out->tag, link));
    }
    *out = (*link)->envelope;
    if (!lad_check_record_read((*link)->bytes, out->size, record)) *record = (lad_check_record){.size = out->size};
    out->size = (size_t)record->size;
    return LAD_OK;
}

static lad_err peek_locked(lad_check_state *state, int source, int tag, lad_envelope *out, lad_check_record *record) {
    *record = (lad_check_record){0};
    pthread_mutex_lock(&state->lock);
    const lad_err err = peek(state, source, tag, out, record);
    pthread_mutex_unlock(&state->lock);
    return err;
}

lad_err lad_peek_message(lad_check_state *state, int source, int tag, lad_envelope *out) {
    lad_check_record record;
    return peek_locked(state, source, tag, out, &record);
}

lad_phrase lad_describe_waiting_message(lad_check_state *state) {
    lad_check_record record;
    lad_envelope waiting;
    if (state->comm == MPI_COMM_NULL || peek_locked(state, MPI_ANY_SOURCE, MPI_ANY_TAG, &waiting, &record) ||
        !waiting.found)
        return (lad_phrase){""};
    return lad_phrase_of("a message with tag %d from rank %d is there, sent at %s", waiting.tag, waiting.source,
                         lad_label_place(&record.label).text);
}

lad_err lad_check_all_received(void) {
    lad_phrase waiting = lost_message; // no other thread may use MPI by now
    for (lad_check_state *state = states; state && !*waiting.text; state = state->next)
        waiting = lad_describe_waiting_message(state);
    LAD_REQUIRE(!*waiting.text, LAD_ERR_STATE, "%s, and was never received", waiting.text);
    return LAD_OK;
}
