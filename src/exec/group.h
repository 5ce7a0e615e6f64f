/* How lad_run hands an operation to a group. */
#ifndef LAD_EXEC_GROUP_H
#define LAD_EXEC_GROUP_H

#include "exec/group_state.h"

/// Makes sure that lad_group_adopt cannot fail, before anything is posted.
lad_err lad_group_reserve(lad_group *group);

/// The group finishes the operation, and retires it.
void lad_group_adopt(lad_group *group, lad_operation *op);

/// The answer of lad_test. LADING_CHECK warns if it has nowhere to go.
void lad_tell_done(bool *done, bool value, const char *site);

#endif
