#include "plan/round.h"

#include "view/overlap.h"

/// One launch packs all that is on a device.
static lad_err pack_devices(const lad_schedule *s) {
    size_t n = 0;
    for (const lad_stream *stream = s->sends; stream < s->receives; stream++) {
        const lad_payload *payload = &stream->payload;
        if (!payload->staged || !(stream->transfer.flags & LAD_PREPACKED)) continue;
        for (size_t i = 0; i < payload->n; i++) s->batch[n++] = payload->portions[i];
    }
    for (size_t i = 0; i < s->nown; i++)
        if (s->own[i].send.data->on_device) s->batch[n++] = s->own[i].send;
    return lad_move_all(s->batch, n, false);
}

static lad_err start_stream(lad_stream *stream) {
    stream->delivered = 0;
    stream->transfer.done = true;
    return stream->payload.size ? lad_transfer_start(&stream->transfer) : LAD_OK;
}

static void note_streams(const lad_schedule *s) {
    for (const lad_stream *stream = s->sends; stream < s->end; stream++)
        lad_add_usage(stream->payload.size,
                      (stream->block.memory ? LAD_USED_SHARED_MEMORY : 0U) | (stream->fell_back ? LAD_FELL_BACK : 0U));
}

/// Receives are posted first, then the sends that have the longest way to go.
lad_err lad_round_start(lad_operation *op) {
    lad_schedule *s = (lad_schedule *)op;
    lad_posts_restart(&op->posts);
    s->next = s->next_done = 0;
    if (lad_is_profiling()) note_streams(s);
    if (s->batch) LAD_TRY(pack_devices(s));
    for (lad_stream *stream = s->receives; stream < s->end; stream++) LAD_TRY(start_stream(stream));
    for (lad_stream *stream = s->sends; stream < s->receives; stream++)
        if (!stream->block.memory) LAD_TRY(start_stream(stream));
    for (lad_stream *stream = s->sends; stream < s->receives; stream++)
        if (stream->block.memory) LAD_TRY(start_stream(stream));
    for (size_t i = 0; i < s->nown; i++)
        if (s->own[i].staged && !s->own[i].send.data->on_device) LAD_TRY(lad_move(s->own[i].send, false));
    return LAD_OK;
}

/// MPI failed, or brought another size. The stream's last step will say so.
static bool has_failed(const lad_stream *stream) {
    return stream->transfer.done && stream->transfer.arrival.size != stream->payload.size;
}

static size_t bytes_there(const lad_delivery *d) {
    const size_t arrived = d->stream->transfer.arrival.size;
    const size_t there = arrived > d->start ? lad_min_size(arrived - d->start, d->portion->size) : 0;
    return d->message->combiner ? lad_whole_units(d->message->combiner, d->portion->data, there) : there;
}

/// Bytes `from` to `to` of a delivery, where they have arrived.
static lad_portion piece_of(const lad_delivery *d, size_t from, size_t to) {
    const lad_payload *payload = &d->stream->payload;
    return (lad_portion){d->portion->data, from, to - from, payload->bytes + d->start + from, payload->on_device,
                         d->portion->plan};
}

/// Unpacks what has come of the next delivery, and sets *whole if that was the last of it.
static lad_err deliver(lad_schedule *s, bool may_block, bool *whole) {
    const lad_delivery *d = &s->deliveries[s->next];
    lad_stream *stream = d->stream;
    *whole = true;
    if (!stream) return s->receives_on_device ? LAD_OK : lad_deliver_own_part(d->own);
    if (bytes_there(d) == s->next_done) LAD_TRY(lad_transfer_progress(&stream->transfer, may_block));
    const size_t there = bytes_there(d);
    *whole = there == d->portion->size || has_failed(stream);
    if (there == s->next_done || has_failed(stream) || s->receives_on_device || !stream->payload.staged) {
        s->next_done = there;
        return LAD_OK;
    }
    if (s->op.checks && !s->next_done)
        LAD_TRY(lad_check_indices(d->portion->data)); // an earlier receive may have hit them
    LAD_TRY(lad_unpack_or_combine(d->message->combiner, piece_of(d, s->next_done, there)));
    s->next_done = there;
    // The sooner a channel is free, the likelier the sender is to stay with the area that is in its cache.
    const bool drained = *whole && ++stream->delivered == stream->deliveries;
    return drained && stream->block.memory ? lad_transfer_finish(&stream->transfer) : LAD_OK;
}

lad_err lad_round_progress(lad_operation *op, bool may_block, bool *done) {
    lad_schedule *s = (lad_schedule *)op;
    for (*done = true; s->next < s->ndeliveries; s->next++, s->next_done = 0) {
        LAD_TRY(deliver(s, may_block, done));
        if (!*done) return LAD_OK;
    }
    for (lad_stream *stream = s->sends; stream < s->receives && *done; stream++) {
        LAD_TRY(lad_transfer_progress(&stream->transfer, may_block));
        *done = stream->transfer.done;
    }
    return LAD_OK;
}

/// A launch writes in no particular order, so receives that overlap go in separate ones.
static void find_batches(lad_schedule *s) {
    enum { LATEST = 256 }; // comparing all pairs would make a large plan quadratic
    for (size_t i = 0, first = 0; i < s->ndeliveries; i++) {
        lad_delivery *d = &s->deliveries[i];
        d->overwrites = false;
        for (size_t k = i - lad_min_size(i - first, LATEST); k < i && !d->overwrites; k++)
            d->overwrites = lad_overlap(d->portion->data, s->deliveries[k].portion->data);
        if (d->overwrites) first = i;
    }
    s->batches_known = true;
}

static lad_err unpack_devices(lad_schedule *s) {
    if (!s->batches_known) find_batches(s);
    size_t n = 0;
    for (const lad_delivery *d = s->deliveries; d < s->deliveries + s->ndeliveries; d++) {
        const lad_combiner *combiner = d->message->combiner;
        const bool alone = combiner || (!d->stream && !d->own->staged);
        if (d->overwrites || alone) {
            LAD_TRY(lad_move_all(s->batch, n, true));
            n = 0;
        }
        if (d->stream && (!d->stream->payload.staged || has_failed(d->stream))) continue;
        const lad_portion p = d->stream ? piece_of(d, 0, d->portion->size) : *d->portion;
        if (alone)
            LAD_TRY(d->stream ? lad_combine_into(combiner, p) : lad_deliver_own_part(d->own));
        else
            s->batch[n++] = p;
    }
    return lad_move_all(s->batch, n, true);
}

/// Every stream takes its last step, so that the next round can run after a failure.
lad_err lad_round_finish(lad_operation *op) {
    lad_schedule *s = (lad_schedule *)op;
    lad_err err = s->receives_on_device ? unpack_devices(s) : LAD_OK;
    for (lad_stream *stream = s->receives; stream < s->end; stream++) {
        const lad_err failure = stream->payload.size ? lad_transfer_finish(&stream->transfer) : LAD_OK;
        if (failure) err = failure;
    }
    return err ? err : lad_posts_result(&op->posts);
}

lad_phrase lad_round_awaited(const lad_operation *op) {
    const lad_schedule *s = (const lad_schedule *)op;
    const lad_stream *late = s->next < s->ndeliveries ? s->deliveries[s->next].stream : NULL;
    for (const lad_stream *stream = s->sends; stream < s->end && !late; stream++)
        if (!stream->transfer.done || op->posts.pending == &stream->transfer.request) late = stream;
    return late ? lad_phrase_of("rank %d to start the plan", late->transfer.peer) : lad_phrase_of("the other ranks");
}
