/* Pairing at commit. Every rank offers its peers a list of its sends; each receiver matches them by tag and order. */
#ifndef LAD_PLAN_PAIR_H
#define LAD_PLAN_PAIR_H

#include "plan/schedule.h"

/// Collective, as part of `commit`. Checks that every send has its receive, puts each stream's receives in the order of
/// its sends, and with `share_memory` gives it a channel where both ends can have one. `local` is this rank's result so
/// far, and the schedule is not used if that is a failure. Any rank's failure becomes all ranks'.
lad_err lad_schedule_pair(lad_operation *commit, lad_schedule *s, bool share_memory, lad_err local);

#endif
