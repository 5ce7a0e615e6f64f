/* The MPI transport: a payload is one message, which a plain MPI program can send or receive. */
#include "transport/message.h"

#include "bridge/bounded.h"
#include "bridge/route.h"
#include "transport/arrival.h"
#include "view/fit.h"

static lad_err prepare_wire(lad_transfer *t, bool by_datatype) {
    lad_payload *payload = t->payload;
    lad_arena *arena = t->posts->arena;
    lad_node *held;
    t->by_datatype = by_datatype;
    if (by_datatype) return lad_wire_in_place(arena, payload->portions->data, &t->wire, &held);
    LAD_TRY(lad_payload_place(payload, t->flags, arena));
    LAD_TRY(lad_wire_message(arena, payload->bytes, payload->size, payload->basic, &t->wire));
    const bool bounded = t->flags & LAD_BOUNDED && payload->staged && !payload->on_device;
    return bounded ? lad_bound_wire(payload->size, &t->wire) : LAD_OK;
}

/// A transfer in the background is taken to be part of an exchange.
static bool is_one_way(const lad_transfer *t) { return (t->flags & (LAD_MAY_BLOCK | LAD_BOTH_WAYS)) == LAD_MAY_BLOCK; }

/// A peer on this machine reads a long message straight from the staging, and then has that in its cache. A one-way
/// send is mostly followed by a receive into the same staging, which takes it back.
static lad_err prepare_packed_send(lad_transfer *t) {
    enum { CACHED = 2 << 20 };
    const lad_data *data = t->payload->portions->data;
    LAD_TRY(prepare_wire(t, false));
    const bool read_by_peer =
        t->payload->staged && data->size >= LAD_PROBE_FROM && data->size <= CACHED && !is_one_way(t);
    if (!read_by_peer || lad_has_many_members(data)) return LAD_OK; // each piece walks a join anew
    return lad_reserve_bounce(&t->bounce, data, lad_engine_chunk_size(data, false), t->posts->arena);
}

static lad_err prepare_send(lad_transfer *t) {
    const lad_data *data = t->payload->portions->data;
    if (t->flags & LAD_REPEATED) return prepare_wire(t, false);
    const bool copy = t->flags & LAD_FORCE_COPY;
    if (!LAD_ON_MPICH || !lad_must_send_datatype(data))
        return !copy && lad_prefers_datatype(data, is_one_way(t)) ? prepare_wire(t, true) : prepare_packed_send(t);
    t->by_datatype = true;
    LAD_TRY(lad_wire_with_gaps(t->posts->arena, data, copy, &t->wire));
    return t->wire.type == MPI_DATATYPE_NULL ? prepare_packed_send(t) : LAD_OK;
}

static lad_err pack(lad_transfer *t) {
    const lad_portion *all = t->payload->portions;
    if (t->flags & LAD_PREPACKED) return lad_payload_expose(t->payload);
    if (t->flags & LAD_REPEATED || !t->bounce.size) return lad_payload_pack(t->payload);
    for (size_t at = 0; at < all->size; at += t->bounce.size) {
        const size_t n = lad_min_size(t->bounce.size, all->size - at);
        LAD_TRY(lad_pack_for_peer(&t->bounce, (lad_portion){all->data, at, n, all->packed + at, false, NULL}));
    }
    return LAD_OK;
}

lad_err lad_post_send(lad_transfer *t) {
    const lad_wire w = t->wire;
    const MPI_Comm comm = t->posts->comm;
    const bool synchronous = t->flags & LAD_SYNCHRONOUS;
    if (t->flags & LAD_MAY_BLOCK)
        return LAD_MPI((synchronous ? MPI_Ssend : MPI_Send)(w.address, w.count, w.type, t->peer, t->tag, comm));
    MPI_Request *request = lad_add_request(t->posts, &t->request);
    return LAD_MPI((synchronous ? MPI_Issend : MPI_Isend)(w.address, w.count, w.type, t->peer, t->tag, comm, request));
}

static lad_err start_send(lad_transfer *t) {
    lad_note(0, t->by_datatype ? LAD_USED_DATATYPE : 0);
    if (t->by_datatype) return lad_post_send(t);
    LAD_TRY(pack(t));
    t->wire.address = t->payload->bytes;
    return lad_post_send(t);
}

/// Where a failure would be hidden, a probe is also the only way to find a message that is too long.
static bool probes_first(const lad_transfer *t) {
    return t->flags & LAD_MAY_BLOCK &&
           (t->output->vec || t->flags & (LAD_PARTIAL | LAD_ONE_TRY) || t->output->size >= LAD_PROBE_FROM ||
            lad_must_probe_for(t->peer) || (lad_library.hides_errors && lad_library.threaded));
}

/// Between machines, MPI_Mrecv fails from MPICH 4.3 on with a datatype if a fragment ends inside a number.
static bool receives_by_datatype(const lad_transfer *t) {
    if (LAD_MAYBE_NEW_MPICH && probes_first(t) && !lad_needs_datatype(t->output)) return false;
    return !(t->flags & LAD_FORCE_COPY) && lad_prefers_datatype(t->output, is_one_way(t));
}

static lad_err prepare_repeated(lad_transfer *t) {
    const lad_data *data = t->payload->portions->data;
    if ((t->flags & (LAD_FRUGAL | LAD_FORCE_COPY)) != LAD_FRUGAL || data->contiguous) return prepare_wire(t, false);
    t->by_datatype = true;
    t->payload->staged = false;
    return lad_wire_bytes_in_place(t->posts->arena, data, &t->wire);
}

