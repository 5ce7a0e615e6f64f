/* Distributed arrays: the form and the calls that grids and index maps share. See docs/grids.md. */
#ifndef LADING_DISTRIBUTED_H
#define LADING_DISTRIBUTED_H

#include "plan.h"

LAD_BEGIN_

/// The local array `b`, as this rank's part under a lad_grid or a lad_index_map. Its leading axes are the local shape,
/// ghosts included. A call that knows nothing of distributions sees the owned cells. A vector is never resized. Ranks
/// may differ in their order in memory, but not in the basic types of a cell.
lad_buf lad_on(const void *distribution, lad_buf b);

typedef struct lad_redistribute_opts {
    LAD_OPTIONS_HEAD_
    lad_plan *plan;
} lad_redistribute_opts;

/// Also for lad_distribute.
typedef struct lad_collect_opts {
    LAD_OPTIONS_HEAD_
    lad_plan *plan;
    int root;
} lad_collect_opts;

/* These are collective, except where they add a grid's messages to a plan. They leave ghosts alone. */

/// Moves every cell from its owner under one distribution to its owner under another. Both buffers are a lad_on.
/// It takes up to one local block of memory; two if a plan has several arrays, if the cells are on a device, or if a
/// rank starts a plan again long before its peer has waited for the round before.
lad_err lad_redistribute(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_redistribute_opts *opts);

/// The root receives the global array. A vector is resized. Other ranks' `whole` is not looked at, and so
/// is not theirs to rebind in a plan.
lad_err lad_collect(MPI_Comm comm, const lad_buf *in, const lad_buf *whole, const lad_collect_opts *opts);

/// The reverse.
lad_err lad_distribute(MPI_Comm comm, const lad_buf *whole, const lad_buf *out, const lad_collect_opts *opts);

typedef struct lad_share_range {
    ptrdiff_t start, count;
} lad_share_range;

/// Part i of n things that are divided evenly; the first parts get one more. It is empty if there is no such part.
lad_share_range lad_share(ptrdiff_t n, ptrdiff_t parts, ptrdiff_t i);

/// For the macro: the same in place.
lad_buf *lad_on_(const void *distribution, lad_buf *b);

LAD_END_

#if LAD_MACROS_
#include "detail/distributed.h"

#define lad_on(distribution, b) LAD_FORM_AT_(lad_on_(LAD_DISTRIBUTION_(distribution), LAD_ARRAY_(b)))
#define lad_share(n, parts, i) (lad_share)(LAD_INT_(n), LAD_INT_(parts), LAD_INT_(i))
#define lad_redistribute(...) LAD_REDISTRIBUTE_(#__VA_ARGS__, __VA_ARGS__)
#define lad_collect(...) LAD_COLLECT_(#__VA_ARGS__, __VA_ARGS__)
#define lad_distribute(...) LAD_DISTRIBUTE_(#__VA_ARGS__, __VA_ARGS__)
#endif

#endif
