/* Packing and unpacking data wherever it is. The host's goes to the engine; a device's goes to its memory space,
 * in one launch for all that shares a stream. Every function returns once the work is done. */
#ifndef LAD_PACK_MOVE_H
#define LAD_PACK_MOVE_H

#include "base/usage.h"
#include "pack/engine.h"

/// A range of some data's packed form, and where that is or goes.
typedef struct {
    const lad_data *data;
    size_t offset, size;
    char *packed;
    bool packed_on_device;     ///< on the one device that holds all the data
    const lad_pack_plan *plan; ///< or NULL
} lad_portion;

/// Takes from a portion of a join what belongs to member i. The members before that have been taken.
static inline lad_portion lad_take_member(lad_portion *p, size_t i) {
    const lad_data *member = &p->data->members[i];
    const size_t skip = lad_min_size(p->offset, member->size), take = lad_min_size(p->size, member->size - skip);
    const lad_portion taken = {member, skip, take, p->packed, p->packed_on_device, NULL};
    p->offset -= skip;
    p->size -= take;
    p->packed += take;
    return taken;
}

lad_err lad_move_all(const lad_portion *portions, size_t n, bool unpack);

static inline lad_err lad_move(lad_portion p, bool unpack) {
    if (p.data->on_device) return lad_move_all(&p, 1, unpack);
    const uint64_t start = lad_begin_packing(p.size, LAD_WAS_PACKED);
    lad_engine_move(p.data, p.plan, p.offset, p.size, p.packed, unpack);
    lad_end_packing(start);
    return LAD_OK;
}

static inline lad_err lad_pack_to_host(const lad_data *data, size_t offset, size_t size, void *packed) {
    return lad_move((lad_portion){data, offset, size, packed, false, NULL}, false);
}

static inline lad_err lad_unpack_from_host(const lad_data *data, size_t offset, size_t size, const void *packed) {
    return lad_move((lad_portion){data, offset, size, lad_address(packed, 0), false, NULL}, true);
}

#endif
