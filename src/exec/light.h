/* The short path's messages in a group. A light one is a request and a few words, in memory that the group's room
 * lends. If the group has no others and is simply waited for, one call of MPI completes them all. Anything else
 * first makes them operations, for which they have brought the memory. */
#ifndef LAD_EXEC_LIGHT_H
#define LAD_EXEC_LIGHT_H

#include "exec/expected.h"
#include "exec/group_state.h"
#include "pack/small.h"

typedef struct {
    lad_context *context; ///< retained
    lad_status *status;
    int id;
    bool receives;
    lad_expected expected; ///< for a send only the site; a size of 0 for a receive from MPI_PROC_NULL
    char *staging;         ///< that a receive unpacks with `view`, or NULL
    lad_small_view view;
    lad_request request;
    lad_operation op;
} lad_light;

/* With `flat`, these are for a process without threads in MPI, take only a light group, and call nothing. */

/// Room for one, followed by `staging` bytes; or NULL. Its request goes in *handle.
LAD_ALWAYS_INLINE lad_light *lad_reserve_light(bool flat, lad_group *group, size_t staging, MPI_Request **handle) {
    lad_group_state *s = group->state ? group->state : (group->state = flat ? lad_take_first_room() : lad_take_room());
    if (!s || (flat && !s->light) || s->end == s->cap || sizeof(lad_light) + staging > LAD_ROOM_BYTES - s->lent)
        return NULL;
    lad_light *light = (lad_light *)(void *)(s->room->memory + s->lent);
    s->lent += (sizeof *light + staging + LAD_CACHE_LINE - 1) / LAD_CACHE_LINE * LAD_CACHE_LINE;
    *handle = &s->slot.set.handles[s->end];
    return light;
}

LAD_ALWAYS_INLINE void lad_light_expects(lad_light *light, lad_node *element, size_t size, lad_status *status) {
    light->receives = true;
    light->status = status;
    light->expected.element = element;
    light->expected.size = size;
    light->staging = NULL;
}

void lad_add_as_operation(lad_group_state *s, lad_light *light);

/// Once its request is posted.
LAD_ALWAYS_INLINE void lad_add_light(bool flat, lad_group *group, lad_light *light, MPI_Comm comm, const char *site,
                                     int id) {
    lad_group_state *s = group->state;
    light->context = atomic_load_explicit(&lad_slot_for(comm)->context, memory_order_relaxed);
    if (light->context->is_counted) lad_context_retain(light->context), s->has_chores = true;
    light->expected.arg = (lad_arg){site, 1};
    light->id = id;
    if (flat || s->light)
        s->slot.ops[s->end++] = &light->op;
    else
        lad_add_as_operation(s, light);
}

/// Raises the error of a post that has reserved a light message.
lad_err lad_fail_to_post(lad_err err, lad_group *group, MPI_Comm comm, const char *site, const char *call);

/// Makes operations of a group's light messages, if it has any. An empty group then holds nothing.
void lad_end_lightness(lad_group *group);

/// For a light group. Those that fail stay, as operations.
void lad_wait_lightly(lad_group *group);

#endif
