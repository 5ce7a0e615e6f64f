/* A type as NumPy and files see it: a list of members, each an array of one type. */
#ifndef LAD_TYPE_MEMBER_H
#define LAD_TYPE_MEMBER_H

#include "type/node.h"

/// A named field of a LAD_STRUCT, or a piece of a run-time type.
typedef struct {
    const char *name;     ///< NULL for a piece
    const lad_node *item; ///< NULL for a field that is skipped
    ptrdiff_t offset;
    size_t count;
    int ndim;
    const size_t *shape;
} lad_type_member;

static inline size_t lad_count_members(const lad_node *node) { return node->nfields ? node->nfields : node->npieces; }

lad_err lad_member_of_type(const lad_node *node, size_t i, lad_type_member *m);

/// The letter in a type string such as '<f8'.
char lad_numpy_kind(lad_basic basic);

#endif
