/* Committing a plan as part of another collective call. */
#ifndef LAD_PLAN_COMMIT_H
#define LAD_PLAN_COMMIT_H

#include "plan/record.h"

/// Collective, and its result is the same on all ranks. A rank that `refuses` commits nothing, and fails the others.
lad_err lad_commit_plan(lad_operation *op, const lad_call *call, lad_plan *plan, lad_err refuses);

#endif
