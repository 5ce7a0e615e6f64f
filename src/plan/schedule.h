/* A plan's messages, ready to run. All from one rank to another travel as one stream, in the order of the sends. */
#ifndef LAD_PLAN_SCHEDULE_H
#define LAD_PLAN_SCHEDULE_H

#include "plan/own.h"
#include "transport/shared.h"

typedef struct {
    lad_transfer transfer;
    lad_payload payload;
    lad_message **messages;       ///< one for each portion
    lad_shared_block block;       ///< of its channel, if it has one
    bool fell_back;               ///< a send that was to have a channel, and got none
    size_t deliveries, delivered; ///< of a receive: in each round, and in this one so far
} lad_stream;

/// A receive's place in its stream.
typedef struct {
    const lad_message *message;
    lad_stream *stream; ///< NULL for a rank's own part
    const lad_portion *portion;
    union {
        size_t start;
        const lad_own_part *own;
    };
    bool overwrites; ///< one that is earlier in its batch, so it begins the next
} lad_delivery;

/// Its messages go on the communicator of the operation's posts, whose arena holds what lad_schedule_prepare makes.
typedef struct {
    lad_operation op;
    const lad_plan_state *plan;
    lad_stream *sends, *receives, *end; ///< one array; each part is sorted by peer
    lad_delivery *deliveries;           ///< in the order in which the receives were added
    size_t ndeliveries;
    lad_own_part *own;
    size_t nown;

    lad_portion *batch;      ///< if any data is on a device: room for every message, since one launch moves them all
    bool receives_on_device; ///< then all deliveries wait for the round's end
    bool batches_known;      ///< `overwrites` is up to date

    size_t next, next_done; ///< the delivery that this round has come to, and its bytes so far
} lad_schedule;

/// Cuts the plan's messages into streams on the MPI transport, in the order in which they were recorded.
lad_err lad_schedule_make(lad_schedule *s, const lad_plan_state *plan, int tag, lad_arena *arena);

/// Once each stream has its transport, and its messages are in their final order.
lad_err lad_schedule_prepare(lad_schedule *s);

/// Has the streams carry another plan's messages, which differ only in their layout. Prepare it again afterwards.
void lad_schedule_adopt(lad_schedule *s, const lad_plan_state *plan);

/// After a view of this message has moved. Gives a copy to each stream that MPI can no longer take where it lies.
lad_err lad_schedule_follow(lad_schedule *s, const lad_message *moved, const lad_data *view);

#endif
