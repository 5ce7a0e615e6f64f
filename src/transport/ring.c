/* A short stream's time goes on cache lines that pass between the cores one after another, so a ring passes few.
 *
 * Each round has the next slot, which holds the payload and then the round's number. The receiver polls that number,
 * and gets the last bytes with it. A send is complete once the slot after its own is free, so a start never waits. The
 * sender has to ask the receiver about that only once in each lap.
 */
#include "transport/ring.h"

#include "base/pool.h"
#include "transport/polling.h"
#include "transport/shared.h"

enum { SLOTS = 8, LONGEST = 2048 };

/// The slots follow it.
typedef struct lad_ring {
    _Alignas(LAD_SHARED_ALIGN) _Atomic uint64_t consumed; ///< rounds
} ring;

typedef _Atomic uint64_t stamp;

static size_t stamp_offset(const lad_transfer *t) {
    return (t->payload->size + sizeof(stamp) - 1) / sizeof(stamp) * sizeof(stamp);
}

static size_t slot_size(const lad_transfer *t) { return (stamp_offset(t) / LAD_CACHE_LINE + 1) * LAD_CACHE_LINE; }

static char *slot_of(const lad_transfer *t, uint64_t round) {
    return (char *)(t->channel.ring + 1) + round % SLOTS * slot_size(t);
}

static stamp *stamp_of(const lad_transfer *t, char *slot) { return (stamp *)(void *)(slot + stamp_offset(t)); }

size_t lad_ring_size(const lad_transfer *t) {
    return t->payload->size <= LONGEST ? sizeof(ring) + SLOTS * slot_size(t) : 0;
}

static bool is_next_slot_free(const lad_channel_end *end) { return end->round + 1 <= end->consumed + SLOTS; }

/// Takes a free slot's lines back from the receiver's cache, all but the one that the receiver will poll.
static void claim(const char *slot, size_t size) {
    for (size_t at = 0; at + LAD_CACHE_LINE < size; at += LAD_CACHE_LINE) {
#ifdef __x86_64__ // where the builtin would only read the line. A CPU that lacks this instruction skips it.
        __asm__ volatile("prefetchw %0" : : "m"(slot[at]));
#else
        __builtin_prefetch(slot + at, 1);
#endif
    }
}

static lad_err start_send(lad_transfer *t) {
    lad_begin_round(t);
    char *slot = slot_of(t, t->channel.round), *to = slot;
    for (const lad_portion *p = t->payload->portions; p < t->payload->portions + t->payload->n; to += p++->size)
        if (p->size) LAD_TRY(lad_move((lad_portion){p->data, 0, p->size, to, false, p->plan}, false));
    atomic_store_explicit(stamp_of(t, slot), t->channel.round, memory_order_release);
    t->done = is_next_slot_free(&t->channel);
    if (t->done) claim(slot_of(t, t->channel.round + 1), slot_size(t));
    return LAD_OK;
}

static lad_err progress_send(lad_transfer *t, bool may_block) {
    lad_channel_end *end = &t->channel;
    end->consumed = lad_read_counter(&end->ring->consumed, end->round + 1 - SLOTS, may_block);
    t->done = is_next_slot_free(end);
    return t->done ? LAD_OK : lad_give_way(t);
}

static lad_err progress_receive(lad_transfer *t, bool may_block) {
    const uint64_t round = t->channel.round;
    char *slot = slot_of(t, round);
    if (lad_read_counter(stamp_of(t, slot), round, may_block) < round) return lad_give_way(t);
    t->done = true;
    lad_fetch_early(t->payload->bytes = slot, t->arrival.size = t->payload->size);
    return LAD_OK;
}

/// The owner has unpacked the bytes by now.
static lad_err finish_receive(lad_transfer *t) {
    atomic_store_explicit(&t->channel.ring->consumed, t->channel.round, memory_order_release);
    return LAD_OK;
}

const lad_transport lad_ring_transport = {
    .send = {.start = start_send, .progress = progress_send},
    .receive = {lad_receive_in_place, lad_begin_round, progress_receive, finish_receive},
};
