#include "bridge/combiner.h"

#include "bridge/op.h"
#include "pack/add.h"
#include "pack/space.h"
#include "view/zip.h"

#include <string.h>

enum { STACK_BATCH = 4096 };

/// The packed bytes under one index of a pick.
static size_t picked_size(const lad_data *data) {
    size_t size = data->item;
    for (int k = data->picked + 1; k < data->ndim; k++) size *= data->dim[k].n;
    return size;
}

lad_err lad_check_op_within(const lad_op *op, const lad_data *data, size_t size, const char *part, lad_arena *arena) {
    lad_node *unit;
    LAD_TRY(lad_unit_of_op(arena, op, data, &unit));
    LAD_REQUIRE(size % unit->size == 0, LAD_ERR_OP, "%s takes %s, but a %s of %s holds %s", op->name, unit->name, part,
                LAD_NAME(data), lad_amount(data, size).text);
    return LAD_OK;
}

static lad_err prepare(lad_combiner *c, const lad_op *op, const lad_data *data, bool no_repeats, lad_arena *arena);

static lad_err prepare_members(lad_combiner *c, const lad_op *op, const lad_data *join, lad_arena *arena) {
    lad_combiner *members = lad_arena_alloc(arena, join->nmembers, sizeof *members);
    LAD_GOT(c->members = members);
    c->on_device = true;
    for (size_t i = 0; i < join->nmembers; i++) {
        LAD_TRY(prepare(&members[i], op, &join->members[i], false, arena));
        c->on_device &= members[i].on_device || !join->members[i].size;
    }
    return LAD_OK;
}

static lad_err prepare(lad_combiner *c, const lad_op *op, const lad_data *data, bool no_repeats, lad_arena *arena) {
    *c = (lad_combiner){.unit = 1, .no_repeats = no_repeats};
    if (lad_is_join(data)) return prepare_members(c, op, data, arena);
    if (!data->size && data->basic == LAD_BYTE) return LAD_OK; // LAD_NONE suits any operation
    lad_node *unit;
    LAD_TRY(lad_unit_of_op(arena, op, data, &unit));
    c->unit = unit->size;
    if (data->picked != LAD_NO_AXIS) {
        LAD_REQUIRE(!data->pick.on_device, LAD_ERR_UNSUPPORTED,
                    "%s has its indices on a device, where they cannot be searched for repeats", LAD_NAME(data));
        LAD_TRY(lad_check_op_within(op, data, picked_size(data), "row", arena));
    }
    for (size_t i = 0; data->is_zip && i < data->nmembers; i++)
        if (data->members[i].picked != LAD_NO_AXIS) LAD_TRY(lad_check_op_within(op, data, data->item, "row", arena));
    if (op->code == LAD_OP_SUM && lad_can_add_to(data)) return LAD_OK;
    _Static_assert(LAD_OP_BXOR - LAD_OP_SUM == LAD_DEVICE_BXOR, "the operations are in one order");
    c->on_device = op->code >= LAD_OP_SUM && op->code <= LAD_OP_BXOR &&
                   lad_space_combines(data, (lad_device_op)(op->code - LAD_OP_SUM), &c->how);
    if (c->on_device) return lad_space_staging(data->space, data->queue.device, 2 * data->size, arena, &c->how.left);
    // Every batch costs a device two launches.
    c->batch = data->on_device ? data->size : lad_max_size(STACK_BATCH / c->unit, 1) * c->unit;
    if (c->batch > STACK_BATCH) LAD_GOT(c->room = lad_arena_alloc(arena, 2, c->batch));
    return lad_find_reducer(op, unit, &c->reducer);
}

lad_err lad_combiner_for(const lad_op *op, const lad_data *data, bool no_repeats, lad_arena *arena,
                         const lad_combiner **out) {
    lad_combiner *made = lad_arena_alloc(arena, 1, sizeof *made);
    LAD_GOT(*out = made);
    return prepare(made, op, data, no_repeats, arena);
}

size_t lad_whole_units(const lad_combiner *c, const lad_data *data, size_t size) {
    if (size == data->size) return size;
    if (!c->members) return size - size % c->unit;
    size_t i = 0, before = 0;
    for (; size - before >= data->members[i].size; i++) before += data->members[i].size;
    return before + lad_whole_units(&c->members[i], &data->members[i], size - before);
}

/// How many of these packed bytes come before a row that may have come already.
static size_t before_a_repeat(const lad_data *data, size_t offset, size_t size) {
    for (size_t i = 0; data->is_zip && i < data->nmembers; i++) {
        const size_t width = lad_row_size(data, i), first = offset / data->item,
                     rows = (offset + size - 1) / data->item + 1 - first;
        const size_t safe = width ? before_a_repeat(&data->members[i], first * width, rows * width) / width : rows;
        size = lad_min_size(size, (first + lad_max_size(safe, 1)) * data->item - offset);
    }
    if (data->picked == LAD_NO_AXIS) return size;
    enum { BITS = 1 << 13 };
    uint64_t seen[BITS / 64] = {0};
    const size_t each = picked_size(data);
    for (size_t row = offset / each; row * each < offset + size; row++) {
        ptrdiff_t index;
        lad_ints_get(&data->pick, row % data->pick.count, &index);
        const size_t bit = (size_t)index % BITS;
        if (seen[bit / 64] >> bit % 64 & 1) return row * each - offset;
        seen[bit / 64] |= UINT64_C(1) << bit % 64;
    }
    return size;
}

static lad_err combine_batches(const lad_combiner *c, lad_portion p) {
    char stack[2 * STACK_BATCH], *left = c->room ? c->room : stack, *right = left + c->batch;
    for (size_t done = 0, size; done < p.size; done += size) {
        size = lad_min_size(c->batch, p.size - done);
        if (!c->no_repeats) size = before_a_repeat(p.data, p.offset + done, size);
        LAD_TRY(lad_pack_to_host(p.data, p.offset + done, size, left));
        memcpy(right, p.packed + done, size);
        lad_reduce_packed(c->reducer, size / c->unit, left, right);
        LAD_TRY(lad_move((lad_portion){p.data, p.offset + done, size, right, false, p.plan}, true));
    }
    return LAD_OK;
}

static lad_err combine_on_device(const lad_combiner *c, lad_portion p) {
    for (lad_portion batch = p; batch.offset < p.offset + p.size;
         batch.offset += batch.size, batch.packed += batch.size) {
        batch.size = p.offset + p.size - batch.offset;
        if (!c->no_repeats) batch.size = before_a_repeat(p.data, batch.offset, batch.size);
        LAD_TRY(lad_combine_on_device(c->how, batch));
    }
    return LAD_OK;
}

static lad_err combine(const lad_combiner *c, lad_portion p) {
    for (size_t i = 0; c->members && p.size; i++) LAD_TRY(combine(&c->members[i], lad_take_member(&p, i)));
    if (!p.size) return LAD_OK;
    if (c->on_device) return combine_on_device(c, p);
    if (c->reducer) return combine_batches(c, p);
    lad_add_packed(p.data, p.offset, p.size, p.packed);
    return LAD_OK;
}

lad_err lad_combine_into(const lad_combiner *c, lad_portion p) {
    const uint64_t start = lad_begin_packing(p.size, LAD_WAS_PACKED);
    const lad_err err = combine(c, p);
    lad_end_packing(start);
    return err;
}
