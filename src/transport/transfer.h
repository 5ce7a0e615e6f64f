/* A transfer takes a payload to a peer, or brings one from it. A transport says how. */
#ifndef LAD_TRANSPORT_TRANSFER_H
#define LAD_TRANSPORT_TRANSFER_H

#include "bridge/posts.h"
#include "context/context.h"
#include "transport/bounce.h"
#include "transport/payload.h"

enum {
    /* Besides the flags of lad_payload_place: */
    LAD_MAY_BLOCK = 1 << 4,   ///< nothing else has to happen before the transfer ends, so its start may wait for it
    LAD_SYNCHRONOUS = 1 << 5, ///< a send completes only once its receive has started
    LAD_PLAIN = 1 << 6,       ///< the receiver is plain MPI
    LAD_PARTIAL = 1 << 7,     ///< a shorter message is no error
    LAD_ONE_TRY = 1 << 8,     ///< a receive takes a message only if it is there
    LAD_BACKGROUND = 1 << 9,  ///< the call returns before the transfer ends
    LAD_REPEATED = 1 << 10,   ///< a plan's: both ends agree on the size, and the bytes travel packed
    LAD_PREPACKED = 1 << 11,  ///< the owner packs a staged payload before each start
    LAD_OBJECT = 1 << 12,     ///< the output is the encoding of an object
    LAD_FRUGAL = 1 << 13,     ///< a plan's large one, which is staged at one end only, and only once
    LAD_BOTH_WAYS = 1 << 14,  ///< the call is sending while this receive blocks
};

typedef struct lad_transfer lad_transfer;

/// The life cycle of a transfer. Any step may be NULL. A request that a step posts is completed by the transfer's
/// owner, between `progress` and `finish`.
typedef struct {
    lad_err (*prepare)(lad_transfer *t); ///< all that allocates or can be refused
    lad_err (*start)(lad_transfer *t);
    lad_err (*progress)(lad_transfer *t, bool may_block); ///< called until it sets `done`
    lad_err (*finish)(lad_transfer *t);                   ///< after a receive, the payload is ready to be unpacked
} lad_transfer_steps;

typedef struct {
    lad_transfer_steps send, receive, probe;
} lad_transport;

/// MPI as it is; MPI with a check record in every message; and for plans, shared memory as a channel or as a ring.
extern const lad_transport lad_mpi_transport, lad_checked_transport, lad_channel_transport, lad_ring_transport;

typedef struct {
    union {
        struct lad_channel *shared;
        struct lad_ring *ring;
    };
    const struct lad_shared_block *partial; ///< its block, while the second area may have no pages yet
    uint64_t round;                         ///< the present one, from 1
    uint64_t consumed;                      ///< a ring's rounds, as far as this end knows
    size_t *pieces;                         ///< for each portion that is sent, the bytes to pack at a time
    unsigned idle;                          ///< polls since anything came
} lad_channel_end;

struct lad_transfer {
    /* The owner sets these. */
    const lad_transfer_steps *steps;
    lad_context *context;
    lad_posts *posts;
    int peer, tag;
    unsigned flags;
    lad_payload *payload;
    lad_data *output; ///< the payload's data, for a receive that may find any size
    lad_resize_policy resize;
    lad_bounce bounce; ///< for a send: zeroed, or another send's. The transport may replace it with a larger one.

    bool done;            ///< `progress` has nothing more to do
    lad_envelope arrival; ///< what a receive or a probe has found; its size grows as a channel fills

    /* The transport's own. */
    bool posted, by_datatype;
    union {
        struct {
            lad_wire wire;
            lad_request request;
            lad_unexpected_message *unexpected;
        };
        lad_channel_end channel;
    };
};

static inline lad_err lad_transfer_prepare(lad_transfer *t) {
    return t->steps->prepare ? t->steps->prepare(t) : LAD_OK;
}

static inline lad_err lad_transfer_start(lad_transfer *t) {
    t->done = t->posted = false;
    t->arrival = (lad_envelope){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG};
    return t->steps->start ? t->steps->start(t) : LAD_OK;
}

static inline lad_err lad_transfer_progress(lad_transfer *t, bool may_block) {
    if (!t->steps->progress) t->done = true;
    return t->done ? LAD_OK : t->steps->progress(t, may_block);
}

static inline lad_err lad_transfer_finish(lad_transfer *t) { return t->steps->finish ? t->steps->finish(t) : LAD_OK; }

#endif
