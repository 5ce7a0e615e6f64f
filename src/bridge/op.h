/* Choosing the MPI operation and datatype for a reduction: MPI's own where they are right, else Lading's. */
#ifndef LAD_BRIDGE_OP_H
#define LAD_BRIDGE_OP_H

#include "bridge/arithmetic.h"
#include "bridge/basics.h"
#include "bridge/extremes.h"
#include "bridge/reducer.h"
#include "view/data.h"

#include <lading/reduce.h>

extern MPI_Op lad_mpi_ops[LAD_OP_COUNT] __attribute__((visibility("hidden")));

typedef enum {
    LAD_NATIVE_WRONG,   ///< MPI lacks it, or errs
    LAD_NATIVE_SINGLY,  ///< it is right for one element at a time
    LAD_NATIVE_BUT_NAN, ///< it is right but for NaN and the sign of zero
    LAD_NATIVE_RIGHT,
} lad_native_support;

/// How MPI's own operation does on a basic type that suits it.
extern unsigned char lad_native[LAD_OP_COUNT][LAD_BASIC_COUNT] __attribute__((visibility("hidden")));

/// MPI has no arithmetic on MPI_CHAR.
static inline lad_basic lad_arithmetic_basic(lad_basic basic) {
    return basic == LAD_CHAR ? lad_basic_with(lad_basics[LAD_CHAR].family, 1) : basic;
}

lad_err lad_ops_begin(void);
void lad_ops_end(void);

/// Checks that a predefined operation means something for all of the data.
lad_err lad_check_op(const lad_op *op, const lad_data *data);

/// Checks any operation against the data, and finds the type that it takes at a time.
lad_err lad_unit_of_op(lad_arena *arena, const lad_op *op, const lad_data *data, lad_node **unit);

typedef struct {
    MPI_Op op;
    MPI_Datatype type; ///< of one packed unit
    lad_node *unit;
    const lad_extremes *keys; ///< if MPI is to get those in place of the numbers
    bool greater;
} lad_reduction;

enum { LAD_FEW_NUMBERS = 16 };

/// For the minimum or maximum of `count` floats or doubles.
/// Keys cost two more passes over the data, but MPI's own operation gets its best algorithms: a network may reduce a
/// few numbers itself, and with any other operation MPICH sends the whole array in every step.
static inline lad_reduction lad_extreme_for(lad_op_code op, lad_basic basic, size_t count, int ranks) {
    enum { MANY_RANKS = 8 };
    const lad_extremes *extremes = lad_extremes_of(basic);
#if defined(MPICH) && MPICH_NUMVERSION < 40100000
    const bool few = false; // its own maximum of integers takes 0.2 microseconds to start
#else
    const bool few = count <= LAD_FEW_NUMBERS;
#endif
    if (few || (!LAD_ON_OPEN_MPI && ranks >= MANY_RANKS && count > LAD_FEW_NUMBERS))
        return (lad_reduction){MPI_MAX, lad_mpi_basics[extremes->key], &lad_leaves[basic], extremes, op == LAD_OP_MAX};
    return (lad_reduction){lad_extreme_op(op), lad_mpi_basics[basic], .unit = &lad_leaves[basic]};
}

/// What it makes lives as long as the arena. Ranks with the same element type choose alike.
lad_err lad_reduction_for(lad_arena *arena, const lad_op *op, const lad_data *data, int ranks, lad_reduction *out);

#endif
