/* What completing a task needs to know about receives. */
#ifndef LAD_COMM_P2P_H
#define LAD_COMM_P2P_H

#include "comm/task.h"

/// Reads task->received, and checks the message's size against the buffer.
lad_err lad_check_received(lad_task *task);

/// Checks task->arrived against the size of the buffer.
lad_err lad_check_message_size(const lad_task *task);

/// "tag 7 from rank 0"
lad_phrase lad_awaited_message(const lad_call *call);

/// If MPI's failure was a message too long for the task's buffer, says that in the user's words.
lad_err lad_explain_failure(const lad_task *task, lad_err err);

#endif
