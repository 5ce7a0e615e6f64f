/* A plan's views and watches, by the address that they were made from. */
#ifndef LAD_PLAN_ORIGINS_H
#define LAD_PLAN_ORIGINS_H

#include "plan/record.h"

/// A view or a watch. A join has no address of its own, so it is in no list.
typedef struct lad_plan_user {
    struct lad_plan_user *next;       ///< of the same address
    const struct lad_plan_user *join; ///< that the view is a member of
    lad_data *view;                   ///< NULL for a watch
    size_t number;                    ///< of its message, or of the watch
    const char *was;                  ///< the view's origin at the last start
    const char *site;                 ///< of the lad_rebind that last moved it
} lad_plan_user;

static inline uint64_t lad_address_key(const void *address) { return (uint64_t)(uintptr_t)address; }

static inline lad_plan_user *lad_users_of(const lad_plan_state *plan, const void *address) {
    return (lad_plan_user *)lad_map_get(&plan->origins.lists, lad_address_key(address));
}

static inline ptrdiff_t lad_distance(const char *from, const char *to) {
    return (ptrdiff_t)((uintptr_t)to - (uintptr_t)from);
}

/// Adds what has been recorded since the last call.
lad_err lad_index_origins(lad_plan_state *plan);

/// For LADING_CHECK, at a start: warns if the calls of lad_rebind since the last one have moved only part of an array.
void lad_warn_of_views_left_behind(lad_plan_state *plan);

#endif