/// A blocking receive does that while the message is still on its way.
static lad_err choose_kernel(lad_transfer *t) {
    const bool waits = (t->flags & (LAD_MAY_BLOCK | LAD_ONE_TRY)) == LAD_MAY_BLOCK;
    if (!waits || t->output->vec || t->output->dense) return LAD_OK;
    return lad_engine_prepare(t->output, true, t->posts->arena, &t->payload->only.plan);
}

static lad_err prepare_receive(lad_transfer *t) {
    if (t->flags & LAD_REPEATED) return prepare_repeated(t);
    if (probes_first(t)) return LAD_OK; // a failure must wait until it can drop the message
    LAD_TRY(choose_kernel(t));
    LAD_TRY(lad_offer_room(t));
    t->flags |= LAD_BOUNDED;
    if (!t->output->vec) return prepare_wire(t, receives_by_datatype(t));
    // MPI leaves the gaps of a vector's new elements as they are, and nobody knows yet how many those will be.
    const bool by_datatype = lad_needs_datatype(t->output);
    if (by_datatype) lad_clear_reserved(t->output, t->output->size);
    return prepare_wire(t, by_datatype);
}

static lad_err expose(lad_transfer *t) {
    lad_note(0, t->by_datatype ? LAD_USED_DATATYPE : 0);
    if (t->by_datatype && t->flags & LAD_REPEATED) t->wire.address = t->payload->portions->data->base;
    if (t->by_datatype) return LAD_OK;
    LAD_TRY(lad_payload_expose(t->payload));
    t->wire.address = t->payload->bytes;
    return LAD_OK;
}

/// A receive that takes only one size has its wire ready before the message comes.
static lad_err probe_and_receive(lad_transfer *t) {
    const bool knows_size = !t->output->vec && !(t->flags & (LAD_PARTIAL | LAD_ONE_TRY));
    const bool by_datatype = knows_size && receives_by_datatype(t);
    lad_err err = by_datatype ? LAD_OK : choose_kernel(t);
    if (!err && knows_size) err = prepare_wire(t, by_datatype);
    lad_match match;
    LAD_TRY(lad_match_message(t->posts->comm, t->peer, t->tag, !(t->flags & LAD_ONE_TRY), &match));
    if (!match.envelope.found) return LAD_OK;
    t->arrival = match.envelope;
    if (!err) err = lad_accept_arrival(t, false);
    if (!err && !knows_size) err = prepare_wire(t, receives_by_datatype(t));
    if (!err) err = expose(t);
    return lad_receive_or_drop(&match, err, &t->wire);
}

lad_err lad_post_receive(lad_transfer *t) {
    const lad_wire w = t->wire;
    const MPI_Comm comm = t->posts->comm;
    t->posted = true;
    if (t->flags & LAD_MAY_BLOCK) {
        t->request.code = MPI_SUCCESS;
        t->request.cancelled = false;
        const lad_err err = LAD_MPI(MPI_Recv(w.address, w.count, w.type, t->peer, t->tag, comm, &t->request.status));
        return err ? lad_explain_truncation(t->output, err) : LAD_OK;
    }
    LAD_TRY_MPI(MPI_Irecv(w.address, w.count, w.type, t->peer, t->tag, comm, lad_add_request(t->posts, &t->request)));
    t->request.may_cancel = true;
    return LAD_OK;
}

static lad_err start_receive(lad_transfer *t) {
    if (probes_first(t)) return probe_and_receive(t);
    LAD_TRY(expose(t));
    return lad_post_receive(t);
}

lad_err lad_read_posted(lad_transfer *t) {
    const lad_request *request = &t->request;
    if (request->code) return lad_explain_truncation(t->payload->portions->data, lad_request_result(request));
    LAD_TRY(lad_check_not_withdrawn(request));
    return lad_read_envelope(&request->status, &t->arrival);
}

/// A plan unpacks each stream as soon as it is there, so it needs to know.
static lad_err progress_receive(lad_transfer *t, bool may_block) {
    if (!(t->flags & LAD_REPEATED)) {
        t->done = true;
        return LAD_OK;
    }
    t->done = lad_complete_request(&t->request, may_block);
    return t->done && !t->request.code ? lad_read_envelope(&t->request.status, &t->arrival) : LAD_OK;
}

/// Only a halo without a plan can find a size that was not agreed on.
static lad_err finish_repeated(const lad_transfer *t) {
    const lad_payload *payload = t->payload;
    const lad_err err = lad_request_result(&t->request);
    if (err ? err != LAD_ERR_TRUNCATE : t->arrival.size == payload->size) return err;
    const bool more = err || t->arrival.size > payload->size;
    if (!err) lad_set_mpi_code(0);
    return lad_reword_error(LAD_ERR_SIZE, "%s expects %zu bytes from rank %d, which sent %s",
                            LAD_NAME(payload->portions->data), payload->size, t->peer, more ? "more" : "fewer");
}

static lad_err finish_receive(lad_transfer *t) {
    if (t->flags & LAD_REPEATED) return finish_repeated(t);
    if (!t->posted) return LAD_OK;
    LAD_TRY(lad_read_posted(t));
    return lad_accept_arrival(t, false);
}

static lad_err probe(lad_transfer *t) { return lad_probe_message(t->posts->comm, t->peer, t->tag, true, &t->arrival); }

const lad_transport lad_mpi_transport = {
    .send = {prepare_send, .start = start_send},
    .receive = {prepare_receive, start_receive, progress_receive, finish_receive},
    .probe = {.start = probe},
};
