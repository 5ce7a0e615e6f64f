#include "coll/small.h"

lad_err lad_find_small_extremes(const lad_context *context, lad_reduce_kind kind, const void *in, void *out,
                                size_t count, lad_basic basic, lad_op_code op, int root) {
    const lad_reduction how = lad_extreme_for(op, basic, count, context->size);
    lad_wire wire = {lad_address(in, 0), (int)count, how.type};
    uint64_t keys[LAD_FEW_NUMBERS];
    if (how.keys && count > LAD_FEW_NUMBERS) return LAD_DECLINED;
    if (how.keys) lad_few_to_keys(basic, how.greater, count, in, wire.address = in == out ? out : keys);
    if (in == out) wire.address = MPI_IN_PLACE;
    const lad_err err = lad_post_reduce(&(lad_posts){.comm = context->comm}, NULL, kind, wire, out, how.op, root);
    if (how.keys && out) lad_few_from_keys(basic, how.greater, count, out);
    return err;
}
