/* A timeline of all ranks' calls and timers, in the Trace Event format. */
#ifndef LAD_PROFILE_TRACE_H
#define LAD_PROFILE_TRACE_H

#include "profile/rows.h"
#include "profile/team.h"

/// From any thread. Past the limit it only counts.
void lad_add_event(const lad_row *row, const lad_usage *usage, uint64_t end);

/// Collective.
lad_err lad_write_trace(const lad_team *team);

#endif
