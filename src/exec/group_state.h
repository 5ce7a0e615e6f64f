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
    bool has_chores;               ///< some light message has staging to unpack, or a context to release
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

enum { LAD_ROOMS = 8 };
extern lad_group_room lad_rooms[LAD_ROOMS] __attribute__((visibility("hidden")));

/// A room is left as an empty state, but for these members.
static inline lad_group_state *lad_enter_room(lad_group_room *room) {
    room->state.room = room;
    room->state.end = room->state.lent = 0;
    room->state.light = true;
    room->state.has_chores = false;
    return &room->state;
}

/// As the next, but without threads, and only if the first room is free and has been used before.
static inline lad_group_state *lad_take_first_room(void) {
    if (atomic_load_explicit(&lad_rooms->taken, memory_order_relaxed) || !lad_rooms->state.cap) return NULL;
    atomic_store_explicit(&lad_rooms->taken, true, memory_order_relaxed);
    return lad_enter_room(lad_rooms);
}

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
