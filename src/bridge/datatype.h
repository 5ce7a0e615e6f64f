/* From nodes to MPI datatypes. There is one datatype for each layout, kept while any node of that layout lives. */
#ifndef LAD_BRIDGE_DATATYPE_H
#define LAD_BRIDGE_DATATYPE_H

#include "bridge/basics.h"
#include "type/node.h"

/// The node's committed datatype, borrowed from it.
lad_err lad_datatype_of(lad_node *node, MPI_Datatype *out);

void lad_datatypes_end(void);

#endif
