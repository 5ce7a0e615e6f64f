/* A committed plan. All messages between two ranks travel as one stream, in the order of the sends. */
#ifndef LAD_PLAN_SCHEDULE_H
#define LAD_PLAN_SCHEDULE_H

#include "base/pool.h"
#include "comm/checked.h"
#include "comm/private.h"
#include "comm/record.h"
#include "pack/move.h"

/// The head of a stream in shared memory. Two areas for its bytes follow; see shared.c.
typedef struct {
    _Alignas(2 * LAD_CACHE_LINE) _Atomic uint64_t produced; ///< bytes, over all rounds
    _Atomic unsigned char area[2];                          ///< the one in use, by the round's parity
    _Alignas(2 * LAD_CACHE_LINE) _Atomic uint64_t consumed; ///< rounds
} lad_channel;

#define LAD_NO_CHANNEL SIZE_MAX

typedef struct {
    const lad_data *data;
    size_t piece; ///< bytes to move at a time through shared memory
    const lad_message *message;
} lad_segment;

typedef struct {
    int peer;
    bool receive;
    size_t size;
    size_t nsegments;
    lad_segment *segments;

    lad_channel *channel;                ///< or NULL, and MPI carries the stream
    size_t channel_offset;               ///< in the sender's part of the window, or LAD_NO_CHANNEL
    size_t segment, segment_start, done; ///< how far this round has come

    char *wire;    ///< what the persistent request sends or receives; NULL before the first round
    char *staging; ///< NULL if that is the user's own memory
    MPI_Request request;
    const lad_data *device; ///< the first of its data that is on one, or NULL
    bool wire_on_device;
    bool due; ///< its staging is to be packed or unpacked, with that of all such streams
} lad_stream;

typedef struct lad_schedule {
    const char *site; ///< of the present round's lad_start, or else of the commit
    MPI_Comm private_comm;
    int rank, tag;
    size_t nstreams, unfinished;
    lad_stream *streams;   ///< the sends, then the receives
    lad_stream **open;     ///< the `unfinished` ones
    lad_portion *portions; ///< room for every segment, if some are on a device
    uint64_t round;        ///< the present one, from 1
    bool running;
    bool crowded; ///< this machine has more ranks than cores
    MPI_Win window;
} lad_schedule;

/// Cuts the plan's messages into streams, in the order in which they were recorded.
lad_err lad_schedule_make(const lad_task *task, lad_plan_state *plan, lad_schedule **out);
void lad_schedule_free(lad_schedule *schedule);

/// Collective. Checks that every send has its receive, and puts each stream's receives in the order of its sends.
/// `local` is this rank's result so far; any rank's failure becomes all ranks'.
lad_err lad_schedule_pair(lad_task *task, lad_schedule *schedule, lad_err local);

/// Sets the send streams' channel_offset, and returns the bytes that they need.
size_t lad_shared_lay_out(const lad_machine *machine, lad_schedule *schedule);
/// Collective. Gives a channel to every stream within this machine.
lad_err lad_shared_connect(const lad_machine *machine, lad_schedule *schedule, size_t bytes);

void lad_shared_send(const lad_schedule *schedule, lad_stream *stream);
/// Does what can be done now. *over says whether the stream's round is, and *moved is set if any data was.
lad_err lad_shared_poll(const lad_schedule *schedule, lad_stream *stream, bool *over, bool *moved);

lad_err lad_schedule_start(lad_plan_state *plan);
/// With `wait`, returns only when the round is over.
lad_err lad_schedule_progress(lad_plan_state *plan, bool wait);

#endif
