/* Building streams, and running them. */
#include "plan/schedule.h"

#include "bridge/gpu.h"
#include "bridge/wire.h"
#include "pack/space.h"

#include <sched.h>
#include <stdlib.h>

/// Sends before receives, then by peer, then as recorded.
static int by_stream(const void *a, const void *b) {
    const lad_message *x = *(const lad_message *const *)a, *y = *(const lad_message *const *)b;
    if (x->receive != y->receive) return x->receive - y->receive;
    return x->peer != y->peer ? (x->peer > y->peer) - (x->peer < y->peer) : (x > y) - (x < y);
}

static lad_err cut_streams(lad_schedule *s, const lad_message **sorted, size_t n, lad_segment *segments) {
    lad_stream *stream = NULL;
    bool overflow = false;
    for (size_t i = 0; i < n; i++) {
        const lad_message *m = sorted[i];
        if (!stream || stream->peer != m->peer || stream->receive != m->receive) {
            stream = &s->streams[s->nstreams++];
            *stream = (lad_stream){.peer = m->peer,
                                   .receive = m->receive,
                                   .segments = &segments[i],
                                   .channel_offset = LAD_NO_CHANNEL,
                                   .request = MPI_REQUEST_NULL};
        }
        segments[i] = (lad_segment){m->data, lad_engine_chunk_size(m->data, m->receive), m};
        stream->nsegments++;
        stream->size = lad_size_add(stream->size, m->data->size, &overflow);
    }
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of the plan's messages overflows");
    return LAD_OK;
}

/// MPI gets a stream on the device only if all of it is there.
static void find_device(lad_stream *stream) {
    for (size_t i = stream->nsegments; i-- > 0;)
        if (stream->segments[i].data->on_device) stream->device = stream->segments[i].data;
    stream->wire_on_device = stream->device && lad_mpi_takes_device(stream->device);
    for (size_t i = 0; stream->wire_on_device && i < stream->nsegments; i++)
        stream->wire_on_device =
            !stream->segments[i].data->size || lad_same_device(stream->device, stream->segments[i].data);
}

lad_err lad_schedule_make(const lad_task *task, lad_plan_state *plan, lad_schedule **out) {
    const size_t most = plan->messages.len;
    lad_arena *arena = &plan->arena;
    lad_schedule *s = lad_arena_zeroed(arena, 1, sizeof *s);
    const lad_message **sorted = lad_arena_alloc(task->posts.arena, most, sizeof(lad_message *));
    lad_segment *segments = lad_arena_alloc(arena, most, sizeof *segments);
    LAD_GOT(s && sorted && segments);
    *s = (lad_schedule){.site = task->call.site, .rank = task->posts.rank, .window = MPI_WIN_NULL};
    s->streams = lad_arena_alloc(arena, most, sizeof *s->streams);
    s->open = lad_arena_alloc(arena, most, sizeof(lad_stream *));
    LAD_GOT(s->streams && s->open);

    size_t n = 0;
    for (size_t i = 0; i < most; i++)
        if (lad_messages(plan)[i].peer != MPI_PROC_NULL) sorted[n++] = &lad_messages(plan)[i];
    qsort(sorted, n, sizeof(lad_message *), by_stream);
    LAD_TRY(cut_streams(s, sorted, n, segments));
    for (lad_stream *stream = s->streams; stream < s->streams + s->nstreams; stream++) {
        find_device(stream);
        if (stream->device && !s->portions) LAD_GOT(s->portions = lad_arena_alloc(arena, n, sizeof *s->portions));
    }
    *out = s;
    return LAD_OK;
}

void lad_schedule_free(lad_schedule *schedule) {
    for (size_t i = 0; i < schedule->nstreams; i++)
        if (schedule->streams[i].request != MPI_REQUEST_NULL) MPI_Request_free(&schedule->streams[i].request);
    if (schedule->window != MPI_WIN_NULL) MPI_Win_free(&schedule->window);
}

static bool is_direct(const lad_stream *stream) {
    const lad_data *data = stream->segments->data;
    return stream->nsegments == 1 && (stream->wire_on_device ? data->contiguous : data->dense);
}

static lad_err make_staging(lad_plan_state *plan, lad_stream *stream) {
    char *staging;
    LAD_TRY(lad_staging_for(stream->device ? stream->device : stream->segments->data, stream->wire_on_device,
                            stream->size, &plan->arena, &staging));
    stream->staging = staging;
    return LAD_OK;
}

/// Makes the stream's persistent request; and again if it uses the user's own memory, and that has been rebound.
static lad_err prepare_request(lad_plan_state *plan, lad_stream *stream) {
    const lad_schedule *s = plan->schedule;
    if (!is_direct(stream) && !stream->staging) LAD_TRY(make_staging(plan, stream));
    if (is_direct(stream) && stream->device) LAD_TRY(lad_space_synchronize(stream->device));
    char *wire = stream->staging ? stream->staging : lad_data_start(stream->segments->data);
    if (wire == stream->wire) return LAD_OK;
    if (stream->request != MPI_REQUEST_NULL) LAD_TRY_MPI(MPI_Request_free(&stream->request));
    lad_wire w;
    LAD_TRY(lad_wire_packed(&plan->arena, wire, stream->size, LAD_BYTE, 1, &w));
    if (stream->receive)
        LAD_TRY_MPI(MPI_Recv_init(wire, w.count, w.type, stream->peer, s->tag, s->private_comm, &stream->request));
    else
        LAD_TRY_MPI(MPI_Send_init(wire, w.count, w.type, stream->peer, s->tag, s->private_comm, &stream->request));
    stream->wire = wire;
    return LAD_OK;
}

