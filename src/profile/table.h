/* The profile as a table of at most 100 columns. */
#ifndef LAD_PROFILE_TABLE_H
#define LAD_PROFILE_TABLE_H

#include "profile/summary.h"

/// On stderr, in one piece.
void lad_print_profile(const lad_team *team, const lad_profile *profile);

#endif
