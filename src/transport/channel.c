/* The shared-memory transport, for a transfer that is repeated between ranks of one machine.
 *
 * The sender packs straight into the channel, and publishes its progress after each piece, so the receiver
 * unpacks while it goes on. An area holds the whole payload: a start then never waits for the peer, and the
 * peer's wait needs nothing more from this rank, which may be blocked in some MPI call by then.
 *
 * There are two areas. A round's send is complete once the receiver has consumed the round before, which it
 * has at the latest when it starts this one. So one area is always free, and a send waits only where
 * MPI_Issend would. The sender stays with the first area whenever it can, to keep the second out of the cache.
 *
 * A frugal sender waits a while for the first area instead. The second gets its pages only if the receiver stays away.
 */
#include "transport/channel.h"

#include "context/private.h"
#include "transport/polling.h"
#include "transport/ring.h"

#include <string.h>

/// The two areas follow it.
typedef struct lad_channel {
    _Alignas(LAD_SHARED_ALIGN) _Atomic uint64_t produced; ///< bytes, over all rounds
    _Atomic unsigned char area[2];                        ///< the one in use, by the round's parity
    _Alignas(LAD_SHARED_ALIGN) _Atomic uint64_t consumed; ///< rounds
} channel;

static size_t area_size(const lad_transfer *t) {
    return (t->payload->size + LAD_SHARED_ALIGN - 1) / LAD_SHARED_ALIGN * LAD_SHARED_ALIGN;
}

static char *area_of(const lad_transfer *t, size_t area) {
    return (char *)(t->channel.shared + 1) + area * area_size(t);
}

bool lad_suits_channel(const lad_transfer *send) {
    const size_t size = send->payload->size;
    return size && size <= LAD_MAX_SIZE / 4 && !lad_payload_has_device(send->payload) &&
           lad_is_on_machine(&send->context->machine, send->peer);
}

void lad_channel_offer(const lad_transfer *send, lad_shared_block *block, lad_shared_address *address) {
    if (!lad_suits_channel(send)) return;
    const size_t ring = lad_ring_size(send), size = ring ? ring : sizeof(channel) + 2 * area_size(send),
                 deferred = !ring && send->flags & LAD_FRUGAL ? area_size(send) : 0;
    if (lad_shared_offer(size, deferred, send->context->machine.population, block, address))
        memset(block->memory, 0, ring ? ring : sizeof(channel));
}

void lad_channel_use(lad_transfer *t, bool receive, const lad_shared_block *block) {
    const lad_transport *transport = lad_ring_size(t) ? &lad_ring_transport : &lad_channel_transport;
    t->steps = receive ? &transport->receive : &transport->send;
    t->channel = (lad_channel_end){{(channel *)(void *)block->memory}, .partial = t->flags & LAD_FRUGAL ? block : NULL};
}

static lad_err prepare_send(lad_transfer *t) {
    const lad_payload *payload = t->payload;
    LAD_GOT(t->channel.pieces = lad_arena_alloc(t->posts->arena, payload->n, sizeof(size_t)));
    for (size_t i = 0; i < payload->n; i++) {
        const lad_data *data = payload->portions[i].data;
        t->channel.pieces[i] = lad_engine_chunk_size(data, false);
        LAD_TRY(lad_reserve_bounce(&t->bounce, data, t->channel.pieces[i], t->posts->arena));
    }
    return LAD_OK;
}

static lad_err progress_send(lad_transfer *t, bool may_block) {
    const uint64_t previous = t->channel.round - 1;
    t->done = lad_read_counter(&t->channel.shared->consumed, previous, may_block) >= previous;
    return t->done ? LAD_OK : lad_give_way(t);
}

static lad_err await_an_area(lad_transfer *t) {
    const double patience = 0.1 + 1e-8 * (double)t->payload->size; // seconds: far longer than unpacking takes
    LAD_TRY(progress_send(t, false));
    for (const double since = t->done ? 0 : MPI_Wtime(); !t->done && t->channel.partial;) {
        LAD_TRY(progress_send(t, true));
        if (t->done || MPI_Wtime() - since <= patience) continue;
        LAD_REQUIRE(lad_shared_complete(t->channel.partial), LAD_ERR_NO_MEMORY,
                    "/dev/shm is full, and rank %d has not taken the round before", t->peer);
        t->channel.partial = NULL;
    }
    return LAD_OK;
}

static lad_err start_send(lad_transfer *t) {
    lad_begin_round(t);
    if (t->channel.partial) LAD_TRY(await_an_area(t));
    channel *shared = t->channel.shared;
    const uint64_t round = t->channel.round;
    const bool busy = atomic_load_explicit(&shared->consumed, memory_order_acquire) + 1 < round;
    const unsigned char area = busy && !atomic_load_explicit(&shared->area[(round - 1) % 2], memory_order_relaxed);
    atomic_store_explicit(&shared->area[round % 2], area, memory_order_relaxed);
    t->done = !busy;

    char *to = area_of(t, area);
    const size_t size = t->payload->size;
    for (size_t i = 0, done = 0, published = 0; done < size; i++) {
        const lad_portion *portion = &t->payload->portions[i];
        const size_t piece = t->channel.pieces[i];
        for (size_t at = 0, n; at < portion->size; at += n) {
            n = lad_min_size(piece, portion->size - at);
            LAD_TRY(
                lad_pack_for_peer(&t->bounce, (lad_portion){portion->data, at, n, to + done, false, portion->plan}));
            done += n;
            if (done - published < piece / 2 && done < size) continue; // small portions go together
            atomic_store_explicit(&shared->produced, (round - 1) * size + done, memory_order_release);
            published = done;
        }
    }
    return LAD_OK;
}

static lad_err progress_receive(lad_transfer *t, bool may_block) {
    const channel *shared = t->channel.shared;
    const size_t size = t->payload->size, before = t->arrival.size;
    const uint64_t round = t->channel.round, earlier = (round - 1) * size;
    const uint64_t produced = lad_read_counter(&shared->produced, earlier + before + 1, may_block) - earlier;
    if (produced == before) return lad_give_way(t);

    t->arrival.size = produced < size ? (size_t)produced : size; // the sender may be a round ahead
    t->done = t->arrival.size == size;
    t->channel.idle = 0;
    t->payload->bytes = area_of(t, atomic_load_explicit(&shared->area[round % 2], memory_order_relaxed));
    lad_fetch_early(t->payload->bytes + before, t->arrival.size - before);
    return LAD_OK;
}

/// The owner has unpacked the bytes by now.
static lad_err finish_receive(lad_transfer *t) {
    atomic_store_explicit(&t->channel.shared->consumed, t->channel.round, memory_order_release);
    return LAD_OK;
}

const lad_transport lad_channel_transport = {
    .send = {prepare_send, start_send, .progress = progress_send},
    .receive = {lad_receive_in_place, lad_begin_round, progress_receive, finish_receive},
};
