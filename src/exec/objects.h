/* Objects in calls. To the rest of the path an object is its encoding: bytes as input, a vector of them as output. */
#ifndef LAD_EXEC_OBJECTS_H
#define LAD_EXEC_OBJECTS_H

#include "exec/operand.h"

#define LAD_NO_OPTIONS_FOR_OBJECT ".resize and .partial mean nothing for an object"

/// Encodes the input. With `each`, every rank's object in a list becomes a block.
lad_err lad_open_object_input(lad_operation *op, lad_operand *in, const lad_buf *b, lad_arg arg, bool each);
lad_err lad_open_object_output(lad_operation *op, lad_operand *out, const lad_buf *b, lad_arg arg, bool each);

/// For lad_operand.objects: a list of any length. As output it takes blocks of framed objects.
#define LAD_ANY_NUMBER SIZE_MAX

/// Regroups an input that has a block for each object into one for each bucket, where each object follows its size.
/// Gives the new bytes.
lad_err lad_frame_objects(lad_operation *op, const int *bucket, size_t nbuckets, char **out);

/// Decodes what has arrived.
lad_err lad_deliver_object(lad_operation *op);

#endif
