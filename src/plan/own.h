/* What a distributed call moves within one rank. It is copied from view to view, with no stream in between. */
#ifndef LAD_PLAN_OWN_H
#define LAD_PLAN_OWN_H

#include "pack/copy.h"
#include "plan/record.h"

/// Its receive is the plan's next message after its send.
typedef struct {
    lad_portion send, receive;  ///< their packed bytes are the staging, or else room for one chunk
    const lad_message *message; ///< the send
    bool staged;                ///< it is packed at the start, like any other send
    bool direct;
    lad_direct_copy copy;
    size_t chunk;
} lad_own_part;

lad_err lad_prepare_own_part(lad_own_part *own, const lad_message *send, lad_arena *arena);

/// Stages those whose source an earlier call of the plan may overwrite. `parts` are all of the plan's, in order.
lad_err lad_shield_own_parts(const lad_plan_state *plan, lad_own_part *parts, size_t n, lad_arena *arena);

lad_err lad_deliver_own_part(const lad_own_part *own);

#endif
