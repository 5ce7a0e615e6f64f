#include "transport/payload.h"

#include "bridge/bounded.h"
#include "bridge/gpu.h"
#include "pack/space.h"

/// The first data that is on a device, or NULL.
static const lad_data *first_on_device(const lad_payload *payload) {
    for (size_t i = 0; i < payload->n; i++)
        if (payload->portions[i].data->on_device) return payload->portions[i].data;
    return NULL;
}

bool lad_payload_has_device(const lad_payload *payload) { return first_on_device(payload) != NULL; }

/// MPI gets the bytes on a device only if all of the data is there.
static bool stays_on_device(const lad_payload *payload, const lad_data *device) {
    for (size_t i = 0; i < payload->n; i++)
        if (payload->portions[i].data->size && !lad_same_device(device, payload->portions[i].data)) return false;
    return lad_mpi_takes_device(device);
}

static bool is_packed_already(const lad_payload *payload) {
    const lad_data *data = payload->portions->data;
    for (size_t i = 1; i < payload->n; i++)
        if (payload->portions[i].data != data) return false;
    return payload->on_device ? data->contiguous : data->dense;
}

void lad_payload_stage_at(lad_payload *payload, char *bytes, bool on_device) {
    payload->staged = true;
    payload->on_device = on_device;
    payload->bytes = bytes;
    for (size_t i = 0; i < payload->n; bytes += payload->portions[i++].size) {
        payload->portions[i].packed = bytes;
        payload->portions[i].packed_on_device = on_device;
    }
}

lad_err lad_payload_place(lad_payload *payload, unsigned flags, lad_arena *arena) {
    const lad_data *data = payload->portions->data, *device = first_on_device(payload);
    payload->on_device = device && !(flags & LAD_HOST_ONLY) && stays_on_device(payload, device);
    if (!(flags & LAD_FORCE_COPY) && is_packed_already(payload)) {
        payload->staged = false;
        if (data->size) payload->bytes = lad_data_start(data);
        return LAD_OK;
    }
    char *staging;
    const size_t room = flags & LAD_BOUNDED && !payload->on_device ? lad_bounded_room(payload->size) : payload->size;
    LAD_TRY(lad_staging_for(device ? device : data, payload->on_device, room, arena, &staging));
    lad_payload_stage_at(payload, staging, payload->on_device);
    return LAD_OK;
}

lad_err lad_payload_keep_on_device(lad_payload *payload, lad_arena *arena) {
    const lad_data *data = payload->only.data;
    const lad_space *space;
    char *address;
    if (data->size) return LAD_OK;
    LAD_TRY(lad_space_stand_in(data->is_list ? NULL : data->base, arena, &space, &address));
    if (address && lad_mpi_takes_space(space)) payload->bytes = address;
    return LAD_OK;
}

lad_err lad_payload_expose(lad_payload *payload) {
    const lad_data *data = payload->portions->data;
    if (payload->staged || !data->size) return LAD_OK;
    payload->bytes = lad_data_start(data);
    return payload->on_device ? lad_space_synchronize(data) : LAD_OK;
}

lad_err lad_payload_move(const lad_payload *payload, bool unpack) {
    return payload->n == 1 ? lad_move(*payload->portions, unpack) : lad_move_all(payload->portions, payload->n, unpack);
}

lad_err lad_payload_combine(const lad_payload *payload) {
    const lad_portion p = payload->only;
    LAD_REQUIRE(lad_whole_units(payload->combiner, p.data, p.size) == p.size, LAD_ERR_SIZE,
                "the message has %s, and so ends inside an element of %s", lad_size_phrase(p.size).text,
                LAD_NAME(p.data));
    return lad_combine_into(payload->combiner, p);
}
