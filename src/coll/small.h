/* The short path of the collectives, for neighbouring numbers. It makes the very call that the general path would,
 * since other ranks may take that. Each function returns LAD_DECLINED, having done nothing, for any other call.
 * Each is compiled twice. With `flat` it leaves out what only profiles, threads and older programs need. */
#ifndef LAD_COLL_SMALL_H
#define LAD_COLL_SMALL_H

#include "bridge/exchange.h"
#include "bridge/reduce.h"
#include "context/context.h"
#include "pack/small.h"

/// Whether the options are this release's, and ask for a blocking call.
#define LAD_IS_BLOCKING(opts) ((opts) && (opts)->size == sizeof *(opts) && !(opts)->async && !(opts)->plan)

/// For LAD_REGULAR_CALL and LAD_REDUCE_CALL.
#define LAD_SMALL_CALL(Name, name, ...) LAD_MPI_AS(flat, MPI_##Name(__VA_ARGS__, comm))

LAD_ALWAYS_INLINE bool lad_is_flat_for(bool flat, const lad_buf *b, bool write) {
    return flat ? lad_is_hinted_flat(b, write) : lad_is_flat(b, write);
}

/// A broadcast's one buffer is both `in` and `out`.
LAD_ALWAYS_INLINE lad_err lad_exchange_small(bool flat, lad_pattern pattern, MPI_Comm comm, const lad_buf *in,
                                             const lad_buf *out, int root) {
    const lad_context *context = lad_context_for_path(flat, comm, root);
    if (!context || !in || !out) return LAD_DECLINED;
    const bool is_root = context->rank == root, from_root = pattern == LAD_BCAST || pattern == LAD_SCATTER;
    const bool sends = is_root || !from_root,
               receives = pattern == LAD_BCAST ? !is_root : is_root || pattern != LAD_GATHER;
    if ((sends && !lad_is_flat_for(flat, in, false)) || (receives && !lad_is_flat_for(flat, out, true)))
        return LAD_DECLINED;

    const size_t ranks = pattern == LAD_BCAST ? 1 : (size_t)context->size;
    const lad_buf *one = pattern == LAD_SCATTER || !sends ? out : in;
    const size_t block = pattern == LAD_ALLTOALL ? one->count / ranks : one->count, item = one->type->size;
    const bool split_in = pattern == LAD_SCATTER || pattern == LAD_ALLTOALL, split_out = !from_root;
    if (block > INT32_MAX || block * ranks >= lad_too_many[one->type->basic]) return LAD_DECLINED;
    if (sends && receives &&
        (in->type != out->type || in->count != (split_in ? ranks : 1) * block ||
         out->count != (split_out ? ranks : 1) * block ||
         !lad_are_apart(in->data, in->count * item, out->data, out->count * item)))
        return LAD_DECLINED;
    if (!flat) lad_note(((sends ? in->count : 0) + (receives ? out->count : 0)) * item, 0);
    char unused;
    const lad_wire wire = {sends ? in->data : NULL, (int)block, lad_mpi_basics[one->type->basic]};
    const lad_wire back = {receives ? out->data : &unused, wire.count, wire.type};
    return LAD_REGULAR_CALL(LAD_SMALL_CALL, pattern, wire, back, root);
}

/// The minimum or maximum of floats or doubles, for the function below.
lad_err lad_find_small_extremes(const lad_context *context, lad_reduce_kind kind, const void *in, void *out,
                                size_t count, lad_basic basic, lad_op_code op, int root);

/// `in` and `out` are not NULL, but for the `out` that a rank does not use. They may be the same in an allreduce.
LAD_ALWAYS_INLINE lad_err lad_reduce_small(bool flat, lad_reduce_kind kind, const lad_context *context, const void *in,
                                           void *out, size_t count, const lad_type *type, const lad_op *op, int root) {
    enum { MOST = 1 << 24 }; // far below the size at which a reduction is cut into chunks
    const bool in_place = kind == LAD_ALLREDUCE && in == out;
    if (!op || (unsigned)op->code >= LAD_OP_COUNT || count - 1 >= MOST || count > lad_library.count_limit ||
        (!in_place && out && !lad_are_apart(in, count * type->size, out, count * type->size)))
        return LAD_DECLINED;
    const lad_basic basic = (lad_basic)type->basic;
    const lad_native_support support = lad_native[op->code][basic];
    if (support != LAD_NATIVE_RIGHT && (support != LAD_NATIVE_BUT_NAN || !lad_extremes_of(basic))) return LAD_DECLINED;
    if (!flat) lad_note((out ? 2 : 1) * count * type->size, 0);
    const MPI_Comm comm = context->comm;
    const lad_wire wire = {in_place ? MPI_IN_PLACE : lad_address(in, 0), (int)count, lad_mpi_basics[basic]};
    if (__builtin_expect(support == LAD_NATIVE_RIGHT, 1))
        return LAD_REDUCE_CALL(LAD_SMALL_CALL, kind, wire, out, lad_mpi_ops[op->code], root);
    return lad_find_small_extremes(context, kind, in, out, count, basic, (lad_op_code)op->code, root);
}

#endif
