/* Pairing at commit. Every rank offers its peers a list of its sends; each receiver matches them by tag and order. */
#include "comm/sparse.h"
#include "plan/schedule.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int tag;
    size_t number; ///< its position in the stream
    size_t size, channel_offset;
    lad_signature signature;
    lad_phrase amount, place;
} offer;

static lad_err make_offers(lad_arena *arena, const lad_schedule *s, lad_wire_blocks *blocks, int **partners) {
    size_t nstreams = 0, noffers = 0;
    for (; nstreams < s->nstreams && !s->streams[nstreams].receive; nstreams++)
        noffers += s->streams[nstreams].nsegments;
    lad_blocks lists;
    offer *offers = lad_arena_zeroed(arena, noffers, sizeof *offers), *next = offers;
    *partners = lad_arena_alloc(arena, nstreams, sizeof **partners);
    LAD_GOT(offers && *partners);
    LAD_TRY(lad_blocks_make(&lists, nstreams, arena));
    for (size_t i = 0; i < nstreams; i++) {
        const lad_stream *stream = &s->streams[i];
        (*partners)[i] = stream->peer;
        lists.size[i] = stream->nsegments * sizeof *offers;
        for (size_t k = 0; k < stream->nsegments; k++) {
            const lad_message *m = stream->segments[k].message;
            *next++ = (offer){m->tag,
                              k,
                              m->data->size,
                              stream->channel_offset,
                              lad_data_signature(m->data, m->data->count),
                              lad_amount(m->data, m->data->size),
                              lad_site_place(m->site)};
        }
    }
    LAD_TRY(lad_blocks_line_up(&lists));
    *blocks = (lad_wire_blocks){(char *)offers, nstreams, lists.size, lists.offset, LAD_BYTE, 0};
    return LAD_OK;
}

static int offers_by_tag(const void *a, const void *b) {
    const offer *x = a, *y = b;
    return x->tag != y->tag ? (x->tag > y->tag) - (x->tag < y->tag) : (x->number > y->number) - (x->number < y->number);
}

static int segments_by_tag(const void *a, const void *b) {
    const lad_message *x = ((const lad_segment *)a)->message, *y = ((const lad_segment *)b)->message;
    return x->tag != y->tag ? (x->tag > y->tag) - (x->tag < y->tag) : (x > y) - (x < y);
}

static lad_phrase tag_phrase(int tag) { return tag < 0 ? lad_phrase_of("a halo") : lad_phrase_of("tag %d", tag); }

/// Fails for a send or a receive that has no partner, or for one of each. Both may be NULL.
static lad_err unmatched(const offer *send, const lad_message *receive, int sender, int receiver) {
    if (send && !receive)
        return LAD_FAIL(LAD_ERR_MISMATCH, "rank %d sends %s at %s, but rank %d has no receive for it", sender,
                        tag_phrase(send->tag).text, send->place.text, receiver);
    if (!receive) return LAD_OK;
    if (!send)
        return LAD_FAIL(LAD_ERR_MISMATCH, "rank %d receives %s at %s, but rank %d has no send for it", receiver,
                        tag_phrase(receive->tag).text, lad_site_place(receive->site).text, sender);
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
static lad_err match_stream(lad_arena *arena, int rank, lad_stream *stream, offer *offers, size_t noffers) {
    const size_t n = stream->nsegments;
    lad_segment *sorted = lad_arena_alloc(arena, n, sizeof *sorted);
    LAD_GOT(sorted);
    memcpy(sorted, stream->segments, n * sizeof *sorted);
    qsort(sorted, n, sizeof *sorted, segments_by_tag);
    qsort(offers, noffers, sizeof *offers, offers_by_tag);

    const offer *lone_send = NULL;
    const lad_message *lone_receive = NULL;
    for (size_t i = 0, k = 0; i < noffers || k < n;) {
        if (k == n || (i < noffers && offers[i].tag < sorted[k].message->tag)) {
            lone_send = lone_send ? lone_send : &offers[i];
            i++;
        } else if (i == noffers || offers[i].tag > sorted[k].message->tag) {
            lone_receive = lone_receive ? lone_receive : sorted[k].message;
            k++;
        } else {
            LAD_TRY(check_pair(&offers[i++], sorted[k++].message, rank));
        }
    }
    LAD_TRY(unmatched(lone_send, lone_receive, stream->peer, rank));
    for (size_t i = 0; i < n; i++) stream->segments[offers[i].number] = sorted[i];
    stream->channel_offset = offers->channel_offset;
    return LAD_OK;
}

static lad_err match(lad_arena *arena, lad_schedule *s, const lad_arrival *arrivals, size_t n) {
    const lad_arrival *next = arrivals, *end = n ? arrivals + n : arrivals;
    for (lad_stream *stream = s->streams; stream < s->streams + s->nstreams; stream++) {
        if (!stream->receive) continue;
        if (next != end && next->source < stream->peer) break;
        if (next == end || next->source > stream->peer)
            return unmatched(NULL, stream->segments->message, stream->peer, s->rank);
        LAD_TRY(match_stream(arena, s->rank, stream, (offer *)(void *)next->bytes, next->size / sizeof(offer)));
        next++;
    }
    return next == end ? LAD_OK : unmatched((const offer *)(void *)next->bytes, NULL, next->source, s->rank);
}

lad_err lad_schedule_pair(lad_task *task, lad_schedule *schedule, lad_err local) {
    lad_private *private;
    LAD_TRY(lad_private_of(task->call.comm, &private));
    lad_wire_blocks offers = {0};
    int *partners = NULL;
    if (!local) local = make_offers(&task->arena, schedule, &offers, &partners);
    LAD_TRY(lad_share_error(private->private_comm, local));

    lad_arrival *arrivals;
    size_t n;
    lad_err err = lad_exchange_sparse(&task->posts, &offers, partners, LAD_BYTE, &arrivals, &n);
    if (!err) err = match(&task->arena, schedule, arrivals, n);
    return lad_share_error(private->private_comm, err);
}
