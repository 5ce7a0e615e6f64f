/* Lists of ids, grouped by the rank that each is for, and their sparse exchange. */
#ifndef LAD_DIST_GROUPS_H
#define LAD_DIST_GROUPS_H

#include "exec/sparse.h"
#include "view/blocks.h"

/// The operation's arena holds it.
typedef struct {
    lad_blocks blocks; ///< of `ids`, one for each rank
    const int64_t *ids;
    const int64_t *places; ///< where each was in the list; NULL if that has kept its order
} lad_id_groups;

static inline size_t lad_group_start(const lad_id_groups *g, int rank) {
    return g->blocks.offset[rank] / sizeof *g->ids;
}
static inline size_t lad_group_length(const lad_id_groups *g, int rank) {
    return g->blocks.size[rank] / sizeof *g->ids;
}

/// Ids of one rank keep their order.
lad_err lad_group_ids(lad_operation *op, const int64_t *ids, const int *ranks, size_t n, lad_id_groups *g);

/// Collective. Each parcel is an array of int64_t. A rank that has `failed` has no groups, and fails the others too.
lad_err lad_send_groups(lad_operation *op, const lad_id_groups *g, lad_err failed, lad_sparse_exchange *x);

static inline int64_t *lad_ids_in(const lad_parcel *parcel) { return (int64_t *)(void *)parcel->bytes; }
static inline size_t lad_count_in(const lad_parcel *parcel) { return parcel->size / sizeof(int64_t); }

#endif
