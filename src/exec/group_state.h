/* A group's state. It watches one request for each operation: the first that has not completed. */
#ifndef LAD_EXEC_GROUP_STATE_H
#define LAD_EXEC_GROUP_STATE_H

#include "base/pool.h"
#include "exec/operation.h"

/// In one allocation.
typedef struct {
    lad_operation **ops; ///< NULL where the operation has moved to the queue
    lad_request_set set;
} lad_slots;

typedef struct lad_group_state {
    lad_slots slot;
    size_t first, end, cap;        ///< the slots in use lie from first to end - 1
    size_t watched, pending;       ///< operations in slots; and those plus the queue
    lad_operation *queue, *newest; ///< those that are ready to be finished
    struct lad_group_room *room;   ///< that this is part of, or NULL
    size_t lent;                   ///< bytes of that
    bool light;                    ///< all its operations are, and only `end` counts them: see light.h
} lad_group_state;

enum { LAD_ROOM_SLOTS = 64, LAD_ROOM_BYTES = 64 << 10 };

/// A group takes one of a few such while it has operations, so that a small one allocates nothing.
typedef struct lad_group_room {
    _Alignas(LAD_CACHE_LINE) atomic_bool taken;
    lad_group_state state;
    lad_operation *ops[LAD_ROOM_SLOTS];
    lad_request *requests[LAD_ROOM_SLOTS];
    MPI_Request handles[LAD_ROOM_SLOTS];
    MPI_Status statuses[LAD_ROOM_SLOTS];
    int indices[LAD_ROOM_SLOTS];
    _Alignas(LAD_CACHE_LINE) char memory[LAD_ROOM_BYTES];
} lad_group_room;

/// An empty state that is light, or NULL if all rooms are taken.
lad_group_state *lad_take_room(void);

static inline void lad_leave_room(lad_group *group) {
    lad_group_room *room = group->state->room;
    group->state = NULL;
    atomic_store_explicit(&room->taken, false, memory_order_release);
}

/// Makes sure of a slot for lad_slots_add. The state is not light.
lad_err lad_slots_reserve(lad_group *group);

void lad_slots_add(lad_group_state *s, lad_operation *op);

/// Has a slot watch its operation's next request, if there is one.
void lad_watch_next(lad_group_state *s, size_t i);

void lad_move_to_queue(lad_group_state *s, size_t i);

/// After operations have left their slots.
void lad_tidy_slots(lad_group_state *s);

/// Frees the state of a group that has no operations, and is not light.
void lad_group_trim(lad_group *group);

#endif
