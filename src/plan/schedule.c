#include "plan/schedule.h"

#include "view/overlap.h"

#include <stdlib.h>

/// Sends before receives, then by peer, then as recorded.
static int by_stream(const void *a, const void *b) {
    const lad_message *x = *(const lad_message *const *)a, *y = *(const lad_message *const *)b;
    if (x->receive != y->receive) return x->receive - y->receive;
    return x->peer != y->peer ? (x->peer > y->peer) - (x->peer < y->peer) : (x > y) - (x < y);
}

static bool begins_stream(lad_message *const *sorted, size_t i) {
    return !i || sorted[i]->peer != sorted[i - 1]->peer || sorted[i]->receive != sorted[i - 1]->receive;
}

static void begin_stream(lad_schedule *s, lad_message **messages, lad_portion *portions, int tag) {
    const lad_message *first = *messages;
    lad_stream *stream = s->end++;
    *stream = (lad_stream){.transfer = {.steps = first->receive ? &lad_mpi_transport.receive : &lad_mpi_transport.send,
                                        .context = s->op.context,
                                        .posts = &s->op.posts,
                                        .peer = first->peer,
                                        .tag = tag,
                                        .flags = LAD_REPEATED,
                                        .payload = &stream->payload},
                           .payload = {.portions = portions, .basic = LAD_BYTE},
                           .messages = messages};
    if (!first->receive) s->receives = s->end;
}

lad_err lad_schedule_make(lad_schedule *s, const lad_plan_state *plan, int tag, lad_arena *arena) {
    lad_message **sorted = lad_arena_alloc(arena, plan->messages.len, sizeof(lad_message *));
    LAD_GOT(sorted);
    size_t n = 0, nstreams = 0;
    for (size_t i = 0; i < plan->messages.len; i++)
        if (lad_messages(plan)[i].peer != MPI_PROC_NULL && !lad_messages(plan)[i].own)
            sorted[n++] = &lad_messages(plan)[i];
    qsort(sorted, n, sizeof(lad_message *), by_stream);
    for (size_t i = 0; i < n; i++) nstreams += begins_stream(sorted, i);

    lad_portion *portions = lad_arena_alloc(arena, n, sizeof *portions);
    s->plan = plan;
    s->sends = s->receives = s->end = lad_arena_alloc(arena, nstreams, sizeof *s->sends);
    LAD_GOT(portions && s->sends);
    bool overflow = false;
    for (size_t i = 0; i < n; i++) {
        if (begins_stream(sorted, i)) begin_stream(s, sorted + i, portions + i, tag);
        lad_payload *payload = &s->end[-1].payload;
        payload->portions[payload->n++] = (lad_portion){.data = sorted[i]->data, .size = sorted[i]->data->size};
        if (sorted[i]->frugal && !sorted[i]->receive) s->end[-1].transfer.flags |= LAD_FRUGAL;
        payload->size = lad_size_add(payload->size, sorted[i]->data->size, &overflow);
    }
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of the plan's messages overflows");
    return LAD_OK;
}

void lad_schedule_adopt(lad_schedule *s, const lad_plan_state *plan) {
    for (lad_stream *stream = s->sends; stream < s->end; stream++) {
        for (lad_message **m = stream->messages; m < stream->messages + stream->payload.n; m++) {
            lad_message *fresh = lad_messages(plan) + (*m - lad_messages(s->plan));
            lad_data_reorder(fresh->data, &fresh->order, (*m)->order);
            *m = fresh;
        }
    }
    s->plan = plan;
}

/// Whether MPI could take the stream where it lies, but for the plan's other messages.
static bool may_lie(const lad_stream *stream) {
    const lad_message *m = *stream->messages;
    const unsigned flags = stream->transfer.flags;
    return !stream->block.memory && stream->payload.size && stream->payload.n == 1 && !(flags & LAD_FORCE_COPY) &&
           (m->data->contiguous || (m->receive && flags & LAD_FRUGAL));
}

/// Whether `view`, which is part of `other`, may read what MPI writes for a stream that lies, or write what it uses.
static bool clashes(const lad_stream *stream, const lad_message *other, const lad_data *view) {
    const lad_message *own = *stream->messages;
    return other != own && !lad_same_call(own, other) && other->peer != MPI_PROC_NULL &&
           (own->receive || other->receive) && lad_may_touch(view, own->data->reach);
}

/// A search that takes longer than a copy is not made.
static bool needs_copy(const lad_schedule *s, const lad_stream *stream) {
    enum { BYTES_COPIED_PER_TEST = 8 };
    const lad_message *messages = lad_messages(s->plan);
    const size_t n = s->plan->messages.len;
    bool clash = stream->payload.size / BYTES_COPIED_PER_TEST < n - 1;
    for (size_t i = 0; i < n && !clash; i++) clash = clashes(stream, &messages[i], messages[i].data);
    return clash;
}

/// Whether a datatype, which stays right when the view moves and is no larger than that, can spare its staging.
static bool suits_a_datatype(const lad_stream *stream) {
    const lad_message *m = *stream->messages;
    return stream->payload.n == 1 && m->frugal && !lad_may_pick(m->data) && !m->data->on_device;
}

