/* The sending or the receiving half of a point-to-point operation. */
#ifndef LAD_P2P_HALF_H
#define LAD_P2P_HALF_H

#include "exec/operand.h"
#include "exec/run.h"

#include <lading/p2p.h>

/// What a call says of one half.
typedef struct {
    const lad_buf *buffer;
    int arg; ///< the buffer's position in the call
    int peer, tag;
    unsigned flags; ///< of the transfer
    lad_resize_policy resize;
    const lad_op *op;
} lad_half_args;

/// A call leaves the half that it lacks zeroed.
typedef struct {
    lad_call call;
    lad_half_args send, receive;
    lad_plan *plan;
    bool *arrived;
} lad_p2p_call;

static inline const lad_p2p_call *lad_p2p_call_of(const lad_call *call) { return (const lad_p2p_call *)call; }

typedef struct {
    lad_transfer transfer;
    lad_operand operand;
} lad_half;

typedef struct {
    lad_operation op;
    lad_half half;
} lad_one_way;

static inline lad_half *lad_only_half(lad_operation *op) { return &((lad_one_way *)op)->half; }

static inline unsigned lad_send_flags(bool synchronous, bool plain) {
    return (synchronous ? LAD_SYNCHRONOUS : 0U) | (plain ? LAD_PLAIN : 0U);
}

/* These check the peer and the tag. */
lad_err lad_check_destination(const lad_context *context, const lad_half_args *send);
lad_err lad_check_source(const lad_context *context, const lad_half_args *receive);

/// Sets up a transfer that takes these steps, unless its peer is MPI_PROC_NULL.
void lad_address_transfer(lad_operation *op, lad_transfer *t, const lad_transfer_steps *steps,
                          const lad_half_args *args);

/* These leave only the transfer to be prepared. */
lad_err lad_open_send(lad_operation *op, lad_half *half, const lad_half_args *args);
lad_err lad_open_receive(lad_operation *op, lad_half *half, const lad_half_args *args);

/// Puts what a receive or a probe has found in the status, whether or not it has failed. Returns `err`.
static inline lad_err lad_note_arrival(lad_operation *op, const lad_transfer *t, lad_err err) {
    op->status.source = t->arrival.source;
    op->status.tag = t->arrival.tag;
    op->status.bytes = t->arrival.size;
    return err;
}

static inline lad_err lad_progress_receive(lad_transfer *t, bool may_block, bool *done) {
    const lad_err err = lad_transfer_progress(t, may_block);
    *done = t->done;
    return err;
}

lad_err lad_finish_receive(lad_operation *op, lad_half *half);

lad_phrase lad_awaited_receiver(const lad_transfer *send);
lad_phrase lad_awaited_message(const lad_transfer *receive);

#endif
