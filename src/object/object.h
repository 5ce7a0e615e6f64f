/* Objects, for the calls that send them. */
#ifndef LAD_OBJECT_OBJECT_H
#define LAD_OBJECT_OBJECT_H

#include "object/schema.h"

#include <lading/object.h>

/// The bits of lad_buf.object.
enum { LAD_OBJECT_JSON = 1, LAD_OBJECT_PRETTY = 2, LAD_OBJECT_MISSING = 4, LAD_OBJECT_UNKNOWN = 8 };

typedef struct {
    lad_arg arg;
    char *base;
    lad_member root;
    const lad_schema *schema;
    unsigned options;
} lad_graph;

/// The longest encoding that a receive in the background takes. It is kept where only a pick would have its length.
static inline size_t lad_object_room(const lad_buf *b) { return b->pick.count ? b->pick.count : (size_t)256 << 20; }

static inline bool lad_is_object(const lad_buf *b) { return b && b->flags & LAD_BUF_OBJECT_; }

/// Why a buffer of this form cannot be an object; or NULL.
const char *lad_object_fault(const lad_buf *b);

/// `b`, which holds a lad_value's bytes, must outlive the graph. Errors from here on name the argument.
lad_err lad_graph_open(lad_graph *graph, const lad_buf *b, bool write, lad_arg arg);

/// Writes the encoding from byte `at` of the vector on, and sets *end. Its length is the caller's to set.
/// There is room for a NUL after the end.
lad_err lad_graph_encode(const lad_graph *graph, lad_any_vec *bytes, size_t at, size_t *end);

lad_err lad_graph_decode(const lad_graph *graph, const char *bytes, size_t size);

/* A vector or an array with one axis as a list of objects, one for each rank. */

size_t lad_graph_length(const lad_graph *graph);

/// Refuses a graph that is no such list; or, unless it is a vector about to be filled, one that does not have n.
lad_err lad_graph_check_list(const lad_graph *graph, size_t n, const char *peers, bool write);

/// Appends each element's encoding to `bytes`, and gives its size.
lad_err lad_graph_encode_each(const lad_graph *graph, size_t n, lad_any_vec *bytes, size_t *sizes);

/// Decodes n encodings that follow each other, all or none. An empty one leaves its element alone.
/// `source` is for a message: "from rank".
lad_err lad_graph_decode_each(const lad_graph *graph, size_t n, const char *bytes, const size_t *sizes,
                              const char *source);

#endif
