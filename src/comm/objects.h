/* Objects in calls. To the rest of the path an object is its encoding: bytes as input, a vector of them as output. */
#ifndef LAD_COMM_OBJECTS_H
#define LAD_COMM_OBJECTS_H

#include "comm/task.h"

/// Encodes the input. With `each`, every rank's object in a list becomes a block.
lad_err lad_open_object_input(lad_task *task, bool each);
lad_err lad_open_object_output(lad_task *task, bool each);

/// Decodes what has arrived.
lad_err lad_deliver_object(lad_task *task);

#endif
