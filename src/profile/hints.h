/* What to do about a costly row. */
#ifndef LAD_PROFILE_HINTS_H
#define LAD_PROFILE_HINTS_H

#include "profile/summary.h"

/// A clause that follows the row's name; it is empty unless the figures support it.
lad_phrase lad_hint_for(const lad_summary *row, const lad_profile *profile);

#endif
