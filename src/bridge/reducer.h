/* Lading's own MPI operations. MPI gives a user function no context but the datatype, so each pair of
 * an operation and an element type gets a datatype of its own, by which the function finds them. */
#ifndef LAD_BRIDGE_REDUCER_H
#define LAD_BRIDGE_REDUCER_H

#include "bridge/arithmetic.h"
#include "bridge/guard.h"

#include <lading/reduce.h>

lad_err lad_reducers_begin(void);
void lad_reducers_end(void);

/// LAD_OP_MIN or LAD_OP_MAX, for MPI_FLOAT and MPI_DOUBLE.
MPI_Op lad_extreme_op(lad_op_code op);

/// An operation on one element type. It lives as long as that.
typedef struct lad_reducer lad_reducer;
lad_err lad_find_reducer(const lad_op *op, lad_node *element, lad_reducer **out);

/// right = left op right, for `count` packed elements.
void lad_reduce_packed(lad_reducer *r, size_t count, const char *left, char *right);

/// The datatype is one packed element, and lives as long as the node.
lad_err lad_reducer_for(const lad_op *op, lad_node *element, MPI_Op *mpi_op, MPI_Datatype *type);

#endif
