/* What MPI is told about a buffer: an address, a count and a datatype, at any size. */
#ifndef LAD_BRIDGE_WIRE_H
#define LAD_BRIDGE_WIRE_H

#include "bridge/datatype.h"
#include "view/data.h"

typedef struct {
    void *address;
    int count;
    MPI_Datatype type;
} lad_wire;

/// One side of an exchange of blocks that differ in size. It has no blocks on a rank that does not use it.
typedef struct {
    char *address;
    size_t n;
    const size_t *size, *offset; ///< in bytes
    lad_basic basic;
    size_t item; ///< bytes of an element, if all blocks are whole elements
} lad_wire_blocks;

/// The basic type that packed data travels as: its own if it has one and MPI does too, else bytes.
static inline lad_basic lad_wire_basic(lad_basic basic) {
    return lad_mpi_basics[basic] == MPI_DATATYPE_NULL ? LAD_BYTE : basic;
}

/// One datatype for `size` packed bytes at `offset`, held by the arena.
lad_err lad_wire_block(lad_arena *arena, size_t offset, size_t size, lad_basic basic, MPI_Datatype *out);

/// Packed data. MPI will place `copies` of it side by side, and their total count must not pass its limit either.
lad_err lad_wire_packed(lad_arena *arena, void *address, size_t size, lad_basic basic, size_t copies, lad_wire *out);

/// Packed data as a message that a plain MPI program can receive with its own datatype.
lad_err lad_wire_message(lad_arena *arena, void *address, size_t size, lad_basic basic, lad_wire *out);

typedef struct {
    MPI_Datatype type;
    size_t too_large; ///< the least size that needs a datatype
    int shift;        ///< from bytes to a count
} lad_small_wire;

extern lad_small_wire lad_small_wires[LAD_BASIC_COUNT] __attribute__((visibility("hidden")));

/// After lad_faults_probe.
void lad_small_wires_begin(void);

/// lad_wire_message for a short path. Returns false if that would need a datatype.
static inline bool lad_wire_small(void *address, size_t size, lad_basic basic, lad_wire *out) {
    const lad_small_wire *known = &lad_small_wires[basic];
    *out = (lad_wire){address, (int)(size >> known->shift), known->type};
    return size < known->too_large;
}

/// Data where it lies. *node, held by the arena, keeps the datatype alive.
lad_err lad_wire_in_place(lad_arena *arena, const lad_data *data, lad_wire *out, lad_node **node);

/// The same, but as bytes, which match packed data on every library.
lad_err lad_wire_bytes_in_place(lad_arena *arena, const lad_data *data, lad_wire *out);

#endif