static lad_err prepare_stream(lad_schedule *s, lad_stream *stream) {
    lad_payload *payload = &stream->payload;
    const bool receive = stream >= s->receives;
    stream->transfer.flags &= receive ? LAD_REPEATED | LAD_BOUNDED : LAD_REPEATED | LAD_FRUGAL;
    if (receive && suits_a_datatype(stream)) stream->transfer.flags |= LAD_FRUGAL;
    stream->transfer.bounce = stream > s->sends ? stream[-1].transfer.bounce : (lad_bounce){0};
    stream->deliveries = 0;
    for (size_t i = 0; i < payload->n; i++) {
        lad_portion *portion = &payload->portions[i];
        *portion = (lad_portion){.data = stream->messages[i]->data, .size = stream->messages[i]->data->size};
        LAD_TRY(lad_engine_prepare(portion->data, receive, s->op.posts.arena, &portion->plan));
        if (stream->messages[i]->combiner) stream->transfer.flags |= LAD_FORCE_COPY;
        if (lad_combines_on_host(stream->messages[i]->combiner)) stream->transfer.flags |= LAD_HOST_ONLY;
    }
    if (lad_payload_has_device(payload) && !stream->block.memory) stream->transfer.flags |= LAD_PREPACKED;
    if (may_lie(stream) && needs_copy(s, stream)) stream->transfer.flags |= LAD_FORCE_COPY;
    return payload->size ? lad_transfer_prepare(&stream->transfer) : LAD_OK;
}

static int as_recorded(const void *a, const void *b) {
    const lad_message *x = ((const lad_delivery *)a)->message, *y = ((const lad_delivery *)b)->message;
    return (x > y) - (x < y);
}

static lad_err list_deliveries(lad_schedule *s) {
    size_t most = s->nown;
    for (const lad_stream *stream = s->receives; stream < s->end; stream++) most += stream->payload.n;
    LAD_GOT(s->deliveries = lad_arena_alloc(s->op.posts.arena, most, sizeof *s->deliveries));
    s->ndeliveries = 0;
    for (lad_stream *stream = s->receives; stream < s->end; stream++) {
        const lad_portion *portions = stream->payload.portions;
        for (size_t i = 0, start = 0; i < stream->payload.n; start += portions[i++].size) {
            if (!portions[i].size) continue;
            s->deliveries[s->ndeliveries++] = (lad_delivery){stream->messages[i], stream, &portions[i], {start}, false};
            stream->deliveries++;
        }
    }
    for (const lad_own_part *own = s->own; own < s->own + s->nown; own++)
        s->deliveries[s->ndeliveries++] = (lad_delivery){own->message + 1, NULL, &own->receive, {.own = own}, false};
    qsort(s->deliveries, s->ndeliveries, sizeof *s->deliveries, as_recorded);
    return LAD_OK;
}

static lad_err prepare_own_parts(lad_schedule *s) {
    const lad_message *messages = lad_messages(s->plan);
    size_t n = 0;
    for (size_t i = 0; i < s->plan->messages.len; i++) n += messages[i].own && !messages[i].receive;
    LAD_GOT(s->own = lad_arena_alloc(s->op.posts.arena, n, sizeof *s->own));
    for (s->nown = 0; s->nown < n; messages++)
        if (messages->own && !messages->receive)
            LAD_TRY(lad_prepare_own_part(&s->own[s->nown++], messages, s->op.posts.arena));
    return lad_shield_own_parts(s->plan, s->own, n, s->op.posts.arena);
}

static lad_err prepare_batches(lad_schedule *s) {
    const size_t n = s->plan->messages.len;
    s->batch = NULL;
    s->receives_on_device = s->batches_known = false;
    for (size_t i = 0; i < n; i++) {
        const lad_message *m = &lad_messages(s->plan)[i];
        if (!m->data->on_device || m->peer == MPI_PROC_NULL) continue;
        if (!s->batch) LAD_GOT(s->batch = lad_arena_alloc(s->op.posts.arena, n, sizeof *s->batch));
        s->receives_on_device |= m->receive;
    }
    return LAD_OK;
}

lad_err lad_schedule_prepare(lad_schedule *s) {
    LAD_TRY(prepare_batches(s));
    for (lad_stream *stream = s->sends; stream < s->end; stream++) LAD_TRY(prepare_stream(s, stream));
    LAD_TRY(prepare_own_parts(s));
    return list_deliveries(s);
}

lad_err lad_schedule_follow(lad_schedule *s, const lad_message *moved, const lad_data *view) {
    s->batches_known = false;
    for (lad_stream *stream = s->sends; stream < s->end; stream++) {
        if (stream->payload.staged || !may_lie(stream)) continue;
        if (*stream->messages == moved ? !needs_copy(s, stream) : !clashes(stream, moved, view)) continue;
        stream->transfer.flags |= LAD_FORCE_COPY;
        const lad_err err = lad_transfer_prepare(&stream->transfer);
        if (err) stream->transfer.flags &= ~(unsigned)LAD_FORCE_COPY;
        LAD_TRY(err);
    }
    return LAD_OK;
}
