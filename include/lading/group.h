/* Groups of operations that run in the background. See docs/groups.md. */
#ifndef LADING_GROUP_H
#define LADING_GROUP_H

#include "runtime.h"

LAD_BEGIN_

struct lad_plan;

typedef struct lad_status {
    int source, tag; ///< of a message received; otherwise MPI_PROC_NULL and MPI_ANY_TAG
    int id;          ///< the operation's .id
    lad_err error;
    size_t bytes; ///< that arrived
    size_t count; ///< whole elements of the buffer that they make; after a probe, see lad_status_count
    uintptr_t spare_[4];
} lad_status;

/// Valid when zeroed, and holds nothing once drained. It belongs to one thread at a time, holds up to 2^30
/// operations on any communicators, and takes new ones while it is drained.
///
/// Post one operation at a time into a vector, whose len changes on completion. A receive has room for cap elements;
/// under LAD_APPEND for cap - len, and under LAD_NO_RESIZE for len.
typedef struct lad_group {
    struct lad_group_state *state;
} lad_group;

/// The same for a plan, which lading/plan.h runs. Its macros lad_wait and lad_test take either.
typedef struct lad_plan {
    struct lad_plan_state *state;
} lad_plan;

/// Completes every operation, and returns the first error among them.
lad_err lad_group_wait(lad_group *group);
lad_err lad_group_wait_(lad_group *group, const char *site); ///< for the macro

/// Completes the operations that are ready, and returns the first error among them. *done says whether none is left.
lad_err lad_group_test(lad_group *group, bool *done);
lad_err lad_group_test_(lad_group *group, bool *done, const char *site); ///< for the macro

/// Completes one operation, whose result is status->error. Returns false if the group is empty. `status` may be NULL.
bool lad_wait_any(lad_group *group, lad_status *status);

/// The same without waiting: returns false if no operation is ready.
bool lad_test_any(lad_group *group, lad_status *status);

/// The number of operations not yet completed.
size_t lad_pending(const lad_group *group);

/// Withdraws the receives that no message has matched. They still have to be waited for: that is no
/// error, but their status says LAD_ERR_CANCELLED. Sends and collectives are never cancelled.
lad_err lad_cancel(lad_group *group);

LAD_END_

#endif
