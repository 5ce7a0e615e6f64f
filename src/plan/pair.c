#include "plan/pair.h"

#include "context/private.h"
#include "exec/sparse.h"
#include "transport/channel.h"
#include "view/blocks.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int tag;
    size_t number; ///< its position in the stream
    size_t size;
    lad_signature signature;
    lad_axis_order order;
    lad_phrase amount, place;
} offer;

/// What a receiver learns of a stream.
typedef struct {
    int tag; ///< that MPI would carry it with
    lad_shared_address channel;
    offer sends[];
} stream_offer;

static void offer_stream(lad_stream *stream, bool share_memory, stream_offer *out) {
    out->tag = stream->transfer.tag;
    if (share_memory) lad_channel_offer(&stream->transfer, &stream->block, &out->channel);
    for (size_t i = 0; i < stream->payload.n; i++) {
        const lad_message *m = stream->messages[i];
        out->sends[i] = (offer){m->tag,
                                i,
                                m->data->size,
                                lad_data_signature(m->data, m->data->count),
                                m->order,
                                lad_amount(m->data, m->data->size),
                                lad_site_place(m->site)};
    }
}

static lad_err make_offers(lad_arena *arena, const lad_schedule *s, bool share_memory, lad_sparse_exchange *x) {
    const size_t n = (size_t)(s->receives - s->sends);
    lad_blocks lists;
    LAD_TRY(lad_blocks_make(&lists, n, arena));
    for (size_t i = 0; i < n; i++) lists.size[i] = sizeof(stream_offer) + s->sends[i].payload.n * sizeof(offer);
    LAD_TRY(lad_blocks_line_up(&lists));
    char *offers = lad_arena_zeroed(arena, lists.total, 1);
    int *partners = lad_arena_alloc(arena, n, sizeof *partners);
    LAD_GOT(offers && partners);
    for (size_t i = 0; i < n; i++) {
        partners[i] = s->sends[i].transfer.peer;
        offer_stream(&s->sends[i], share_memory, (stream_offer *)(void *)(offers + lists.offset[i]));
    }
    x->in = (lad_wire_blocks){offers, n, lists.size, lists.offset, LAD_BYTE, 0};
    x->partners = partners;
    return LAD_OK;
}

static stream_offer *offer_in(const lad_parcel *parcel) { return (stream_offer *)(void *)parcel->bytes; }

static int offers_by_tag(const void *a, const void *b) {
    const offer *x = a, *y = b;
    return x->tag != y->tag ? (x->tag > y->tag) - (x->tag < y->tag) : (x->number > y->number) - (x->number < y->number);
}

static int messages_by_tag(const void *a, const void *b) {
    const lad_message *x = *(const lad_message *const *)a, *y = *(const lad_message *const *)b;
    return x->tag != y->tag ? (x->tag > y->tag) - (x->tag < y->tag) : (x > y) - (x < y);
}

static lad_phrase tag_phrase(int tag) {
    if (tag >= 0) return lad_phrase_of("tag %d", tag);
    return lad_phrase_of(tag == LAD_MOVE_TAG ? "part of a distributed array" : tag % 2 ? "ghosts to reduce" : "a halo");
}

static const char *advice(int tag) {
    return tag >= 0              ? ""
           : tag == LAD_MOVE_TAG ? ": all ranks need the same distributions and .root"
                                 : ": all ranks need the same calls, widths and .corners";
}

/// Fails for a send or a receive that has no partner, or for one of each. Both may be NULL.
static lad_err unmatched(const offer *send, const lad_message *receive, int sender, int receiver) {
    if (send && !receive)
        return LAD_FAIL(LAD_ERR_MISMATCH, "rank %d sends %s at %s, but rank %d has no receive for it%s", sender,
                        tag_phrase(send->tag).text, send->place.text, receiver, advice(send->tag));
    if (!receive) return LAD_OK;
    if (!send)
        return LAD_FAIL(LAD_ERR_MISMATCH, "rank %d receives %s at %s, but rank %d has no send for it%s", receiver,
                        tag_phrase(receive->tag).text, lad_site_place(receive->site).text, sender,
                        advice(receive->tag));
    return LAD_FAIL(LAD_ERR_MISMATCH, "rank %d sends %s at %s, but rank %d receives %s at %s", sender,
                    tag_phrase(send->tag).text, send->place.text, receiver, tag_phrase(receive->tag).text,
                    lad_site_place(receive->site).text);
}

