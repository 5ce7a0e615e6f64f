/* Building a node's datatype from MPI 3.1's constructors, whose counts are ints. */
#ifndef LAD_BRIDGE_ENCODE_H
#define LAD_BRIDGE_ENCODE_H

#include "bridge/basics.h"
#include "type/node.h"

/// Lends the datatype of a child.
typedef lad_err lad_datatype_source(lad_node *node, MPI_Datatype *out);

/// Builds a committed datatype that the caller owns.
lad_err lad_datatype_build(const lad_node *node, lad_datatype_source *source, MPI_Datatype *out);

#endif
