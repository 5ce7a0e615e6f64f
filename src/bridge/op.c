#include "bridge/op.h"

#include "bridge/datatype.h"
#include "bridge/reducer.h"

#include <string.h>

#define PREDEFINED(symbol, NAME)     \
    const lad_op lad_op_##symbol = { \
        .name = "LAD_" #NAME, .code = LAD_OP_##NAME, .commutative = LAD_OP_##NAME != LAD_OP_REPLACE}
PREDEFINED(sum, SUM);
PREDEFINED(prod, PROD);
PREDEFINED(min, MIN);
PREDEFINED(max, MAX);
PREDEFINED(land, LAND);
PREDEFINED(lor, LOR);
PREDEFINED(lxor, LXOR);
PREDEFINED(band, BAND);
PREDEFINED(bor, BOR);
PREDEFINED(bxor, BXOR);
PREDEFINED(minloc, MINLOC);
PREDEFINED(maxloc, MAXLOC);
PREDEFINED(replace, REPLACE);

MPI_Op lad_mpi_ops[LAD_OP_COUNT];
unsigned char lad_native[LAD_OP_COUNT][LAD_BASIC_COUNT];

/// Some libraries order unsigned numbers as if they were signed.
static lad_err orders_rightly(lad_op_code op, lad_basic basic, bool *right) {
#ifdef OPEN_MPI
    *right = true; // from version 5 on, whose MPI_Reduce_local crashes without MPI_Init
    if (lad_library.in_session) return LAD_OK;
#endif
    uint64_t zero = 0, result = UINT64_MAX;
    const uint64_t expected = op == LAD_OP_MIN ? 0 : UINT64_MAX;
    LAD_TRY_MPI(MPI_Reduce_local(&zero, &result, 1, lad_mpi_basics[basic], lad_mpi_ops[op]));
    *right = memcmp(&result, &expected, lad_basics[basic].size) == 0;
    return LAD_OK;
}

static lad_err find_support(lad_op_code op, lad_basic basic, lad_native_support *support) {
    bool right = lad_op_suits(op, basic) && basic != LAD_CHAR && !lad_is_alias(basic) &&
                 lad_mpi_basics[basic] != MPI_DATATYPE_NULL;
    if (right && lad_is_extreme(op) && lad_basics[basic].family == LAD_UNSIGNED)
        LAD_TRY(orders_rightly(op, basic, &right));
    *support = right ? LAD_NATIVE_RIGHT : LAD_NATIVE_WRONG;
    if (right && lad_is_extreme(op) && lad_basics[basic].family == LAD_REAL) *support = LAD_NATIVE_BUT_NAN;
#ifdef OPEN_MPI
    // Its vector code saturates narrow sums. That depends on the CPU, so ranks that tried it out might disagree.
    if (right && op == LAD_OP_SUM && lad_basics[basic].size <= 2) *support = LAD_NATIVE_SINGLY;
#endif
    return LAD_OK;
}

lad_err lad_ops_begin(void) {
    const MPI_Op ops[LAD_OP_COUNT] = {MPI_OP_NULL, MPI_SUM,  MPI_PROD, MPI_MIN,  MPI_MAX,    MPI_LAND,   MPI_LOR,
                                      MPI_LXOR,    MPI_BAND, MPI_BOR,  MPI_BXOR, MPI_MINLOC, MPI_MAXLOC, MPI_REPLACE};
    memcpy(lad_mpi_ops, ops, sizeof ops);
    for (lad_op_code op = LAD_OP_SUM; op <= LAD_OP_BXOR; op++) {
        for (lad_basic basic = LAD_CHAR; basic < LAD_BASIC_COUNT; basic++) {
            lad_native_support support;
            LAD_TRY(find_support(op, basic, &support));
            lad_native[op][basic] = (unsigned char)support;
        }
    }
    return lad_reducers_begin();
}

void lad_ops_end(void) { lad_reducers_end(); }

lad_err lad_check_op(const lad_op *op, const lad_data *data) {
    const lad_op_code code = (lad_op_code)op->code;
    LAD_REQUIRE(!lad_is_location(code) || (data->element && data->element->elements == 2), LAD_ERR_OP,
                "%s takes a struct of a value and an index, but %s holds %s", op->name, LAD_NAME(data),
                lad_element_name(data));
    for (size_t i = 0; !data->element && i < data->nmembers; i++)
        if (data->members[i].size) LAD_TRY(lad_check_op(op, &data->members[i]));
    for (uint32_t left = data->element ? data->element->basics : 0; left; left &= left - 1) {
        const lad_basic basic = (lad_basic)__builtin_ctz(left);
        LAD_REQUIRE(lad_op_suits(code, basic), LAD_ERR_OP, "%s means nothing for the %s in %s", op->name,
                    lad_basics[basic].type->name, LAD_NAME(data));
    }
    return LAD_OK;
}

static lad_err user_unit(const lad_op *op, const lad_data *data, lad_node **unit) {
    LAD_REQUIRE(op->type && op->combine, LAD_ERR_OP, "the operation is neither predefined nor made by LAD_OP");
    LAD_TRY(lad_node_of(op->type(), unit));
    lad_data one = {.arg = data->arg};
    LAD_TRY(lad_data_set_span(&one, NULL, 1, *unit));
    LAD_REQUIRE(one.size && data->size % one.size == 0 && !lad_check_types(data, &one), LAD_ERR_OP,
                "%s takes %s, but %s holds %s", op->name, (*unit)->name, LAD_NAME(data),
                lad_amount(data, data->size).text);
    return LAD_OK;
}

/// Data of one basic type is reduced as that, so its layout and its grouping into elements do not matter.
static lad_err predefined_unit(lad_arena *arena, const lad_op *op, const lad_data *data, lad_node **unit) {
    LAD_TRY(lad_check_op(op, data));
    *unit = data->element;
    if (lad_is_location((lad_op_code)op->code)) return LAD_OK;
    if (data->basic || !data->item) *unit = &lad_leaves[data->basic ? lad_arithmetic_basic(data->basic) : LAD_INT];
    return *unit ? LAD_OK : lad_data_tree(data, arena, unit);
}

lad_err lad_unit_of_op(lad_arena *arena, const lad_op *op, const lad_data *data, lad_node **unit) {
    LAD_REQUIRE(op && op->code >= 0 && op->code < LAD_OP_COUNT, LAD_ERR_OP,
                "the operation is neither predefined nor made by LAD_OP");
    return op->code ? predefined_unit(arena, op, data, unit) : user_unit(op, data, unit);
}

lad_err lad_reduction_for(lad_arena *arena, const lad_op *op, const lad_data *data, int ranks, lad_reduction *out) {
    LAD_TRY(lad_unit_of_op(arena, op, data, &out->unit));
    out->keys = NULL;
    if (lad_is_extreme((lad_op_code)op->code) && lad_extremes_of(out->unit->leaf)) {
        *out = lad_extreme_for((lad_op_code)op->code, out->unit->leaf, data->size / out->unit->size, ranks);
        return LAD_OK;
    }
    if (lad_native[op->code][out->unit->leaf] != LAD_NATIVE_RIGHT)
        return lad_reducer_for(op, out->unit, &out->op, &out->type);
    out->op = lad_mpi_ops[op->code];
    out->type = lad_mpi_basics[out->unit->leaf];
    return LAD_OK;
}
