/* Which rank owns an id, and where it has that row. */
#ifndef LAD_DIST_OWNERS_H
#define LAD_DIST_OWNERS_H

#include "exec/operation.h"

/// The ids of one rank. They follow each other unless `ids` is set.
typedef struct {
    size_t owned;
    int64_t first;
    const int64_t *starts; ///< of every rank's, and then the total; NULL unless they follow each other
    const int64_t *ids;
    lad_map places; ///< from each of `ids` to its index plus 1. The map's ghosts are in it too.
} lad_ownership;

/// The local index of an id, or -1.
static inline int64_t lad_place_of(const lad_ownership *o, int64_t id) {
    if (!o->starts) return (int64_t)lad_map_get(&o->places, (uint64_t)id) - 1;
    return (uint64_t)(id - o->first) < o->owned ? id - o->first : -1;
}

/// The error for an id "which " `lacks`.
lad_err lad_refuse_id(int rank, int64_t id, const char *lacks);

/// Collective unless the ids follow each other. *owners, which the operation's arena holds, gets the rank of each of
/// `wanted`. If there is none, the id is refused.
/// A rank that has `failed` wants nothing. A failure may reach only some ranks.
lad_err lad_find_owners(lad_operation *op, const lad_ownership *o, const int64_t *wanted, size_t n, const char *lacks,
                        lad_err failed, int **owners);

#endif
