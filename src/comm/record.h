/* Recording sends and receives in a plan, for src/plan/ to pair and to run. */
#ifndef LAD_COMM_RECORD_H
#define LAD_COMM_RECORD_H

#include "comm/task.h"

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

typedef struct lad_plan_state {
    MPI_Comm comm;
    lad_any_vec messages, watches;
    struct lad_schedule *schedule; ///< once it is committed
    lad_open_entry entry;
    lad_arena arena;
} lad_plan_state;

static inline lad_message *lad_messages(const lad_plan_state *plan) {
    return (lad_message *)(void *)plan->messages.data;
}
static inline lad_watch *lad_watches(const lad_plan_state *plan) { return (lad_watch *)(void *)plan->watches.data; }

/// The state of a plan that can still take messages on `comm`, made if need be.
lad_err lad_plan_open(lad_plan *plan, MPI_Comm comm, const char *site, lad_plan_state **out);

/// `message` lacks only its data. One for MPI_PROC_NULL is kept too, so that lad_rebind finds its view on every rank.
lad_err lad_record(lad_plan_state *plan, lad_message message, const lad_buf *b, int arg);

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

/// Frees what was recorded, and zeroes the plan.
void lad_plan_discard(lad_plan *plan);

#endif
