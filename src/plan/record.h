/* Recording sends and receives in a plan. */
#ifndef LAD_PLAN_RECORD_H
#define LAD_PLAN_RECORD_H

#include "check/open.h"
#include "exec/operation.h"

typedef struct {
    bool receive;
    int peer, tag;
    const char *site;
    lad_data *data;
} lad_message;

/// A vector that some view was made from, as it was then.
typedef struct {
    const lad_any_vec *vec;
    const char *data;
    size_t len;
    lad_arg arg;
} lad_watch;

/// The views and watches by the address that they were made from. lad_rebind fills it in.
typedef struct {
    lad_map lists;
    size_t messages, watches; ///< those that it has seen
    bool moved;               ///< some view has, since the last start
} lad_origins;

typedef struct lad_plan_state {
    lad_context *context; ///< retained
    lad_any_vec messages, watches;
    struct lad_replay *replay; ///< once it is committed
    lad_origins origins;
    lad_open_entry entry;
    lad_arena arena;
} lad_plan_state;

static inline lad_message *lad_messages(const lad_plan_state *plan) {
    return (lad_message *)(void *)plan->messages.data;
}
static inline lad_watch *lad_watches(const lad_plan_state *plan) { return (lad_watch *)(void *)plan->watches.data; }

static inline void lad_forget_origins(lad_plan_state *plan) {
    lad_map_free(&plan->origins.lists);
    plan->origins = (lad_origins){0};
}

/// The state of a plan that can still take messages on the operation's communicator, made if need be.
lad_err lad_plan_open(lad_plan *plan, const lad_operation *op, lad_plan_state **out);

/// `message` lacks only its data. One for MPI_PROC_NULL is kept too, so that lad_rebind finds its view on every rank.
lad_err lad_record(lad_plan_state *plan, lad_message message, const lad_buf *b, int arg);

/// For LADING_CHECK, after a send was recorded. Without .plan, it would pass on what an earlier receive had brought.
void lad_warn_of_forwarding(const lad_plan_state *plan, const char *call);

/// Has lad_start refuse if the vector moves or changes its length.
lad_err lad_watch_vector(lad_plan_state *plan, const lad_any_vec *vec, lad_arg arg);

/// What a plan has recorded so far, to go back to when a call is refused half way.
typedef struct {
    size_t messages, watches;
} lad_plan_mark;

static inline lad_plan_mark lad_mark_plan(const lad_plan_state *plan) {
    return (lad_plan_mark){plan->messages.len, plan->watches.len};
}

/// Goes back to the mark if `err` is a failure, and returns it.
lad_err lad_undo_on_failure(lad_plan_state *plan, lad_plan_mark mark, lad_err err);

/// Frees what was recorded, and zeroes the plan. It has no replay by then.
void lad_plan_discard(lad_plan *plan);

#endif
