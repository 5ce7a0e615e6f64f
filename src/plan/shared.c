/* Streams between ranks of one machine, through an MPI shared-memory window.
 *
 * The sender packs straight into its channel, and publishes its progress after each piece, so the receiver
 * unpacks while it goes on. An area holds the whole stream: lad_start then never waits for the peer, and the
 * peer's lad_wait needs nothing more from this rank, which may be blocked in some MPI call by then.
 *
 * There are two areas. A round's send is complete once the receiver has consumed the round before, which it
 * has at the latest when it starts this one. So one area is always free, and a plan waits only where
 * MPI_Issend would. The sender stays with the first area whenever it can, to keep the second out of the cache. */
#include "plan/schedule.h"

#include <string.h>
#include <unistd.h>

static size_t area_size(const lad_stream *stream) {
    const size_t align = _Alignof(lad_channel);
    return (stream->size + align - 1) / align * align;
}

static char *area_of(const lad_stream *stream, size_t area) {
    return (char *)(stream->channel + 1) + area * area_size(stream);
}

size_t lad_shared_lay_out(const lad_machine *machine, lad_schedule *schedule) {
    size_t bytes = 0;
    for (lad_stream *stream = schedule->streams; stream < schedule->streams + schedule->nstreams; stream++) {
        if (stream->receive || !stream->size || stream->device || lad_machine_rank(machine, stream->peer) < 0) continue;
        stream->channel_offset = bytes;
        bytes += sizeof(lad_channel) + 2 * area_size(stream);
    }
    return bytes;
}

/// Windows start on a page in every process, so all round a part's address up alike.
static lad_err find_channel(const lad_schedule *schedule, int owner, lad_stream *stream) {
    MPI_Aint size;
    int unit;
    char *part;
    LAD_TRY_MPI(MPI_Win_shared_query(schedule->window, owner, &size, &unit, &part));
    part += -(uintptr_t)part & (_Alignof(lad_channel) - 1);
    stream->channel = (lad_channel *)(void *)(part + stream->channel_offset);
    if (!stream->receive) memset(stream->channel, 0, sizeof *stream->channel);
    return LAD_OK;
}

lad_err lad_shared_connect(const lad_machine *machine, lad_schedule *schedule, size_t bytes) {
    if (machine->comm == MPI_COMM_NULL) return LAD_OK;
    schedule->crowded = machine->size > sysconf(_SC_NPROCESSORS_ONLN);
    char *base;
    LAD_TRY_MPI(MPI_Win_allocate_shared((MPI_Aint)(bytes + _Alignof(lad_channel)), 1, MPI_INFO_NULL, machine->comm,
                                        &base, &schedule->window));
    for (lad_stream *stream = schedule->streams; stream < schedule->streams + schedule->nstreams; stream++) {
        if (stream->channel_offset == LAD_NO_CHANNEL) continue;
        LAD_TRY(
            find_channel(schedule, lad_machine_rank(machine, stream->receive ? stream->peer : schedule->rank), stream));
    }
    atomic_thread_fence(memory_order_seq_cst);
    return LAD_MPI(MPI_Barrier(machine->comm));
}

void lad_shared_send(const lad_schedule *schedule, lad_stream *stream) {
    lad_channel *box = stream->channel;
    const uint64_t round = schedule->round;
    const bool busy = atomic_load_explicit(&box->consumed, memory_order_acquire) + 1 < round;
    const unsigned char area = busy && !atomic_load_explicit(&box->area[(round - 1) % 2], memory_order_relaxed);
    atomic_store_explicit(&box->area[round % 2], area, memory_order_relaxed);

    char *to = area_of(stream, area);
    const uint64_t before = (round - 1) * stream->size;
    size_t done = 0, published = 0;
    for (const lad_segment *segment = stream->segments; done < stream->size; segment++) {
        for (size_t at = 0, n; at < segment->data->size; at += n) {
            n = lad_min_size(segment->piece, segment->data->size - at);
            lad_engine_pack(segment->data, at, n, to + done);
            done += n;
            if (done - published < segment->piece / 2 && done < stream->size) continue; // small segments go together
            atomic_store_explicit(&box->produced, before + done, memory_order_release);
            published = done;
        }
    }
}

/// A segment that a device fails to unpack counts as done, so that the sender is not left waiting.
static bool poll_receive(const lad_schedule *schedule, lad_stream *stream, bool *moved, lad_err *err) {
    lad_channel *box = stream->channel;
    const uint64_t produced =
        atomic_load_explicit(&box->produced, memory_order_acquire) - (schedule->round - 1) * stream->size;
    const size_t ready = produced < stream->size ? (size_t)produced : stream->size; // the sender may be a round ahead
    if (ready == stream->done) return false;
    const char *from = area_of(stream, atomic_load_explicit(&box->area[schedule->round % 2], memory_order_relaxed));
    // A short message is on its way while the engine gets ready.
    for (size_t at = stream->done; at < lad_min_size(ready, stream->done + 2048); at += LAD_CACHE_LINE)
        __builtin_prefetch(from + at);
    for (; stream->done < ready; stream->segment++) {
        const lad_segment *segment = &stream->segments[stream->segment];
        const size_t at = stream->done - stream->segment_start, there = ready - stream->segment_start;
        const size_t end = there >= segment->data->size ? segment->data->size : there - there % segment->piece;
        if (!*err) *err = lad_unpack_from_host(segment->data, at, end - at, from + stream->done);
        *moved |= end > at;
        stream->done = stream->segment_start + end;
        if (end < segment->data->size) return false;
        stream->segment_start = stream->done;
    }
    if (stream->done < stream->size) return false;
    atomic_store_explicit(&box->consumed, schedule->round, memory_order_release);
    return true;
}

lad_err lad_shared_poll(const lad_schedule *schedule, lad_stream *stream, bool *over, bool *moved) {
    lad_err err = LAD_OK;
    *over = stream->receive
                ? poll_receive(schedule, stream, moved, &err)
                : atomic_load_explicit(&stream->channel->consumed, memory_order_acquire) + 1 >= schedule->round;
    return err;
}
