/* From MPI's datatypes to nodes. */
#ifndef LAD_BRIDGE_DECODE_H
#define LAD_BRIDGE_DECODE_H

#include "bridge/datatype.h"

/// The node of a predefined datatype, held by the arena.
lad_err lad_decode_named(lad_arena *arena, MPI_Datatype datatype, lad_node **out);

/// The node of a Fortran type with a chosen precision.
lad_err lad_decode_sized(MPI_Datatype datatype, lad_family family, lad_node **out);

/// One of MPI's types for MINLOC and MAXLOC.
typedef struct {
    MPI_Datatype type;
    lad_node *node;
} lad_pair;

/// The pair with the node's basic types, whatever its layout. out->node is held by the arena, or NULL if there is none.
lad_err lad_pair_like(lad_arena *arena, const lad_node *node, lad_pair *out);

/// `args` are the integers that MPI_Type_create_darray was given.
lad_err lad_decode_darray(lad_arena *arena, const ptrdiff_t *args, lad_node *element, lad_node **out);

#endif
