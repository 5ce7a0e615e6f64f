/* The steps of a receive that other files share. */
#ifndef LAD_COMM_P2P_H
#define LAD_COMM_P2P_H

#include "comm/task.h"

/// Only probing first keeps a message that is too long from overrunning its buffer on Open MPI.
/// From this size on a message waits for its receive anyway, and the probe adds little.
enum { LAD_PROBE_FROM = 16 << 10 };

/// Checks the source and the tag, and opens the output.
lad_err lad_open_receive(lad_task *task);
lad_err lad_describe_receive(lad_task *task);

/// Reads task->received, and checks the message's size against the buffer.
lad_err lad_check_received(lad_task *task);

/// Checks task->arrived against the size of the buffer.
lad_err lad_check_message_size(const lad_task *task);

/// "tag 7 from rank 0"
lad_phrase lad_awaited_message(const lad_call *call);

/// If MPI's failure was a message too long for the task's buffer, says that in the user's words.
lad_err lad_explain_failure(const lad_task *task, lad_err err);

#endif
