/* Objects in calls. To the rest of the path an object is its encoding: bytes as input, a vector of them as output. */
#ifndef LAD_EXEC_OBJECTS_H
#define LAD_EXEC_OBJECTS_H

#include "exec/operand.h"

#define LAD_NO_OPTIONS_FOR_OBJECT ".resize and .partial mean nothing for an object"

/// Encodes the input. With `each`, every rank's object in a list becomes a block.
lad_err lad_open_object_input(lad_operation *op, lad_operand *in, const lad_buf *b, lad_arg arg, bool each);
lad_err lad_open_object_output(lad_operation *op, lad_operand *out, const lad_buf *b, lad_arg arg, bool each);

/// Decodes what has arrived.
lad_err lad_deliver_object(lad_operation *op);

#endif
