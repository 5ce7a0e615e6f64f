/* The checked transport: a payload travels with a record of what it is. It is received whole into a temporary, and
 * the record is read before the buffer is touched. No step blocks, so that the watchdog can see every wait. */
#include "bridge/bounded.h"
#include "check/tally.h"
#include "transport/arrival.h"
#include "transport/message.h"

#include <stdlib.h>

static lad_err prepare_room(lad_transfer *t, size_t payload, bool receive) {
    const size_t size = lad_checked_size(payload);
    char *message = lad_arena_alloc(t->posts->arena, receive ? lad_bounded_room(size) : size, 1);
    LAD_GOT(message);
    LAD_TRY(lad_wire_message(t->posts->arena, message, size, LAD_MIXED, &t->wire));
    return receive ? lad_bound_wire(size, &t->wire) : LAD_OK;
}

/// A blocking send is synchronous, which finds programs that rely on MPI's buffering.
static lad_err prepare_send(lad_transfer *t) {
    t->flags &= ~(unsigned)LAD_MAY_BLOCK;
    if (!(t->flags & LAD_BACKGROUND)) t->flags |= LAD_SYNCHRONOUS;
    if (!(t->flags & LAD_PLAIN)) return prepare_room(t, t->payload->size, false);
    t->steps = &lad_mpi_transport.send;
    return lad_transfer_prepare(t);
}

static lad_err start_send(lad_transfer *t) {
    const lad_data *data = t->payload->portions->data;
    lad_label label;
    lad_label_make(&label, data->arg.site, data);
    LAD_TRY(lad_check_record_write(t->wire.address, data, &label));
    LAD_TRY(lad_tally_sent(&label, data->arg.site, t->posts->comm, t->posts->rank, t->peer));
    return lad_post_send(t);
}

static lad_err prepare_receive(lad_transfer *t) {
    if (!(t->flags & LAD_BACKGROUND)) return LAD_OK;
    LAD_TRY(lad_offer_room(t));
    // The margin lets a message that is somewhat too long arrive, and say where it is from.
    return prepare_room(t, t->output->size + lad_min_size(t->output->size, 1 << 16), true);
}

static lad_err take(lad_transfer *t, bool from_mpi) {
    LAD_TRY(lad_take_message(&t->context->check, t->peer, t->tag, from_mpi, &t->unexpected));
    if (!t->unexpected) return LAD_OK;
    t->arrival = t->unexpected->envelope;
    return lad_arena_defer(t->posts->arena, free, t->unexpected);
}

/// A background receive must have its place in MPI's order of matching, so it is posted unless a probe has kept its
/// message.
static lad_err start_receive(lad_transfer *t) {
    const bool background = t->flags & LAD_BACKGROUND;
    LAD_TRY(take(t, !background));
    t->done = t->unexpected || background || t->flags & LAD_ONE_TRY;
    return background && !t->unexpected ? lad_post_receive(t) : LAD_OK;
}

static lad_err progress_receive(lad_transfer *t, bool may_block) {
    (void)may_block;
    LAD_TRY(take(t, true));
    t->done = t->unexpected != NULL;
    return LAD_OK;
}

static lad_err mismatch(const lad_transfer *t, const lad_check_record *record) {
    const lad_data *out = t->output;
    const lad_phrase expected = t->flags & LAD_OBJECT ? lad_phrase_of("an object")
                                : out->vec            ? lad_phrase_of("%s", lad_element_name(out))
                                                      : lad_amount(out, out->size);
    return LAD_FAIL(LAD_ERR_TYPE, "%s expects %s, but rank %d sent %s at %s", LAD_NAME(out), expected.text,
                    t->arrival.source, lad_label_amount(&record->label, record->size).text,
                    lad_label_place(&record->label).text);
}

static lad_err open_message(lad_transfer *t, char *message) {
    lad_check_record record;
    const bool has_record = lad_check_record_read(message, t->arrival.size, &record);
    lad_payload_stage_at(t->payload, message, false);
    if (!has_record) return lad_accept_arrival(t, false);
    LAD_TRY(lad_tally_opened(&record.label));
    t->arrival.size = (size_t)record.size;
    if (!lad_check_record_suits(&record, t->output)) return mismatch(t, &record);
    const lad_err err = lad_accept_arrival(t, true);
    return err ? LAD_FAIL(err, "%s (sent at %s)", lad_last_error()->message, lad_label_place(&record.label).text)
               : LAD_OK;
}

static lad_err finish_receive(lad_transfer *t) {
    if (!t->posted) return t->unexpected ? open_message(t, t->unexpected->bytes) : LAD_OK;
    if (t->request.code) LAD_TRY(lad_tally_lost());
    LAD_TRY(lad_read_posted(t));
    return open_message(t, t->wire.address);
}

static lad_err progress_probe(lad_transfer *t, bool may_block) {
    (void)may_block;
    LAD_TRY(lad_peek_message(&t->context->check, t->peer, t->tag, &t->arrival));
    t->done = t->arrival.found;
    return LAD_OK;
}

const lad_transport lad_checked_transport = {
    .send = {prepare_send, .start = start_send},
    .receive = {prepare_receive, start_receive, progress_receive, finish_receive},
    .probe = {.progress = progress_probe},
};
