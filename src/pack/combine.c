#include "pack/combine.h"

#include "pack/space.h"

bool lad_space_combines(const lad_data *data, lad_device_op op, lad_device_numbers *how) {
    if (!data->on_device || !data->space->combine || !data->basic) return false;
    const lad_family family = lad_basics[data->basic].family;
    const size_t size = lad_basics[data->basic].size / (family == LAD_COMPLEX ? 2 : 1);
    *how =
        (lad_device_numbers){.op = op, .size = size, .is_real = family >= LAD_REAL, .is_signed = family == LAD_SIGNED};
    if (!how->is_real) return size <= sizeof(uint64_t);
    return (size == sizeof(float) || size == sizeof(double)) && (family == LAD_REAL || op == LAD_DEVICE_SUM);
}

static lad_err enqueue(lad_device_numbers how, lad_portion p) {
    const lad_space *space = p.data->space;
    const bool in_reach = p.packed_on_device && (uintptr_t)p.packed % how.size == 0;
    how.count = p.size / how.size;
    how.right = in_reach ? p.packed : how.left + p.size;
    if (!in_reach) LAD_TRY(space->copy(p.data->queue, how.left + p.size, p.packed, p.size));
    return space->combine(p.data->queue, &how);
}

lad_err lad_combine_on_device(lad_device_numbers how, lad_portion p) {
    const lad_portion staged = {p.data, p.offset, p.size, how.left, true, NULL};
    LAD_TRY(lad_move(staged, false));
    lad_err err = enqueue(how, p);
    if (!err) err = lad_move(staged, true);
    return err ? lad_space_drain(p.data->space, p.data->queue) : LAD_OK;
}