static lad_err check_pair(const offer *send, const lad_message *receive, int receiver) {
    const lad_data *data = receive->data;
    LAD_REQUIRE(send->size == data->size && lad_same_signature(send->signature, lad_data_signature(data, data->count)),
                send->size == data->size ? LAD_ERR_TYPE : LAD_ERR_SIZE,
                "rank %d expects %s at %s, but rank %d sends %s at %s", receiver, lad_amount(data, data->size).text,
                lad_site_place(receive->site).text, receive->peer, send->amount.text, send->place.text);
    return LAD_OK;
}

/// Walks both lists by tag, and remembers the first of each that has no partner.
static lad_err match_stream(lad_arena *arena, int rank, lad_stream *stream, const lad_parcel *parcel) {
    offer *offers = offer_in(parcel)->sends;
    const size_t n = stream->payload.n, noffers = (parcel->size - sizeof(stream_offer)) / sizeof *offers;
    lad_message **sorted = lad_arena_alloc(arena, n, sizeof(lad_message *));
    LAD_GOT(sorted);
    memcpy(sorted, stream->messages, n * sizeof(lad_message *));
    qsort(sorted, n, sizeof(lad_message *), messages_by_tag);
    qsort(offers, noffers, sizeof *offers, offers_by_tag);

    const offer *lone_send = NULL;
    const lad_message *lone_receive = NULL;
    for (size_t i = 0, k = 0; i < noffers || k < n;) {
        if (k == n || (i < noffers && offers[i].tag < sorted[k]->tag)) {
            lone_send = lone_send ? lone_send : &offers[i];
            i++;
        } else if (i == noffers || offers[i].tag > sorted[k]->tag) {
            lone_receive = lone_receive ? lone_receive : sorted[k];
            k++;
        } else {
            LAD_TRY(check_pair(&offers[i++], sorted[k++], rank));
        }
    }
    LAD_TRY(unmatched(lone_send, lone_receive, parcel->source, rank));
    for (size_t i = 0; i < n && i < noffers; i++) {
        stream->messages[offers[i].number] = sorted[i];
        lad_data_reorder(sorted[i]->data, &sorted[i]->order, offers[i].order);
    }
    return LAD_OK;
}

static void accept_stream(lad_stream *stream, const stream_offer *offered) {
    stream->transfer.tag = offered->tag;
    if (lad_shared_attach(&offered->channel, &stream->block)) lad_channel_use(&stream->transfer, true, &stream->block);
}

static lad_err match(lad_arena *arena, const lad_schedule *s, const lad_parcel *parcels, size_t n) {
    const int rank = s->op.posts.rank;
    size_t next = 0;
    for (lad_stream *stream = s->receives; stream < s->end; stream++, next++) {
        const int peer = stream->transfer.peer;
        if (next < n && parcels[next].source < peer) break;
        if (next == n || parcels[next].source > peer) return unmatched(NULL, *stream->messages, peer, rank);
        LAD_TRY(match_stream(arena, rank, stream, &parcels[next]));
        accept_stream(stream, offer_in(&parcels[next]));
    }
    return next == n ? LAD_OK : unmatched(offer_in(&parcels[next])->sends, NULL, parcels[next].source, rank);
}

lad_err lad_schedule_pair(lad_operation *commit, lad_schedule *s, bool share_memory, lad_err local) {
    lad_sparse_exchange x = {.out_basic = LAD_BYTE};
    lad_err err = lad_exchange_sparse(commit, &x, local ? local : make_offers(&commit->arena, s, share_memory, &x));
    if (!err) err = local ? local : match(&commit->arena, s, x.parcels, x.n);
    err = lad_share_error(commit->context->merged_comm, err);
    if (err || local) return err;
    // Every receiver has had its chance to attach by now.
    for (lad_stream *stream = s->sends; stream < s->receives; stream++) {
        const bool attached = lad_shared_is_attached(&stream->block);
        stream->fell_back = share_memory && !attached && lad_suits_channel(&stream->transfer);
        if (attached)
            lad_channel_use(&stream->transfer, false, &stream->block);
        else
            lad_shared_withdraw(&stream->block);
    }
    return LAD_OK;
}
