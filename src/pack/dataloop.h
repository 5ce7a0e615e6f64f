/* A dataloop is a layout as nested loops around a body, with everything merged that can be.
 * Views and run-time types that place their data alike get the same dataloop, and so the same kernel. */
#ifndef LAD_PACK_DATALOOP_H
#define LAD_PACK_DATALOOP_H

#include "pack/body.h"
#include "view/data.h"

enum {
    LAD_TYPE_LOOPS = 4, ///< in a type's own dataloop; any more move into its body
    LAD_MOST_LOOPS = LAD_MAX_AXES + LAD_TYPE_LOOPS,
};

typedef struct lad_dataloop lad_dataloop;

struct lad_dataloop {
    ptrdiff_t offset;
    size_t unit;   ///< packed bytes of the body
    size_t nparts; ///< 0 if the body is a single run
    const lad_part *parts;
    bool nested; ///< some part is a dataloop
    int nloops;
    int indexed; ///< the loop whose i-th iteration is at index[i] * stride, or LAD_NO_AXIS
    lad_ints index;
    lad_dim loop[LAD_MOST_LOOPS]; ///< innermost first
};

/// How far on from the first an iteration of a loop is.
static inline ptrdiff_t lad_iteration_offset(const lad_dataloop *dataloop, int loop, size_t iteration) {
    ptrdiff_t index = (ptrdiff_t)iteration;
    if (loop == dataloop->indexed) lad_ints_get(&dataloop->index, iteration, &index);
    return index * dataloop->loop[loop].stride;
}

/// Derives and keeps the dataloops of the types in `data`. Nothing that follows can then fail.
lad_err lad_dataloop_prepare(const lad_data *data);

/// The dataloop of prepared data that is not empty and no join. `spare` must live as long as the dataloop.
void lad_dataloop_of(const lad_data *data, lad_dataloop *dataloop, lad_part *spare);

/// A node's dataloop, and the memory behind it.
typedef struct {
    lad_cache_entry cached;
    lad_dataloop dataloop;
    lad_body body;
    lad_arena arena;
} lad_cached_dataloop;

/// NULL unless lad_dataloop_prepare has seen the node, and that has gaps.
static inline const lad_body *lad_known_body(lad_node *node) {
    const lad_cached_dataloop *known = (const lad_cached_dataloop *)(void *)lad_node_cached(node, LAD_CACHED_DATALOOP);
    return known ? &known->body : NULL;
}

/// Writes the parts of the body in its `nloops` innermost loops, if they are few runs, and returns their number; or 0.
size_t lad_dataloop_unroll(const lad_dataloop *dataloop, int nloops, lad_part *parts);

#endif
