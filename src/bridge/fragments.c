#include "bridge/fragments.h"

#include "base/settings.h"
#include "bridge/decode.h"
#include "pack/engine.h"

/// The sizes of the data's basic types, or-ed together.
static size_t number_sizes(const lad_data *data) {
    size_t sizes = 0;
    for (size_t i = 0; !data->element && i < data->nmembers; i++) sizes |= number_sizes(&data->members[i]);
    for (uint32_t left = data->element ? data->element->basics : 0; left; left &= left - 1)
        sizes |= lad_basics[__builtin_ctz(left)].size;
    return sizes;
}

/// From version 5, only a message that just misses one fragment of 8 KiB is cut; a longer one goes another way.
static bool is_cut(size_t size) {
    if (LAD_MPICH_VERSION < 500) return LAD_ON_MPICH && size > 4096;
    return size > 8192 - 256 && size <= 8192;
}

bool lad_has_wide_numbers(const lad_data *data) {
    return LAD_MPICH_VERSION < 403 && is_cut(data->size) && data->basic && lad_basics[data->basic].size > 16;
}

/// Numbers that all have 4 bytes, or all 8, are never cut.
bool lad_must_send_datatype(const lad_data *data) {
    if (!is_cut(data->size) || data->on_device || lad_settings.transfer == LAD_TRANSFER_PACK) return false;
    if (data->basic) return !data->dense && lad_has_wide_numbers(data);
    return number_sizes(data) != 4 && number_sizes(data) != 8;
}

static bool suits_an_array(const lad_node *element) {
    return element && !element->overlaps && element->span.low >= 0 && element->span.high <= lad_extent(element);
}

/// Elements without gaps get one between them.
static lad_err copy_to_array(lad_arena *arena, const lad_data *data, lad_node *element, lad_data *array) {
    const ptrdiff_t gap = element->size == (size_t)lad_extent(element) ? (ptrdiff_t)element->align : 0;
    const lad_piece one = lad_run_of(element, 0, 1);
    if (gap) {
        LAD_TRY(lad_node_temporary(arena, "spaced", &one, 1, &element));
        element->bounds = (lad_interval){0, one.stride + gap};
    }
    char *packed = lad_arena_alloc(arena, data->size, 1),
         *memory = lad_arena_alloc(arena, data->count, (size_t)lad_extent(element));
    LAD_GOT(packed && memory);
    *array = (lad_data){.arg = data->arg};
    LAD_TRY(lad_data_set_span(array, memory, data->count, element));
    LAD_TRY(lad_dataloop_prepare(array));
    lad_engine_pack(data, 0, data->size, packed);
    lad_engine_unpack(array, 0, data->size, packed);
    return LAD_OK;
}

lad_err lad_wire_with_gaps(lad_arena *arena, const lad_data *data, bool copy, lad_wire *out) {
    lad_pair pair = {MPI_DATATYPE_NULL, NULL};
    if (data->element && data->count <= lad_library.count_limit) LAD_TRY(lad_pair_like(arena, data->element, &pair));
    lad_node *element = pair.node ? pair.node : data->element, *held;
    lad_data array;
    if (copy || data->is_zip || (pair.node && !(lad_data_is_array(data) && lad_node_equal(data->element, pair.node)))) {
        out->type = MPI_DATATYPE_NULL;
        if (!suits_an_array(element)) return LAD_OK;
        LAD_TRY(copy_to_array(arena, data, element, &array));
        data = &array;
    }
    if (!pair.node) return lad_wire_in_place(arena, data, out, &held);
    *out = (lad_wire){data->base, (int)data->count, pair.type};
    return LAD_OK;
}
