/* A call that moves cells of a distributed array: its arrays, and the messages that its routes make of them. */
#ifndef LAD_DIST_MOVEMENT_H
#define LAD_DIST_MOVEMENT_H

#include "dist/distribution.h"
#include "plan/record.h"

typedef enum { LAD_HALO, LAD_HALO_REDUCE, LAD_REDISTRIBUTE, LAD_COLLECT, LAD_DISTRIBUTE } lad_movement_kind;

typedef struct {
    lad_call call;
    lad_movement_kind kind;
    const lad_buf *local; ///< the lad_on; of two, the input
    const lad_buf *other; ///< the output of lad_redistribute, or the global array
    const lad_op *op;
    bool corners;
    int root;
    lad_plan *plan;
    lad_err fault; ///< in the options, which the other ranks are to hear of
} lad_movement_call;

static inline bool lad_is_halo(lad_movement_kind kind) { return kind <= LAD_HALO_REDUCE; }
static inline bool lad_is_rooted(lad_movement_kind kind) { return kind >= LAD_COLLECT; }

typedef struct {
    const lad_movement_call *call;
    lad_distribution *distribution, *target; ///< the second only in a redistribution
    lad_data *local, *other;                 ///< the same in a halo; the second is NULL on a rank that has none
    size_t cell_size;                        ///< packed
    lad_signature cell;
} lad_movement;

/// Checks the arrays, and opens them in the arena. A vector for the global array only gets its room.
lad_err lad_open_movement(lad_movement *m, const lad_movement_call *c, const lad_context *context, lad_arena *arena);

/// Gives such a vector its length, once the call can no longer be refused.
lad_err lad_fit_global_array(lad_movement *m, lad_arena *arena);

/// Collective if the distribution moves_collectively, unless it is a halo.
lad_err lad_find_routes(lad_operation *op, const lad_movement *m, lad_arena *arena, lad_routes *routes);

/// For arrays that were opened in the plan's arena. The first two messages are those arrays, and go nowhere.
lad_err lad_record_movement(lad_plan_state *plan, const lad_movement *m, const lad_routes *routes);

/// For a plan that holds one movement. Moves its views to the arrays of `m`, and returns true, if those differ from
/// its own only in their addresses.
bool lad_follow_movement(lad_plan_state *plan, const lad_movement *m);

#endif
