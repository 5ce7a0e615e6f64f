/* The short path of lad_allreduce, lad_sum and their kin. It makes the very call that the general path would, since
 * other ranks may take that. */
#include "bridge/op.h"
#include "coll/reduce.h"
#include "context/context.h"

#include <string.h>

/// Whether the call may take a short path, if its operation has one.
static inline bool is_short(MPI_Comm comm, const char *in, const char *out, size_t count, const lad_type *type,
                            const lad_op *op) {
    enum { MOST = 1 << 24 }; // far below the size at which a reduction is cut into chunks
    const lad_context_slot *slot = lad_slot_for(comm);
    return lad_slot_holds(slot, comm) && atomic_load_explicit(&slot->short_collectives, memory_order_relaxed) && in &&
           out && op && (unsigned)op->code < LAD_OP_COUNT && count - 1 < lad_min_size(MOST, lad_library.count_limit) &&
           (in == out || lad_magnitude((ptrdiff_t)((uintptr_t)in - (uintptr_t)out)) >= count * type->size) &&
           !lad_hides_errors(comm);
}

__attribute__((noinline)) static lad_err reduce_generally(const char *name, MPI_Comm comm, const void *in, void *out,
                                                          size_t count, const lad_type *type, const lad_op *op,
                                                          const char *site) {
    const lad_buf from = lad_span_of(in, count, type, 0), to = lad_span_of(out, count, type, 0);
    return lad_run_rootless(name, LAD_ALLREDUCE, comm, &from, &to, op,
                            &(lad_allreduce_opts){.size = sizeof(lad_allreduce_opts), .site = site});
}

static inline lad_err allreduce(MPI_Comm comm, const void *in, void *out, size_t count, MPI_Datatype type, MPI_Op op) {
    return LAD_MPI(MPI_Allreduce(in == out ? MPI_IN_PLACE : in, out, (int)count, type, op, comm));
}

static lad_err find_extremes(MPI_Comm comm, const void *in, void *out, size_t count, lad_basic basic, lad_op_code op) {
    const int ranks = (int)atomic_load_explicit(&lad_slot_for(comm)->short_peers, memory_order_relaxed);
    const lad_reduction how = lad_extreme_for(op, basic, count, ranks);
    if (!how.keys) return allreduce(comm, in, out, count, how.type, how.op);
    how.keys->to_keys(how.greater, count, in, out);
    const lad_err err = allreduce(comm, out, out, count, how.type, how.op);
    how.keys->from_keys(how.greater, count, out);
    return err;
}

static inline lad_err reduce_flat(const char *name, MPI_Comm comm, const void *in, void *out, size_t count,
                                  const lad_type *type, const lad_op *op, const char *site) {
    const lad_basic basic = (lad_basic)type->basic;
    const lad_native_support support =
        is_short(comm, in, out, count, type, op) ? lad_native[op->code][basic] : LAD_NATIVE_WRONG;
    lad_err err;
    if (support == LAD_NATIVE_RIGHT)
        err = allreduce(comm, in, out, count, lad_mpi_basics[basic], lad_mpi_ops[op->code]);
    else if (support == LAD_NATIVE_BUT_NAN && lad_extremes_of(basic))
        err = find_extremes(comm, in, out, count, basic, (lad_op_code)op->code);
    else
        return reduce_generally(name, comm, in, out, count, type, op, site);
    return err ? lad_raise(err, comm, site, name) : LAD_OK;
}

lad_err lad_allreduce_flat_(MPI_Comm comm, const void *in, void *out, size_t count, const lad_type *type,
                            const lad_op *op, const char *site) {
    return reduce_flat("lad_allreduce", comm, in, out, count, type, op, site);
}

void *lad_fold(MPI_Comm comm, const void *in, void *out, const lad_type *type, const lad_op *op, const char *site) {
    static const char *const names[LAD_OP_COUNT] = {[LAD_OP_SUM] = "lad_sum",
                                                    [LAD_OP_MIN] = "lad_min",
                                                    [LAD_OP_MAX] = "lad_max",
                                                    [LAD_OP_LAND] = "lad_all",
                                                    [LAD_OP_LOR] = "lad_any"};
    const char *name = op && (unsigned)op->code < LAD_OP_COUNT && names[op->code] ? names[op->code] : "lad_fold";
    if (!type->basic) memcpy(out, in, type->size); // for the fields that are skipped
    if (reduce_flat(name, comm, in, out, 1, type, op, site)) memset(out, 0, type->size);
    return out;
}