/// A stream with data on a device is only marked.
static void move_staged(lad_stream *stream) {
    stream->due = stream->staging && stream->device;
    char *at = stream->device ? NULL : stream->staging;
    for (size_t i = 0; at && i < stream->nsegments; i++) {
        const lad_data *data = stream->segments[i].data;
        if (stream->receive)
            lad_engine_unpack(data, 0, data->size, at);
        else
            lad_engine_pack(data, 0, data->size, at);
        at += data->size;
    }
}

/// Moves all streams that are marked, so that a device has one launch for them.
static lad_err move_due(const lad_schedule *s, bool unpack) {
    size_t n = 0;
    for (lad_stream *stream = s->streams; stream < s->streams + s->nstreams; stream++) {
        char *at = stream->staging;
        for (size_t i = 0; stream->due && i < stream->nsegments; i++) {
            const lad_data *data = stream->segments[i].data;
            s->portions[n++] = (lad_portion){data, 0, data->size, at, stream->wire_on_device};
            at += data->size;
        }
        stream->due = false;
    }
    return lad_move_all(s->portions, n, unpack);
}

lad_err lad_schedule_start(lad_plan_state *plan) {
    lad_schedule *s = plan->schedule;
    s->unfinished = 0;
    for (lad_stream *stream = s->streams; stream < s->streams + s->nstreams; stream++) {
        if (!stream->size) continue;
        if (!stream->channel) LAD_TRY(prepare_request(plan, stream));
        stream->segment = stream->segment_start = stream->done = 0;
        s->open[s->unfinished++] = stream;
        if (stream->device && !stream->receive) move_staged(stream);
    }
    if (s->portions) LAD_TRY(move_due(s, false));
    s->round++;
    s->running = true;
    // Receives are posted first, then the sends that have the longest way to go.
    for (size_t i = s->unfinished; i-- > 0;) {
        if (s->open[i]->channel) continue;
        if (!s->open[i]->receive && !s->open[i]->device) move_staged(s->open[i]);
        LAD_TRY_MPI(MPI_Start(&s->open[i]->request));
    }
    for (size_t i = 0; i < s->unfinished; i++)
        if (s->open[i]->channel && !s->open[i]->receive) lad_shared_send(s, s->open[i]);
    return LAD_OK;
}

static lad_err poll_request(lad_stream *stream, bool *over) {
    MPI_Status status;
    int complete = 0;
    const lad_err err = LAD_MPI(MPI_Test(&stream->request, &complete, &status));
    *over = complete || err;
    if (!*over || !stream->receive) return err;
    size_t size = SIZE_MAX;
    if (!err) LAD_TRY(lad_message_size(&status, &size));
    if (err && err != LAD_ERR_TRUNCATE) return err;
    LAD_REQUIRE(size == stream->size, LAD_ERR_SIZE, "%s expects %zu bytes from rank %d, which sent %s",
                LAD_NAME(stream->segments->data), stream->size, stream->peer, err ? "more" : "fewer");
    move_staged(stream);
    return LAD_OK;
}

/// One look at every unfinished stream. A failed stream counts as finished, so that the others still are.
static void poll_streams(lad_schedule *s, bool *moved, lad_err *first) {
    for (size_t i = 0; i < s->unfinished;) {
        lad_stream *stream = s->open[i];
        bool over;
        const lad_err err = stream->channel ? lad_shared_poll(s, stream, &over, moved) : poll_request(stream, &over);
        if (!*first) *first = err;
        if (over)
            s->open[i] = s->open[--s->unfinished];
        else
            i++;
    }
}

/// The peer may be waiting for other messages of ours, or for this core.
static lad_err give_way(const lad_schedule *s, unsigned idle) {
    // A yield can cost a whole time slice if another program takes the core, so a rank with its own spins first.
    enum { SPINS_BEFORE_YIELD = 100000 };
    int found;
    LAD_TRY_MPI(MPI_Iprobe(MPI_ANY_SOURCE, s->tag, s->private_comm, &found, MPI_STATUS_IGNORE));
    if (s->crowded || idle >= SPINS_BEFORE_YIELD) sched_yield();
    return LAD_OK;
}

lad_err lad_schedule_progress(lad_plan_state *plan, bool wait) {
    enum { SPINS = 200 };
    lad_schedule *s = plan->schedule;
    lad_err err = LAD_OK;
    lad_watchdog watchdog = {0};
    for (unsigned idle = 0; s->unfinished; idle++) {
        bool moved = false;
        poll_streams(s, &moved, &err);
        if (moved) idle = 0;
        if (s->unfinished && (!wait || idle % SPINS == SPINS - 1)) LAD_TRY(give_way(s, idle));
        if (!wait) break;
        if (lad_checking() && s->unfinished && lad_watchdog_expired(&watchdog))
            LAD_TRY(lad_watchdog_report(plan->comm, s->site, "lad_wait",
                                        lad_phrase_of("rank %d to start the plan", s->open[0]->peer).text));
    }
    s->running = s->unfinished != 0;
    const lad_err unpacked = s->running || !s->portions ? LAD_OK : move_due(s, true);
    return unpacked ? unpacked : err;
}
