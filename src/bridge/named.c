/* MPI's predefined datatypes. */
#include "bridge/decode.h"

lad_err lad_decode_sized(MPI_Datatype datatype, lad_family family, lad_node **out) {
    int size;
    LAD_TRY_MPI(MPI_Type_size(datatype, &size));
    const lad_basic basic = lad_basic_with(family, (size_t)size);
    LAD_REQUIRE(basic, LAD_ERR_UNSUPPORTED, "C has no number like this datatype of %d bytes", size);
    *out = &lad_leaves[basic];
    return LAD_OK;
}

typedef struct {
    MPI_Datatype pair, value, index;
} pair_type;

enum { PAIRS = 9, C_PAIRS = 6 };

static pair_type pair_number(int i) {
    const pair_type pairs[PAIRS] = {
        {MPI_FLOAT_INT, MPI_FLOAT, MPI_INT},      {MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT},
        {MPI_LONG_INT, MPI_LONG, MPI_INT},        {MPI_2INT, MPI_INT, MPI_INT},
        {MPI_SHORT_INT, MPI_SHORT, MPI_INT},      {MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT},
        {MPI_2REAL, MPI_REAL, MPI_REAL},          {MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION},
        {MPI_2INTEGER, MPI_INTEGER, MPI_INTEGER},
    };
    return pairs[i];
}

static lad_err decode_pair(lad_arena *arena, pair_type type, lad_node **out) {
    lad_node *value, *index;
    LAD_TRY(lad_decode_named(arena, type.value, &value));
    LAD_TRY(lad_decode_named(arena, type.index, &index));
    const lad_piece pieces[2] = {lad_run_of(value, 0, 1),
                                 lad_run_of(index, (ptrdiff_t)lad_max_size(value->size, index->align), 1)};
    return lad_node_temporary(arena, "pair", pieces, 2, out);
}

lad_err lad_pair_like(lad_arena *arena, const lad_node *node, lad_pair *out) {
    *out = (lad_pair){MPI_DATATYPE_NULL, NULL};
    ptrdiff_t unused;
    if (node->elements != 2 || lad_leaves[lad_node_locate(node, 1, &unused)].basic != LAD_INT) return LAD_OK;
    for (int i = 0; i < C_PAIRS; i++) {
        lad_node *value;
        LAD_TRY(lad_decode_named(arena, pair_number(i).value, &value));
        if (value->basic != lad_leaves[lad_node_locate(node, 0, &unused)].basic) continue;
        out->type = pair_number(i).pair;
        return decode_pair(arena, pair_number(i), &out->node);
    }
    return LAD_OK;
}

lad_err lad_decode_named(lad_arena *arena, MPI_Datatype datatype, lad_node **out) {
    for (int basic = 1; basic < LAD_BASIC_COUNT; basic++) {
        *out = &lad_leaves[basic];
        if (lad_mpi_basics[basic] == datatype) return LAD_OK;
    }
    *out = &lad_leaves[LAD_CHAR];
    if (datatype == MPI_CHARACTER) return LAD_OK;
    for (int i = 0; i < PAIRS; i++)
        if (pair_number(i).pair == datatype) return decode_pair(arena, pair_number(i), out);

    const struct {
        MPI_Datatype datatype;
        lad_family family;
    } others[] = {
        {MPI_INT8_T, LAD_SIGNED},
        {MPI_INT16_T, LAD_SIGNED},
        {MPI_INT32_T, LAD_SIGNED},
        {MPI_INT64_T, LAD_SIGNED},
        {MPI_UINT8_T, LAD_UNSIGNED},
        {MPI_UINT16_T, LAD_UNSIGNED},
        {MPI_UINT32_T, LAD_UNSIGNED},
        {MPI_UINT64_T, LAD_UNSIGNED},
        {MPI_AINT, LAD_SIGNED},
        {MPI_OFFSET, LAD_SIGNED},
        {MPI_COUNT, LAD_SIGNED},
        {MPI_PACKED, LAD_OCTET},
        {MPI_C_COMPLEX, LAD_COMPLEX},
        {MPI_CXX_BOOL, LAD_LOGICAL},
        {MPI_CXX_FLOAT_COMPLEX, LAD_COMPLEX},
        {MPI_CXX_DOUBLE_COMPLEX, LAD_COMPLEX},
        {MPI_CXX_LONG_DOUBLE_COMPLEX, LAD_COMPLEX},
        {MPI_INTEGER, LAD_SIGNED},
        {MPI_LOGICAL, LAD_SIGNED},
        {MPI_REAL, LAD_REAL},
        {MPI_DOUBLE_PRECISION, LAD_REAL},
        {MPI_COMPLEX, LAD_COMPLEX},
        {MPI_DOUBLE_COMPLEX, LAD_COMPLEX},
#ifdef MPI_INTEGER8 // optional, and absent from a library built without Fortran
        {MPI_INTEGER1, LAD_SIGNED},
        {MPI_INTEGER2, LAD_SIGNED},
        {MPI_INTEGER4, LAD_SIGNED},
        {MPI_INTEGER8, LAD_SIGNED},
        {MPI_REAL4, LAD_REAL},
        {MPI_REAL8, LAD_REAL},
        {MPI_COMPLEX8, LAD_COMPLEX},
        {MPI_COMPLEX16, LAD_COMPLEX},
#endif
    };
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (others[i].datatype == datatype) return lad_decode_sized(datatype, others[i].family, out);

    char name[MPI_MAX_OBJECT_NAME] = "";
    int length;
    LAD_TRY_MPI(MPI_Type_get_name(datatype, name, &length));
    return LAD_FAIL(LAD_ERR_UNSUPPORTED, "C has no type like %s", name);
}
