/* Random type trees, and their type maps worked out in the most naive way. */
#ifndef TESTS_TREES_TREE_H
#define TESTS_TREES_TREE_H

#include <lading.h>

#include <stdio.h>

enum {
    MOST_BLOCKS = 20, ///< above the smallest LADING_COUNT_LIMIT
    MOST_AXES = 3,
    MOST_ENTRIES = 600,
    MOST_REACH = 1 << 13, ///< no offset and no bound of a drawn tree is further from zero
    MOST_LEAF_SIZE = 16,
};

typedef struct {
    const lad_type *type;
    ptrdiff_t size, align;
    MPI_Datatype datatype;
} leaf;

typedef struct {
    const leaf *leaf;
    ptrdiff_t offset;
} entry;

typedef struct {
    size_t n;
    entry *entries;
    ptrdiff_t lb, ub, align;
    bool marked; ///< the bounds were set by hand
} type_map;

typedef enum {
    LEAF,
    OPAQUE,
    CONTIGUOUS,
    VECTOR,
    HVECTOR,
    INDEXED,
    HINDEXED,
    STRUCT,
    SUBARRAY,
    RESIZED,
    DUP,
    KINDS
} kind;

/// A constructor and its arguments. Only a struct has more than one child.
typedef struct tree {
    kind kind;
    const leaf *leaf;
    ptrdiff_t count, length, stride, lb, extent;
    size_t lengths[MOST_BLOCKS], sizes[MOST_AXES], starts[MOST_AXES];
    ptrdiff_t displs[MOST_BLOCKS];
    bool one_length; ///< all blocks of a list have lengths[0]
    lad_order order;
    struct tree *children[MOST_BLOCKS];
    type_map map;
} tree;

static inline ptrdiff_t map_extent(const type_map *map) { return map->ub - map->lb; }

static inline ptrdiff_t tree_children(const tree *t) { return t->kind == STRUCT ? t->count : t->kind > OPAQUE; }

/// A leaf that differs from `other`, which may be NULL. MPI must be running.
const leaf *leaf_draw(uint64_t *seed, const leaf *other);

tree *tree_draw(uint64_t *seed);
void tree_free(tree *t);
void tree_print(FILE *file, const tree *t);

/// Works out t's map from its children's.
void tree_lay_out(tree *t);

/// The bytes of data, and the interval that they span.
ptrdiff_t map_measure(const type_map *map, ptrdiff_t *low, ptrdiff_t *high);

/// Whether no offset and no bound is further from zero than `reach`.
bool map_is_within(const type_map *map, ptrdiff_t reach);

/// Builds the tree with Lading's constructors.
lad_err tree_build(const tree *t, const lad_type **out);

/// Builds it with MPI's, uncommitted, and lays it out again with the bounds that MPI gives each level.
MPI_Datatype tree_build_natively(tree *t);

#endif
