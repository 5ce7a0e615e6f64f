/* Lading's types and buffers as arguments for MPI's own functions. */
#include "bridge/lifetime.h"
#include "bridge/wire.h"
#include "pack/engine.h"

#include <lading/interop.h>

lad_err lad_type_to_mpi(const lad_type *type, MPI_Datatype *out) {
    lad_node *node;
    LAD_TRY(lad_library_ready());
    LAD_REQUIRE(out, LAD_ERR_ARG, "there is nowhere to put the datatype");
    LAD_TRY(lad_node_of(type, &node));
    return lad_datatype_of(node, out);
}

/// MPICH's MPI_Pack and MPI_Unpack refuse MPI_BOTTOM, so absolute addresses are counted from the first byte instead.
static lad_err leave_bottom(lad_arena *arena, const lad_data *data, lad_wire *wire, lad_node **node) {
    lad_node *whole;
    LAD_TRY(lad_data_tree(data, arena, &whole));
    const lad_piece moved = lad_run_of(whole, -whole->span.low, 1);
    LAD_TRY(lad_node_temporary(arena, "buffer", &moved, 1, node));
    *wire = (lad_wire){lad_address(NULL, whole->span.low), 1, MPI_DATATYPE_NULL};
    return lad_datatype_of(*node, &wire->type);
}

static lad_err describe(lad_arena *arena, const lad_buf *b, lad_mpi_buf *out) {
    lad_data data;
    lad_wire wire;
    lad_node *node;
    LAD_TRY(lad_engine_open(&data, b, LAD_READ | LAD_UNSTAGED, (lad_arg){NULL, 0}, arena));
    LAD_TRY((data.size && !data.base ? leave_bottom : lad_wire_in_place)(arena, &data, &wire, &node));
    *out = (lad_mpi_buf){wire.address, wire.count, wire.type, lad_node_retain(node)};
    return LAD_OK;
}

lad_err lad_buf_to_mpi(const lad_buf *b, lad_mpi_buf *out) {
    LAD_TRY(lad_library_ready());
    LAD_REQUIRE(out, LAD_ERR_ARG, "there is nowhere to put the description");
    lad_arena arena;
    lad_arena_init(&arena);
    const lad_err err = describe(&arena, b, out);
    lad_arena_free(&arena);
    return err;
}

void lad_mpi_buf_free(lad_mpi_buf *b) {
    if (!b) return;
    lad_node_release(b->held_);
    *b = (lad_mpi_buf){.type = MPI_DATATYPE_NULL};
}
