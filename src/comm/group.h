/* How lad_run hands a task to a group. */
#ifndef LAD_COMM_GROUP_H
#define LAD_COMM_GROUP_H

#include "comm/task.h"

/// Makes sure that lad_group_adopt cannot fail, before anything is posted.
lad_err lad_group_reserve(lad_group *group);

/// The group frees the task once it has finished it.
void lad_group_adopt(lad_group *group, lad_task *task);

/// Frees the group's own memory if it has no tasks.
void lad_group_trim(lad_group *group);

#endif
