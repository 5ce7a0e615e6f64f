/* What the run-time constructors share with the decoder of MPI's datatypes. */
#ifndef LAD_TYPE_CONSTRUCT_H
#define LAD_TYPE_CONSTRUCT_H

#include "type/node.h"

/// Makes a node that is one level of nesting deeper than its pieces, and gives it to the caller as a type.
/// `bounds`, unless NULL, replace MPI's default ones.
lad_err lad_type_make(const char *name, const lad_piece *pieces, size_t n, const lad_interval *bounds,
                      const lad_type **out);

/// The node of a type that a constructor gave.
static inline lad_node *lad_made_node(const lad_type *type) { return *type->node; }

#endif
