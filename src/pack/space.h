/* Memory spaces: which one holds a device buffer, and staging memory from it. */
#ifndef LAD_PACK_SPACE_H
#define LAD_PACK_SPACE_H

#include "view/data.h"

/// Finds the space and the device of data that is on_device, and where its index lists are. It checks those on the
/// host.
lad_err lad_space_attach(lad_data *data);

/// Checks that a view which is on a device would still be, `distance` bytes further on.
lad_err lad_space_check_move(const lad_data *data, ptrdiff_t distance);

/// Whether all of both is on one device.
static inline bool lad_same_device(const lad_data *a, const lad_data *b) {
    return a->on_device && b->on_device && !a->scattered && !b->scattered && a->space == b->space &&
           a->queue.device == b->queue.device;
}

/// Reusable memory, held by the arena: on a device, or for LAD_HOST pinned.
lad_err lad_space_staging(const lad_space *space, int device, size_t size, lad_arena *arena, char **out);

/// Staging for packed data: ordinary for the host's; for a device's, there or pinned.
static inline lad_err lad_staging_for(const lad_data *data, bool on_device, size_t size, lad_arena *arena, char **out) {
    if (data->on_device)
        return lad_space_staging(data->space, on_device ? data->queue.device : LAD_HOST, size, arena, out);
    LAD_GOT(*out = lad_arena_alloc(arena, size, 1));
    return LAD_OK;
}

/// Waits for the stream of a device view, so that others may use its memory.
static inline lad_err lad_space_synchronize(const lad_data *data) { return data->space->synchronize(data->queue); }

/// After a failure. Work that was queued before it still uses the staging, so that is waited for. Returns the last
/// error's code, and keeps its message.
lad_err lad_space_drain(const lad_space *space, lad_device_queue queue);

/// For an empty buffer that is marked lad_device: finds its space, and gives an address on a device to stand in for it.
/// That is NULL if no space has one.
lad_err lad_space_stand_in(const void *address, lad_arena *arena, const lad_space **space, char **out);

#endif
