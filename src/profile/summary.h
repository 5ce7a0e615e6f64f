/* The rows of all ranks, merged. */
#ifndef LAD_PROFILE_SUMMARY_H
#define LAD_PROFILE_SUMMARY_H

#include "base/vec.h"
#include "profile/rows.h"
#include "profile/team.h"

/// Of the ranks that have the row. Times are in nanoseconds.
typedef struct {
    lad_row_name name;
    uint64_t calls, bytes, time, packing; ///< sums
    uint64_t least, second_least, most;   ///< of one rank's time
    int ranks, fastest, slowest;
    unsigned facts;
} lad_summary;

typedef struct {
    lad_any_vec rows; ///< of lad_summary, the costliest first
    uint64_t run;     ///< the sum of the ranks' run times
} lad_profile;

static inline const lad_summary *lad_summaries(const lad_profile *p) { return (const void *)p->rows.data; }

/// Collective. Only the team's rank 0 gets all rows. Free them even after a failure.
lad_err lad_merge_profile(const lad_team *team, uint64_t run, lad_profile *out);

/// One word, or "" if nothing was moved.
const char *lad_path_of(const lad_summary *row);

#endif
