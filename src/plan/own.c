#include "plan/own.h"

#include "pack/space.h"

static lad_err stage(lad_own_part *own, lad_arena *arena) {
    const lad_data *from = own->send.data, *to = own->receive.data;
    const bool on_device = lad_same_device(from, to) && !lad_combines_on_host(own->message[1].combiner);
    char *staging;
    LAD_TRY(lad_staging_for(from->on_device ? from : to, on_device, from->size, arena, &staging));
    own->send.packed = own->receive.packed = staging;
    own->send.packed_on_device = own->receive.packed_on_device = on_device;
    own->staged = true;
    return LAD_OK;
}

lad_err lad_prepare_own_part(lad_own_part *own, const lad_message *send, lad_arena *arena) {
    const lad_data *from = send[0].data, *to = send[1].data;
    const lad_combiner *combiner = send[1].combiner;
    *own = (lad_own_part){{from, .size = from->size}, {to, .size = to->size}, .message = send};
    own->direct = !combiner && lad_plan_direct_copy(from, to, &own->copy);
    if (own->direct) return LAD_OK;
    if (from->on_device || to->on_device) return stage(own, arena);
    LAD_TRY(lad_engine_prepare(from, false, arena, &own->send.plan));
    LAD_TRY(lad_engine_prepare(to, true, arena, &own->receive.plan));
    const size_t unit = combiner ? combiner->unit : 1;
    own->chunk = lad_max_size(lad_engine_chunk_size(from, false), lad_engine_chunk_size(to, true));
    own->chunk = lad_min_size((own->chunk + unit - 1) / unit * unit, from->size);
    LAD_GOT(own->send.packed = own->receive.packed = lad_arena_alloc(arena, own->chunk, 1));
    return LAD_OK;
}

enum { FEW_CALLS = 32 };

/// The memory that each call's receives lie within. Past a few calls, the last entry covers all the rest.
typedef struct {
    lad_interval reach[FEW_CALLS];
    size_t n;
} written;

static bool may_be_written(const written *w, lad_interval memory) {
    for (size_t i = 0; i < w->n; i++)
        if (lad_intervals_meet(w->reach[i], memory)) return true;
    return false;
}

lad_err lad_shield_own_parts(const lad_plan_state *plan, lad_own_part *parts, size_t n, lad_arena *arena) {
    written earlier = {.n = 0};
    lad_interval present = {0, 0};
    for (const lad_message *m = lad_messages(plan); n; m++) {
        if (m == parts->message) {
            if (!parts->staged && may_be_written(&earlier, m->data->reach)) LAD_TRY(stage(parts, arena));
            parts++, n--;
        }
        if (m->receive && m->data->size)
            present = present.high ? lad_interval_hull(present, m->data->reach) : m->data->reach;
        if (!n || !present.high || lad_same_call(m, m + 1)) continue;
        if (earlier.n == FEW_CALLS) present = lad_interval_hull(present, earlier.reach[--earlier.n]);
        earlier.reach[earlier.n++] = present;
        present = (lad_interval){0, 0};
    }
    return LAD_OK;
}

lad_err lad_deliver_own_part(const lad_own_part *own) {
    const lad_combiner *combiner = own->message[1].combiner;
    if (own->staged) return lad_unpack_or_combine(combiner, own->receive);
    if (own->direct) {
        const uint64_t start = lad_begin_packing(own->send.size, 0);
        lad_copy_directly(&own->copy, own->send.data, own->receive.data);
        lad_end_packing(start);
        return LAD_OK;
    }
    for (lad_portion from = own->send, to = own->receive; from.offset < own->send.size; from.offset += own->chunk) {
        to.offset = from.offset;
        to.size = from.size = lad_min_size(own->chunk, own->send.size - from.offset);
        LAD_TRY(lad_move(from, false));
        LAD_TRY(lad_unpack_or_combine(combiner, to));
    }
    return LAD_OK;
}
