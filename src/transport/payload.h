/* The packed bytes of a message or of one side of a collective. This is the one place that decides whether MPI gets
 * the user's own memory or a copy, and that packs and unpacks the copy. */
#ifndef LAD_TRANSPORT_PAYLOAD_H
#define LAD_TRANSPORT_PAYLOAD_H

#include "bridge/combiner.h"

/// Must not move once it is set.
typedef struct {
    lad_portion *portions; ///< in their order on the wire
    size_t n;
    size_t size;     ///< of all portions
    lad_basic basic; ///< that the bytes travel as
    bool staged;     ///< `bytes` is a temporary, and each portion has its place in it
    bool on_device;  ///< `bytes` is
    char *bytes;     ///< if it is not staged, the start of the user's buffer
    lad_portion only;
    const lad_combiner *combiner; ///< for `only`, if it is to be combined with what arrives; it is then staged
} lad_payload;

/// The first `size` bytes of some data.
static inline void lad_payload_of(lad_payload *payload, const lad_data *data, size_t size) {
    payload->only = (lad_portion){.data = data, .size = size};
    payload->portions = &payload->only;
    payload->n = 1;
    payload->combiner = NULL;
    payload->size = size;
    payload->basic = data->basic;
    payload->staged = payload->on_device = false;
    payload->bytes = (char *)payload; // not NULL, and not another payload's, which some libraries insist on
}

enum {
    LAD_FORCE_COPY = 1, ///< the user's memory changes or moves while MPI uses the bytes
    LAD_HOST_ONLY = 2,  ///< MPI gets no device pointer, whatever it says of itself
    LAD_BOUNDED = 4,    ///< a longer message may come, so staging on the host has lad_bounded_room
};

/// Sets `bytes`: to the user's memory if MPI can take that as it is, and otherwise to staging from the arena.
lad_err lad_payload_place(lad_payload *payload, unsigned flags, lad_arena *arena);

/// For the placed payload of a buffer that is marked lad_device. If it is empty, it gets a device's address all the
/// same: where the ranks of a collective differ in the kind of memory, they may choose algorithms that do not match.
lad_err lad_payload_keep_on_device(lad_payload *payload, lad_arena *arena);

/// Has the portions lie one after the other at `bytes`.
void lad_payload_stage_at(lad_payload *payload, char *bytes, bool on_device);

/// Whether any of the data is on a device.
bool lad_payload_has_device(const lad_payload *payload);

/// Before MPI writes the bytes. The user's memory may have been rebound, or still be in use by a device's stream.
lad_err lad_payload_expose(lad_payload *payload);

lad_err lad_payload_move(const lad_payload *payload, bool unpack);

/// Before MPI reads the bytes.
static inline lad_err lad_payload_pack(lad_payload *payload) {
    return payload->staged ? lad_payload_move(payload, false) : lad_payload_expose(payload);
}

lad_err lad_payload_combine(const lad_payload *payload);

static inline lad_err lad_payload_unpack(const lad_payload *payload) {
    return !payload->staged    ? LAD_OK
           : payload->combiner ? lad_payload_combine(payload)
                               : lad_payload_move(payload, true);
}

#endif
