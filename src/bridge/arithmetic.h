/* The predefined operations on packed data, for where MPI has none or gets it wrong. Nothing need be aligned. */
#ifndef LAD_BRIDGE_ARITHMETIC_H
#define LAD_BRIDGE_ARITHMETIC_H

#include "type/node.h"

typedef enum {
    LAD_OP_USER,
    LAD_OP_SUM,
    LAD_OP_PROD,
    LAD_OP_MIN,
    LAD_OP_MAX,
    LAD_OP_LAND,
    LAD_OP_LOR,
    LAD_OP_LXOR,
    LAD_OP_BAND,
    LAD_OP_BOR,
    LAD_OP_BXOR,
    LAD_OP_MINLOC,
    LAD_OP_MAXLOC,
    LAD_OP_REPLACE,
    LAD_OP_COUNT
} lad_op_code;

static inline bool lad_is_extreme(lad_op_code op) { return op == LAD_OP_MIN || op == LAD_OP_MAX; }
static inline bool lad_is_location(lad_op_code op) { return op == LAD_OP_MINLOC || op == LAD_OP_MAXLOC; }

/// Whether the operation means something for a basic type; for MINLOC and MAXLOC, as value or index.
bool lad_op_suits(lad_op_code op, lad_basic basic);

/// right = left op right, for `count` packed elements.
void lad_combine(lad_op_code op, const lad_node *element, size_t count, const char *left, char *right);

/// Fills `count` packed elements with the identity. All but LAD_OP_USER and LAD_OP_REPLACE have one.
void lad_fill_identity(lad_op_code op, const lad_node *element, size_t count, char *out);

#endif
