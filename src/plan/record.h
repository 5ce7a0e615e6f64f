/* Recording sends and receives in a plan. */
#ifndef LAD_PLAN_RECORD_H
#define LAD_PLAN_RECORD_H

#include "check/open.h"
#include "context/private.h"
#include "exec/operation.h"
#include "view/cut.h"

/// Tags that cannot meet the user's. Those of halos follow the first.
enum { LAD_MOVE_TAG = -1 };

/// A distribution's halo has direction 0, and a Cartesian one has those from 1.
static inline int lad_halo_tag(int direction, bool reduces) { return -2 - 2 * direction - reduces; }

typedef struct {
    bool receive;
    int peer, tag;
    const char *site;
    lad_data *data;
    const lad_combiner *combiner;    ///< or NULL
    const lad_operation *collective; ///< that this is a buffer of, or NULL

    /* Only a call on a distribution sets these. Its indices never change, and what it reads is apart from what it
     * writes. */
    size_t call;          ///< the same for all of its messages, and not 0
    lad_axis_order order; ///< in which the axes travel; a receive takes its send's at the commit
    bool frugal;          ///< see LAD_FRUGAL
    bool own;             ///< to or from this rank: see own.h
} lad_message;

static inline bool lad_same_call(const lad_message *a, const lad_message *b) { return a->call && a->call == b->call; }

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
    lad_any_vec collectives; ///< lad_operation *
    lad_plan_comm comm;      ///< theirs
    bool has_comm;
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

/// `message` lacks only its data, and the combiner for `op`, which may be NULL. One for MPI_PROC_NULL is kept too, so
/// that lad_rebind finds its view on every rank.
lad_err lad_record(lad_plan_state *plan, lad_message message, const lad_buf *b, int arg, const lad_op *op);

/// The same for a message that has its data, which lasts as long as the plan.
lad_err lad_record_data(lad_plan_state *plan, lad_message message, const lad_op *op);

/// For LADING_CHECK, where message n is a send. Without .plan, it would pass on what an earlier receive had brought.
void lad_warn_of_forwarding(const lad_plan_state *plan, size_t n, const char *call);

/// Has lad_start refuse if the vector moves or changes its length.
lad_err lad_watch_vector(lad_plan_state *plan, const lad_any_vec *vec, lad_arg arg);

/// The same for the vectors in a buffer that has been opened, but for one that is the `whole` of it: lad_commit reads
/// that again.
lad_err lad_watch_inside(lad_plan_state *plan, const lad_buf *b, bool whole, lad_arg arg);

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
