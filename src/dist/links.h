/* The routes of an index map. A rank says which ids it wants, and their owners learn who wants which rows. */
#ifndef LAD_DIST_LINKS_H
#define LAD_DIST_LINKS_H

#include "dist/owners.h"
#include "dist/routes.h"

typedef struct {
    const int64_t *ids;
    size_t n;
    const char *lacks; ///< as for lad_find_owners
    /// NULL if the rows are at the ids' own places. Otherwise they are ghosts, which follow `first_ghost` by owner,
    /// and this gets their ids in that order.
    int64_t *ghost_ids;
    size_t first_ghost;
} lad_wanted_rows;

/// Collective, and fails on all ranks or on none. The routes lead from the owners' rows to the wanted ones.
lad_err lad_link_rows(lad_operation *op, const lad_ownership *o, const lad_wanted_rows *wanted, lad_err failed,
                      lad_arena *arena, lad_routes *routes);

#endif
