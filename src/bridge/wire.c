#include "bridge/wire.h"

#include "base/settings.h"
#include "bridge/faults.h"
#include "bridge/recent.h"
#include "pack/engine.h"

lad_err lad_wire_block(lad_arena *arena, size_t offset, size_t size, lad_basic basic, MPI_Datatype *out) {
    lad_node *leaf = &lad_leaves[lad_wire_basic(basic)], *node;
    const lad_piece run = lad_run_of(leaf, (ptrdiff_t)offset, size / leaf->size);
    LAD_TRY(lad_node_temporary(arena, "block", &run, 1, &node));
    return lad_datatype_of(node, out);
}

lad_err lad_wire_packed(lad_arena *arena, void *address, size_t size, lad_basic basic, size_t copies, lad_wire *out) {
    basic = lad_wire_basic(basic);
    if (size % lad_basics[basic].size) basic = LAD_BYTE; // a message that ends inside a number
    const size_t count = size / lad_basics[basic].size;
    const bool fits = count <= lad_library.count_limit && count * copies <= lad_library.count_limit;
    *out = (lad_wire){address, fits ? (int)count : 1, lad_mpi_basics[basic]};
    return fits ? LAD_OK : lad_wire_block(arena, 0, size, basic, &out->type);
}

lad_err lad_wire_message(lad_arena *arena, void *address, size_t size, lad_basic basic, lad_wire *out) {
    LAD_TRY(lad_wire_packed(arena, address, size, basic, 1, out));
    if (basic == LAD_MIXED && out->type == MPI_BYTE) out->type = MPI_PACKED;
    return LAD_OK;
}

lad_err lad_wire_in_place(lad_arena *arena, const lad_data *data, lad_wire *out, lad_node **node) {
    const bool is_array = lad_data_is_array(data) && data->count <= lad_library.count_limit;
    *out = (lad_wire){data->base ? data->base : MPI_BOTTOM, is_array ? (int)data->count : 1, MPI_DATATYPE_NULL};
    *node = data->element;
    if (!is_array) LAD_TRY(lad_recent_tree(data, arena, node));
    return lad_datatype_of(*node, &out->type);
}

/// Some libraries overlap their packing with the transfer. That outweighs their slower loops where the runs are long,
/// or lie so far apart that any loop waits for memory. The limits are from bench/transfers.c.
static bool datatype_is_faster(const lad_data *data) {
    enum { FEW = 8 };
    if (data->size < 16 << 10 || !data->basic || (data->is_list && data->nmembers > FEW)) return false;
    const lad_runs runs = lad_engine_runs(data);
#if defined(OPEN_MPI)
    const bool quick_loops = OMPI_MAJOR_VERSION >= 5;
    if (runs.length >= 40) return true;
    if (runs.transposes) return quick_loops && runs.length >= 16;
    return runs.length >= 8 && runs.step >= 64 && (quick_loops || data->size >= 4 << 20);
#elif defined(MPICH) && MPICH_NUMVERSION < 50000000
    return runs.length >= 512 && !data->is_list;
#else
    (void)runs;
    return false;
#endif
}

bool lad_needs_datatype(const lad_data *data) {
    return data->size && !data->on_device && data->basic == LAD_MIXED && !lad_packs_plainly;
}

bool lad_prefers_datatype(const lad_data *data) {
    if (!data->size || data->on_device) return false;
    if (lad_needs_datatype(data)) return true;
    if (lad_settings.transfer != LAD_TRANSFER_AUTO)
        return lad_settings.transfer == LAD_TRANSFER_DATATYPE && !(data->dense && data->basic);
    return !data->dense && datatype_is_faster(data);
}

/// The sizes of the data's basic types, or-ed together.
__attribute__((unused)) static size_t number_sizes(const lad_data *data) {
    size_t sizes = 0;
    for (size_t i = 0; !data->element && i < data->nmembers; i++) sizes |= number_sizes(&data->members[i]);
    for (uint32_t left = data->element ? data->element->basics : 0; left; left &= left - 1)
        sizes |= lad_basics[__builtin_ctz(left)].size;
    return sizes;
}

bool lad_must_send_datatype(const lad_data *data) {
#if defined(MPICH) && MPICH_NUMVERSION < 50000000
    // It cuts packed bytes into fragments anywhere, and its unpacking fails on one that ends inside a number.
    // Numbers that all have 4 bytes, or all 8, are never cut.
    enum { ONE_FRAGMENT = 4096 };
    return data->basic == LAD_MIXED && !data->on_device && data->size > ONE_FRAGMENT &&
           lad_settings.transfer != LAD_TRANSFER_PACK && number_sizes(data) != 4 && number_sizes(data) != 8;
#else
    (void)data;
    return false;
#endif
}
