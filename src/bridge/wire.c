#include "bridge/wire.h"

#include "bridge/faults.h"
#include "bridge/recent.h"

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

lad_small_wire lad_small_wires[LAD_BASIC_COUNT];

void lad_small_wires_begin(void) {
    for (lad_basic basic = lad_packs_plainly ? LAD_MIXED : LAD_CHAR; basic < LAD_BASIC_COUNT; basic++) {
        const size_t item = lad_basics[lad_wire_basic(basic)].size;
        if (item & (item - 1)) continue;
        lad_small_wires[basic] =
            (lad_small_wire){basic ? lad_mpi_basics[lad_wire_basic(basic)] : MPI_PACKED,
                             lad_min_size(lad_library.count_limit, INT32_MAX / item) * item + 1, __builtin_ctzl(item)};
    }
}

lad_err lad_wire_in_place(lad_arena *arena, const lad_data *data, lad_wire *out, lad_node **node) {
    const bool is_array = lad_data_is_array(data) && data->count <= lad_library.count_limit;
    *out = (lad_wire){data->base ? data->base : MPI_BOTTOM, is_array ? (int)data->count : 1, MPI_DATATYPE_NULL};
    *node = data->element;
    if (!is_array) LAD_TRY(lad_recent_tree(data, arena, node));
    return lad_datatype_of(*node, &out->type);
}

/// The same places, with bytes for every basic type.
static lad_err as_bytes(lad_arena *arena, lad_node *node, lad_node **out) {
    const size_t n = node->dense ? 1 : node->npieces;
    lad_piece *pieces = lad_arena_alloc(arena, n, sizeof *pieces);
    LAD_GOT(pieces);
    *pieces = lad_run_of(&lad_leaves[LAD_BYTE], node->span.low, node->size);
    for (size_t i = 0; i < n && !node->dense; i++) {
        pieces[i] = node->pieces[i];
        LAD_TRY(as_bytes(arena, pieces[i].child, &pieces[i].child));
    }
    return lad_node_temporary(arena, "bytes", pieces, n, out);
}

lad_err lad_wire_bytes_in_place(lad_arena *arena, const lad_data *data, lad_wire *out) {
    lad_node *tree;
    LAD_TRY(lad_data_tree(data, arena, &tree));
    LAD_TRY(as_bytes(arena, tree, &tree));
    *out = (lad_wire){data->base, 1, MPI_DATATYPE_NULL};
    return lad_datatype_of(tree, &out->type);
}
