/* One round of a schedule: the steps of an operation whose struct begins with a lad_schedule.
 *
 * On every transport, a send takes what its buffer holds at the start, and the receives are written in the order in
 * which they were added. */
#ifndef LAD_PLAN_ROUND_H
#define LAD_PLAN_ROUND_H

#include "plan/schedule.h"

lad_err lad_round_start(lad_operation *op);
lad_err lad_round_progress(lad_operation *op, bool may_block, bool *done);
lad_err lad_round_finish(lad_operation *op);
lad_phrase lad_round_awaited(const lad_operation *op);

#endif
