#include "check/audit.h"

#include "bridge/wire.h"

#include <stdlib.h>

static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static lad_audit *audits;
static lad_phrase lost_letter; ///< the first that went with its communicator

static void destroy_audit(lad_attachment *attachment) {
    lad_audit *audit = (lad_audit *)attachment;
    const lad_phrase waiting = lad_describe_waiting_letter(audit);
    pthread_mutex_lock(&registry_lock);
    if (!*lost_letter.text) lost_letter = waiting;
    lad_audit **link = &audits;
    while (*link != audit) link = &(*link)->next;
    *link = audit->next;
    pthread_mutex_unlock(&registry_lock);
    for (lad_letter *letter = audit->inbox, *next; letter; letter = next) {
        next = letter->next;
        free(letter);
    }
    if (audit->twin != MPI_COMM_NULL) MPI_Comm_free(&audit->twin);
    pthread_mutex_destroy(&audit->lock);
    free(audit);
}

static lad_err find_audit(MPI_Comm comm, lad_audit **out) {
    for (*out = audits; *out; *out = (*out)->next)
        if ((*out)->comm == comm) return LAD_OK;
    lad_audit *audit = lad_allocate(1, sizeof *audit);
    LAD_GOT(audit);
    *audit = (lad_audit){.attachment = {destroy_audit}, .next = audits, .comm = comm, .twin = MPI_COMM_NULL};
    pthread_mutex_init(&audit->lock, NULL);
    const lad_err err = LAD_MPI(MPI_Comm_set_attr(comm, lad_library.audit_key, audit));
    if (err)
        free(audit);
    else
        *out = audits = audit;
    return err;
}

lad_err lad_audit_of(MPI_Comm comm, lad_audit **out) {
    pthread_mutex_lock(&registry_lock);
    const lad_err err = find_audit(comm, out);
    pthread_mutex_unlock(&registry_lock);
    return err;
}

static lad_err receive_letter(MPI_Message *message, const MPI_Status *status, lad_letter **out) {
    lad_arena arena;
    lad_arena_init(&arena);
    lad_wire w;
    size_t size = 0;
    lad_err err = lad_message_size(status, &size);
    lad_letter *letter = err ? NULL : lad_reallocate(NULL, sizeof *letter + size, 1);
    err = letter ? lad_wire_message(&arena, letter->bytes, size, LAD_MIXED, &w) : LAD_ERR_NO_MEMORY;
    if (err)
        lad_message_drop(message, size);
    else
        err = LAD_MPI(MPI_Mrecv(w.address, w.count, w.type, message, MPI_STATUS_IGNORE));
    lad_arena_free(&arena);
    if (err) {
        free(letter);
        return err;
    }
    *letter = (lad_letter){NULL, status->MPI_SOURCE, status->MPI_TAG, size};
    *out = letter;
    return LAD_OK;
}

static lad_err fetch(const lad_audit *audit, int source, int tag, lad_letter **out) {
    MPI_Message message;
    MPI_Status status;
    int found = 0;
    LAD_TRY_MPI(MPI_Improbe(source, tag, audit->comm, &found, &message, &status));
    return found ? receive_letter(&message, &status, out) : LAD_OK;
}

/// The link to the first match, or the one that ends the inbox.
static lad_letter **search(lad_audit *audit, int source, int tag) {
    lad_letter **link = &audit->inbox;
    while (*link &&
           ((source != MPI_ANY_SOURCE && source != (*link)->source) || (tag != MPI_ANY_TAG && tag != (*link)->tag)))
        link = &(*link)->next;
    return link;
}

lad_err lad_take_letter(lad_audit *audit, int source, int tag, bool from_mpi, lad_letter **out) {
    pthread_mutex_lock(&audit->lock);
    lad_letter **link = search(audit, source, tag);
    *out = *link;
    if (*out) *link = (*out)->next;
    const lad_err err = !*out && from_mpi ? fetch(audit, source, tag, out) : LAD_OK;
    pthread_mutex_unlock(&audit->lock);
    return err;
}

static lad_err look(const lad_audit *audit, int source, int tag, bool *found, MPI_Status *status, size_t *size) {
    int flag = 0;
    LAD_TRY_MPI(MPI_Iprobe(source, tag, audit->comm, &flag, status));
    *found = flag;
    return flag ? lad_message_size(status, size) : LAD_OK;
}

/// A match that may be checked is moved to the inbox; and so, to keep their order, are those sent before it.
static lad_err peek(lad_audit *audit, int source, int tag, bool *found, MPI_Status *status, size_t *size,
                    lad_envelope *envelope) {
    lad_letter **link;
    while (!*(link = search(audit, source, tag))) {
        MPI_Status first;
        size_t first_size = 0;
        LAD_TRY(look(audit, source, tag, found, status, size));
        if (!*found || !lad_may_be_enveloped(*size)) return LAD_OK;
        LAD_TRY(look(audit, status->MPI_SOURCE, MPI_ANY_TAG, found, &first, &first_size));
        LAD_TRY(
            fetch(audit, status->MPI_SOURCE, lad_may_be_enveloped(first_size) ? first.MPI_TAG : status->MPI_TAG, link));
    }
    *found = true;
    status->MPI_SOURCE = (*link)->source;
    status->MPI_TAG = (*link)->tag;
    if (!lad_envelope_read((*link)->bytes, (*link)->size, envelope)) *envelope = (lad_envelope){.size = (*link)->size};
    *size = (size_t)envelope->size;
    return LAD_OK;
}

static lad_err peek_locked(lad_audit *audit, int source, int tag, bool *found, MPI_Status *status, size_t *size,
                           lad_envelope *envelope) {
    *envelope = (lad_envelope){0};
    pthread_mutex_lock(&audit->lock);
    const lad_err err = peek(audit, source, tag, found, status, size, envelope);
    pthread_mutex_unlock(&audit->lock);
    return err;
}

lad_err lad_peek_letter(lad_audit *audit, int source, int tag, bool *found, MPI_Status *status, size_t *size) {
    lad_envelope envelope;
    return peek_locked(audit, source, tag, found, status, size, &envelope);
}

lad_phrase lad_describe_waiting_letter(lad_audit *audit) {
    lad_envelope envelope;
    MPI_Status status;
    size_t size;
    bool found = false;
    if (peek_locked(audit, MPI_ANY_SOURCE, MPI_ANY_TAG, &found, &status, &size, &envelope) || !found)
        return (lad_phrase){""};
    return lad_phrase_of("a message with tag %d from rank %d is there, sent at %s", status.MPI_TAG, status.MPI_SOURCE,
                         lad_label_place(&envelope.label).text);
}

lad_err lad_check_all_received(void) {
    lad_audit *world;
    LAD_TRY(lad_audit_of(MPI_COMM_WORLD, &world));
    lad_phrase waiting = lost_letter; // no other thread may use MPI by now
    for (lad_audit *audit = audits; audit && !*waiting.text; audit = audit->next)
        waiting = lad_describe_waiting_letter(audit);
    LAD_REQUIRE(!*waiting.text, LAD_ERR_STATE, "%s, and was never received", waiting.text);
    return LAD_OK;
}
