/* The type tree. A node is a basic type or a list of pieces; every constructor and every LAD_STRUCT becomes one.
 * Nodes are immutable once published, and shared by counting references. */
#ifndef LAD_TYPE_NODE_H
#define LAD_TYPE_NODE_H

#include "base/arith.h"
#include "base/memory.h"
#include "type/basic.h"
#include "type/digest.h"

#include <stdatomic.h>

enum { LAD_MOST_FIELDS = 64 };

typedef struct lad_node lad_node;

/// `count` copies of `child`, the first at `offset` and each `stride` bytes after the last.
typedef struct {
    ptrdiff_t offset;
    size_t count;
    ptrdiff_t stride;
    lad_node *child;
} lad_piece;

/// What is derived from a type, such as its MPI datatype. It is freed with the type. Put it first in a larger struct.
typedef struct lad_cache_entry {
    struct lad_cache_entry *next;
    void (*destroy)(struct lad_cache_entry *cached);
} lad_cache_entry;

typedef enum {
    LAD_CACHED_NAMES,
    LAD_CACHED_FIELDS,
    LAD_CACHED_DATALOOP,
    LAD_CACHED_SCHEMA,
    LAD_CACHED_DATATYPE,
    LAD_CACHED_REDUCER,
    LAD_CACHED_KINDS
} lad_cache_kind;

struct lad_node {
    const lad_type *type; ///< the public handle
    const char *name;
    atomic_size_t refs; ///< 0 in a node that is never freed
    lad_basic leaf;     ///< which basic type the node is, or LAD_MIXED if it has pieces
    lad_basic basic;    ///< the one basic type of all its data, aliases aside, or LAD_MIXED
    uint32_t basics;    ///< a bit for each basic type in its data, aliases aside
    size_t size, portable_size, elements, align;
    lad_interval bounds; ///< MPI's lower and upper bound
    lad_interval span;   ///< from the first byte of data to past the last
    bool marked;         ///< the bounds were set by hand, and enclosing types inherit them
    bool dense;          ///< the data fills its span, in order
    bool overlaps;       ///< some byte is surely covered twice
    bool indirect;       ///< it has pointers, which its pieces leave out
    bool held;           ///< the user has it from a constructor, and frees it
    int depth;
    lad_digest digest;
    size_t npieces; ///< none of them is empty
    lad_piece *pieces;
    size_t nfields;
    lad_field *fields;
    _Atomic(lad_cache_entry *) cache[LAD_CACHED_KINDS];
    struct lad_attribute *attributes;
    char *own_name;
    lad_type own_type;
    lad_node *self; ///< what own_type.node points to
};

extern lad_node lad_leaves[LAD_BASIC_COUNT];

static inline ptrdiff_t lad_extent(const lad_node *node) { return node->bounds.high - node->bounds.low; }

/// `count` neighbouring copies of a node.
static inline lad_piece lad_run_of(lad_node *child, ptrdiff_t offset, size_t count) {
    return (lad_piece){offset, count, lad_extent(child), child};
}

/// A new node, with one reference, and with MPI's bounds for these pieces. `name` must be a literal.
lad_err lad_node_make(const char *name, const lad_piece *pieces, size_t n, lad_node **out);

/// The same, held by an arena.
lad_err lad_node_temporary(lad_arena *arena, const char *name, const lad_piece *pieces, size_t n, lad_node **out);

/// Whether both have the same type map and the same bounds.
bool lad_node_equal(const lad_node *a, const lad_node *b);

/// The smallest type inside a node with data that it is a whole number of.
lad_node *lad_smallest_unit(lad_node *node);

/// A type that both are made of, whatever their layouts; or NULL. It is borrowed from one of them.
lad_node *lad_common_unit(lad_node *a, lad_node *b);

lad_node *lad_node_retain(lad_node *node);
void lad_node_release(lad_node *node);

/// Hands one reference to the arena.
lad_err lad_node_release_with(lad_arena *arena, lad_node *node);

static inline lad_cache_entry *lad_node_cached(lad_node *node, lad_cache_kind kind) {
    return atomic_load_explicit(&node->cache[kind], memory_order_acquire);
}

/// Adds to the cache. Threads that race may add equivalent ones; all stay valid.
void lad_node_cache(lad_node *node, lad_cache_kind kind, lad_cache_entry *cached);

/// A node with the size and alignment of a C type, and these of its fields; with none, all its bytes.
lad_err lad_node_struct(const char *name, size_t size, size_t align, const lad_field *fields, size_t n, lad_node **out);

lad_err lad_node_describe(const lad_type *type, lad_node **out);

/// NULL for a LAD_STRUCT that has not been used yet.
static inline lad_node *lad_known_node(const lad_type *type) {
    return type->basic ? &lad_leaves[type->basic] : __atomic_load_n(type->node, __ATOMIC_ACQUIRE);
}

/// The node of a type, borrowed. A LAD_STRUCT's is built on first use, and kept.
static inline lad_err lad_node_of(const lad_type *type, lad_node **out) {
    LAD_REQUIRE(type, LAD_ERR_TYPE, "the type is NULL");
    *out = lad_known_node(type);
    return *out ? LAD_OK : lad_node_describe(type, out);
}

/// The node, borrowed from `node`, that has only the named fields: "pos, id, box.low[2]".
lad_err lad_node_select(lad_node *node, const char *names, lad_node **out);

/// The same if it has been asked for before, and otherwise NULL.
lad_node *lad_known_selection(lad_node *node, const char *names);

/// Gives a new node the name and the fields of another.
lad_err lad_node_copy_label(lad_node *node, const lad_node *from);
lad_err lad_node_rename(lad_node *node, const char *name);

/// What a user has set on a type.
typedef struct lad_attribute {
    struct lad_attribute *next;
    const lad_key *key;
    void *value;
} lad_attribute;

/// Runs the key's destructor, and frees the entry, which may be NULL.
void lad_attribute_destroy(lad_attribute *entry);

/// Calls visit for each stretch of one basic type in `count` copies of the node, in order, until one fails.
typedef lad_err lad_leaf_visitor(void *context, lad_basic leaf, size_t count);
lad_err lad_node_visit(const lad_node *node, size_t count, lad_leaf_visitor *visit, void *context);

/// The basic type of element `index`, and its offset.
lad_basic lad_node_locate(const lad_node *node, size_t index, ptrdiff_t *offset);

/// Writes the offsets of all its basic elements, counted from `base`. Returns the end of what it wrote.
ptrdiff_t *lad_node_offsets(const lad_node *node, ptrdiff_t base, ptrdiff_t *out);

#endif
