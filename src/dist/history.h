/* The calls without a plan that a distribution has seen on one communicator. The latest few keep a plan.
 *
 * Making a plan is collective, so all ranks must find one or none. It is therefore looked up only by what they pass
 * alike. Whatever is a rank's own affair, such as an address or a stride, that rank changes in the plan by itself. */
#ifndef LAD_DIST_HISTORY_H
#define LAD_DIST_HISTORY_H

#include "dist/movement.h"

/// Collective. Carries out a call without a plan.
lad_err lad_move_now(lad_operation *op, const lad_movement_call *c);

/// The short path: the same for a call whose buffers are like those of a kept one. It declines any other.
lad_err lad_repeat_movement(const lad_movement_call *c);

/// Collective. Fails on all ranks if `err` is a failure on one, or if they make different calls.
lad_err lad_compare_movements(const lad_operation *op, const lad_movement *m, lad_err err);

/// The program's free: drops the histories, and the program's hold, and zeroes the public struct, which may be NULL.
lad_err lad_distribution_free(void *grid_or_map, size_t size);

#endif
