#include "check/state.h"

#include "bridge/wire.h"

#include <stdlib.h>

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static lad_check_state *states;
static lad_phrase lost_message; ///< the first that went with its communicator

static void destroy_state(lad_attachment *attachment) {
    lad_check_state *state = (lad_check_state *)attachment;
    const lad_phrase waiting = lad_describe_waiting_message(state);
    pthread_mutex_lock(&registry_lock);
    if (!*lost_message.text) lost_message = waiting;
    lad_check_state **link = &states;
    while (*link != state) link = &(*link)->next;
    *link = state->next;
    pthread_mutex_unlock(&registry_lock);
    for (lad_unexpected_message *unexpected = state->unexpected_queue, *next; unexpected; unexpected = next) {
        next = unexpected->next;
        free(unexpected);
    }
    if (state->private_comm != MPI_COMM_NULL) MPI_Comm_free(&state->private_comm);
    pthread_mutex_destroy(&state->lock);
    free(state);
}

static lad_err find_state(MPI_Comm comm, lad_check_state **out) {
    for (*out = states; *out; *out = (*out)->next)
        if ((*out)->comm == comm) return LAD_OK;
    lad_check_state *state = lad_allocate(1, sizeof *state);
    LAD_GOT(state);
    *state =
        (lad_check_state){.attachment = {destroy_state}, .next = states, .comm = comm, .private_comm = MPI_COMM_NULL};
    pthread_mutex_init(&state->lock, NULL);
    const lad_err err = LAD_MPI(MPI_Comm_set_attr(comm, lad_library.check_key, state));
    if (err)
        free(state);
    else
        *out = states = state;
    return err;
}

lad_err lad_check_state_of(MPI_Comm comm, lad_check_state **out) {
    pthread_mutex_lock(&registry_lock);
    const lad_err err = find_state(comm, out);
    pthread_mutex_unlock(&registry_lock);
    return err;
}

static lad_err receive_message(MPI_Message *message, const MPI_Status *status, lad_unexpected_message **out) {
    lad_arena arena;
    lad_arena_init(&arena);
    lad_wire w;
    size_t size = 0;
    lad_err err = lad_message_size(status, &size);
    lad_unexpected_message *unexpected = err ? NULL : lad_reallocate(NULL, sizeof *unexpected + size, 1);
    err = unexpected ? lad_wire_message(&arena, unexpected->bytes, size, LAD_MIXED, &w) : LAD_ERR_NO_MEMORY;
    if (err)
        lad_message_drop(message, size);
    else
        err = LAD_MPI(MPI_Mrecv(w.address, w.count, w.type, message, MPI_STATUS_IGNORE));
    lad_arena_free(&arena);
    if (err) {
        free(unexpected);
        return err;
    }
    *unexpected = (lad_unexpected_message){NULL, status->MPI_SOURCE, status->MPI_TAG, size};
    *out = unexpected;
    return LAD_OK;
}

static lad_err fetch(const lad_check_state *state, int source, int tag, lad_unexpected_message **out) {
    MPI_Message message;
    MPI_Status status;
    int found = 0;
    LAD_TRY_MPI(MPI_Improbe(source, tag, state->comm, &found, &message, &status));
    return found ? receive_message(&message, &status, out) : LAD_OK;
}

/// The link to the first match, or the one that ends the unexpected_queue.
static lad_unexpected_message **search(lad_check_state *state, int source, int tag) {
    lad_unexpected_message **link = &state->unexpected_queue;
    while (*link &&
           ((source != MPI_ANY_SOURCE && source != (*link)->source) || (tag != MPI_ANY_TAG && tag != (*link)->tag)))
        link = &(*link)->next;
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

static lad_err look(const lad_check_state *state, int source, int tag, bool *found, MPI_Status *status, size_t *size) {
    int flag = 0;
    LAD_TRY_MPI(MPI_Iprobe(source, tag, state->comm, &flag, status));
    *found = flag;
    return flag ? lad_message_size(status, size) : LAD_OK;
}

/// A match that may be checked is moved to the unexpected_queue; and so, to keep their order, are those sent before it.
static lad_err peek(lad_check_state *state, int source, int tag, bool *found, MPI_Status *status, size_t *size,
                    lad_check_record *record) {
    lad_unexpected_message **link;
    while (!*(link = search(state, source, tag))) {
        MPI_Status first;
        size_t first_size = 0;
        LAD_TRY(look(state, source, tag, found, status, size));
        if (!*found || !lad_may_have_record(*size)) return LAD_OK;
        LAD_TRY(look(state, status->MPI_SOURCE, MPI_ANY_TAG, found, &first, &first_size));
        LAD_TRY(
            fetch(state, status->MPI_SOURCE, lad_may_have_record(first_size) ? first.MPI_TAG : status->MPI_TAG, link));
    }
    *found = true;
    status->MPI_SOURCE = (*link)->source;
    status->MPI_TAG = (*link)->tag;
    if (!lad_check_record_read((*link)->bytes, (*link)->size, record))
        *record = (lad_check_record){.size = (*link)->size};
    *size = (size_t)record->size;
    return LAD_OK;
}

static lad_err peek_locked(lad_check_state *state, int source, int tag, bool *found, MPI_Status *status, size_t *size,
                           lad_check_record *record) {
    *record = (lad_check_record){0};
    pthread_mutex_lock(&state->lock);
    const lad_err err = peek(state, source, tag, found, status, size, record);
    pthread_mutex_unlock(&state->lock);
    return err;
}

lad_err lad_peek_message(lad_check_state *state, int source, int tag, bool *found, MPI_Status *status, size_t *size) {
    lad_check_record record;
    return peek_locked(state, source, tag, found, status, size, &record);
}

lad_phrase lad_describe_waiting_message(lad_check_state *state) {
    lad_check_record record;
    MPI_Status status;
    size_t size;
    bool found = false;
    if (peek_locked(state, MPI_ANY_SOURCE, MPI_ANY_TAG, &found, &status, &size, &record) || !found)
        return (lad_phrase){""};
    return lad_phrase_of("a message with tag %d from rank %d is there, sent at %s", status.MPI_TAG, status.MPI_SOURCE,
                         lad_label_place(&record.label).text);
}

lad_err lad_check_all_received(void) {
    lad_check_state *world;
    LAD_TRY(lad_check_state_of(MPI_COMM_WORLD, &world));
    lad_phrase waiting = lost_message; // no other thread may use MPI by now
    for (lad_check_state *state = states; state && !*waiting.text; state = state->next)
        waiting = lad_describe_waiting_message(state);
    LAD_REQUIRE(!*waiting.text, LAD_ERR_STATE, "%s, and was never received", waiting.text);
    return LAD_OK;
}
