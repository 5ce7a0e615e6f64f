/* Plans: exchanges that are described once and run again and again. See docs/plans.md. */
#ifndef LADING_PLAN_H
#define LADING_PLAN_H

#include "reduce.h"

LAD_BEGIN_

typedef struct lad_plan_opts {
    LAD_OPTIONS_HEAD_
} lad_plan_opts;

/* A plan's messages take no .async, .status, .partial, .resize or .synchronous. A lad_value keeps the value that it had
 * when it was added. Do not receive into the indices of a pick that is in the same plan. */

/// Collective, also for an empty plan. Pairs every send with its receive and checks their types; a fault is reported
/// on all ranks. It takes all the host memory that rounds will need. The plan may then outlive its communicator.
lad_err lad_commit(MPI_Comm comm, lad_plan *plan, const lad_plan_opts *opts);

/// Local. Starts all the plan's messages. Leave their buffers alone until lad_wait. The rank may then block in any MPI
/// call without holding up its peers. It fails if a vector has moved or changed its length.
lad_err lad_start(lad_plan *plan, const lad_plan_opts *opts);

/// Local. lad_start and lad_wait in one.
lad_err lad_execute(lad_plan *plan, const lad_plan_opts *opts);

/// Local. They do nothing for a plan that is not running.
lad_err lad_plan_wait(lad_plan *plan);
lad_err lad_plan_test(lad_plan *plan, bool *done);

/// Local. Moves every view that was made from the address `from` to `to`. It is an error if there is none,
/// unless the plan is empty. The new array must have the old one's type and size. For a vector, give its old and its
/// new data. Index lists do not move.
lad_err lad_rebind(lad_plan *plan, const void *from, const void *to, const lad_plan_opts *opts);

/// Local. Completes the plan if it is running, and zeroes it.
lad_err lad_plan_free(lad_plan *plan);

typedef struct lad_halo_opts {
    LAD_OPTIONS_HEAD_
    lad_plan *plan;           ///< add the messages to this plan; without it they are exchanged now
    int width;                ///< ghost layers on every axis; 0 means 1
    int widths[LAD_MAX_AXES]; ///< or one for each axis, where 0 means none; without the macros all zeros mean unset
    bool corners;             ///< fill edges and corners too, not only faces
} lad_halo_opts;

/* `b` is a lad_on, whose distribution has the widths; or any array, if the communicator is Cartesian.
 * Both calls are collective unless they add to a plan. */

/// Fills the ghost cells from their owners.
lad_err lad_halo(MPI_Comm comm, const lad_buf *b, const lad_halo_opts *opts);

/// Combines the ghost cells into their owners, in an order that does not depend on timing. The ghosts do not change.
lad_err lad_halo_reduce(MPI_Comm comm, const lad_buf *b, const lad_op *op, const lad_halo_opts *opts);

/* For the macros, with the line for LADING_CHECK's warnings. */
lad_err lad_plan_wait_(lad_plan *plan, const char *site);
lad_err lad_plan_test_(lad_plan *plan, bool *done, const char *site);

LAD_END_

#if LAD_MACROS_
#define lad_commit(comm, ...) (lad_commit)(comm, LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_plan_opts, "", __VA_ARGS__))
#define lad_start(...) (lad_start)(LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_plan_opts, "", __VA_ARGS__))
#define lad_execute(...) (lad_execute)(LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_plan_opts, "", __VA_ARGS__))
#define lad_rebind(plan, from, ...) \
    (lad_rebind)(plan, from, LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_plan_opts, "", __VA_ARGS__))
#define lad_halo(...) LAD_HALO_(#__VA_ARGS__, __VA_ARGS__)
#define LAD_HALO_(text, cart, ...) \
    (lad_halo)(cart, LAD_OUT_(LAD_LAST_(__VA_ARGS__)), LAD_BRACED_OPTIONS_(lad_halo_opts, text, __VA_ARGS__))
#define lad_halo_reduce(...) LAD_HALO_REDUCE_(#__VA_ARGS__, __VA_ARGS__)
#define LAD_HALO_REDUCE_(text, comm, b, ...)                                  \
    (lad_halo_reduce)(comm, LAD_OUT_(b), LAD_OP_ARG_(LAD_LAST_(__VA_ARGS__)), \
                      LAD_BRACED_OPTIONS_(lad_halo_opts, text, __VA_ARGS__))

/// For a group or a plan.
#define lad_wait(p) _Generic((p), lad_group * : lad_group_wait_, lad_plan * : lad_plan_wait_)(p, LAD_SITE_(""))
#define lad_test(p, done) \
    _Generic((p), lad_group * : lad_group_test_, lad_plan * : lad_plan_test_)(p, done, LAD_SITE_(""))
#endif

#endif
