/* What grids and index maps have in common. Each kind's struct begins with a lad_distribution, and each public struct
 * with a pointer to that. */
#ifndef LAD_DIST_DISTRIBUTION_H
#define LAD_DIST_DISTRIBUTION_H

#include "dist/routes.h"
#include "exec/operation.h"
#include "view/on.h"

typedef struct lad_distribution lad_distribution;

/// A rank's cells in the global array.
typedef struct {
    lad_box box;
    const int64_t *ids;       ///< NULL, or each row's index in the global array; the box then gives only their number
    const int64_t *ascending; ///< the rows in the order of those; NULL if they are in it
} lad_block_by_id;

/// The routes are held by the arena, or by the distribution.
typedef struct {
    const char *name;
    size_t size;
    /// From owned cells to ghosts, in the local array with its ghosts. It is local.
    lad_err (*ghost_routes)(const lad_distribution *d, bool corners, lad_arena *arena, lad_routes *routes);
    /// From the owned cells to those of `to`, which has the same kind and shape; or if that is NULL, to the global
    /// array on `root`.
    lad_err (*move_routes)(lad_operation *op, const lad_distribution *d, const lad_distribution *to, int root,
                           lad_arena *arena, lad_routes *routes);
    /// Local. Fails if there is no global array.
    lad_err (*find_block)(const lad_distribution *d, lad_block_by_id *block);
    bool moves_collectively; ///< move_routes asks the other ranks, and fails on all or on none
    bool has_widths;         ///< its ghosts are layers, the same on all ranks
} lad_distribution_kind;

struct lad_distribution {
    lad_local_shape local;
    size_t shape[LAD_MAX_AXES]; ///< of the global array
    const lad_distribution_kind *kind;
    lad_context *context;
    unsigned number; ///< among those of the context, from 1
    atomic_size_t users;
    atomic_bool freed;                       ///< by the program; plans may still hold it
    _Atomic(struct lad_history *) histories; ///< see history.h
    lad_arena arena;
};

static inline lad_distribution *lad_state_of(const void *grid_or_map) {
    return grid_or_map ? *(lad_distribution *const *)grid_or_map : NULL;
}

/// The distribution that a buffer is on, even if it is bad otherwise; or NULL.
static inline lad_distribution *lad_distribution_of(const lad_buf *b) {
    return b && b->flags & LAD_BUF_ON_ ? (lad_distribution *)(uintptr_t)b->distribution : NULL;
}

/// Checks that there is one.
lad_err lad_check_made(const lad_distribution *d);

/// Checks that a buffer is a lad_on, with nothing round it that changes its cells.
lad_err lad_check_is_on(const lad_buf *b, lad_arg arg);

/// Hands a failure to the handler of the distribution's communicator, and returns `err`. `d` may be NULL.
lad_err lad_raise_on_distribution(lad_err err, const lad_distribution *d, const char *site, const char *call);

/// Runs a call that creates one. After a failure it zeroes the public struct, which has `size` bytes or is NULL.
lad_err lad_run_creation(lad_err (*create)(lad_operation *, const lad_call *), const lad_call *call, void *grid_or_map,
                         size_t size);

/// The collective start of such a call.
lad_err lad_begin_creating(lad_operation *op);

/// Zeroed but for the common members. It lasts as long as the operation unless it is retained.
lad_err lad_distribution_make(lad_operation *op, const lad_distribution_kind *kind, lad_distribution **out);

lad_distribution *lad_distribution_retain(lad_distribution *d);
void lad_distribution_release(lad_distribution *d);

/// Has the arena be a user.
lad_err lad_hold_distribution(lad_arena *arena, lad_distribution *d);

/// Checks that the communicator has the ranks of the one that the distribution was made on.
lad_err lad_check_same_ranks(const lad_distribution *d, const lad_context *context);

#endif
