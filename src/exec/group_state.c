#include "exec/group_state.h"

#include "exec/checks.h"

#include <stdlib.h>

static lad_slots slots_of(lad_group_room *r) {
    return (lad_slots){r->ops, {r->requests, r->handles, r->statuses, r->indices}};
}

static bool take(atomic_bool *taken) {
    if (atomic_load_explicit(taken, memory_order_relaxed)) return false;
    if (lad_library.threaded) return !atomic_exchange_explicit(taken, true, memory_order_acquire);
    atomic_store_explicit(taken, true, memory_order_relaxed);
    return true;
}

lad_group_room lad_rooms[LAD_ROOMS];

lad_group_state *lad_take_room(void) {
    for (lad_group_room *r = lad_rooms; r < lad_rooms + LAD_ROOMS; r++) {
        if (!take(&r->taken)) continue;
        if (!r->state.cap) r->state = (lad_group_state){slots_of(r), .cap = LAD_ROOM_SLOTS};
        return lad_enter_room(r);
    }
    return NULL;
}

static void free_slots(const lad_group_state *s) {
    if (!s->room || s->slot.ops != s->room->ops) free(s->slot.ops);
}

/// Moves the live slots to the start of new arrays, or of the present ones.
static void compact(lad_group_state *s, lad_slots to) {
    size_t n = 0;
    for (size_t i = s->first; i < s->end; i++) {
        if (!s->slot.ops[i]) continue;
        to.ops[n] = s->slot.ops[i];
        to.set.requests[n] = s->slot.set.requests[i];
        to.set.handles[n++] = s->slot.set.handles[i];
    }
    if (to.ops != s->slot.ops) free_slots(s);
    s->slot = to;
    s->first = 0;
    s->end = n;
}

static lad_err grow(lad_group_state *s) {
    const size_t cap = 2 * s->watched + 8;
    LAD_REQUIRE(cap <= INT32_MAX, LAD_ERR_LIMIT, "a group holds at most 2^30 operations");
    const size_t each =
        sizeof(lad_operation *) + sizeof(lad_request *) + sizeof(MPI_Request) + sizeof(MPI_Status) + sizeof(int);
    lad_slots to = {.ops = lad_reallocate(NULL, cap, each)};
    LAD_GOT(to.ops);
    to.set.requests = (lad_request **)(void *)(to.ops + cap);
    to.set.handles = (MPI_Request *)(void *)(to.set.requests + cap);
    to.set.statuses = (MPI_Status *)(void *)(to.set.handles + cap);
    to.set.indices = (int *)(void *)(to.set.statuses + cap);
    compact(s, to);
    s->cap = cap;
    return LAD_OK;
}

lad_err lad_slots_reserve(lad_group *group) {
    if (!group->state) {
        group->state = lad_take_room();
        if (!group->state) LAD_GOT(group->state = lad_allocate(1, sizeof *group->state));
        group->state->light = false;
        if (!group->state->room) group->state->lent = LAD_ROOM_BYTES;
    }
    const lad_err err = group->state->end < group->state->cap ? LAD_OK : grow(group->state);
    if (err) lad_group_trim(group);
    return err;
}

void lad_group_trim(lad_group *group) {
    lad_group_state *s = group->state;
    if (!s || s->pending || s->light) return;
    free_slots(s);
    if (s->room) {
        s->slot = slots_of(s->room);
        s->cap = LAD_ROOM_SLOTS;
        s->first = 0;
        lad_leave_room(group);
    } else {
        free(s);
        group->state = NULL;
    }
}

void lad_move_to_queue(lad_group_state *s, size_t i) {
    lad_operation *op = s->slot.ops[i];
    op->next = NULL;
    *(s->queue ? &s->newest->next : &s->queue) = op;
    s->newest = op;
    s->slot.ops[i] = NULL;
    s->watched--;
}

void lad_watch_next(lad_group_state *s, size_t i) {
    lad_operation *op = s->slot.ops[i];
    lad_request *request = s->slot.set.requests[i] = lad_pending_request(&op->posts);
    s->slot.set.handles[i] = request ? request->handle : MPI_REQUEST_NULL;
    if (!request && !(op->checks && op->checks->agreement)) lad_move_to_queue(s, i);
}

void lad_tidy_slots(lad_group_state *s) {
    while (s->first < s->end && !s->slot.ops[s->first]) s->first++;
    if (s->end - s->first > 2 * s->watched) compact(s, s->slot);
}

void lad_slots_add(lad_group_state *s, lad_operation *op) {
    s->pending++;
    s->watched++;
    s->slot.ops[s->end] = op;
    lad_watch_next(s, s->end);
    if (s->slot.ops[s->end]) s->end++;
}
