/* lad_sum and its kin, and lad_allreduce and lad_reduce where the macro has found plain arrays. */
#include "coll/reduce.h"
#include "coll/small.h"

#include <string.h>

__attribute__((noinline)) static lad_err reduce_generally(const char *name, MPI_Comm comm, const void *in, void *out,
                                                          size_t count, const lad_type *type, const lad_op *op,
                                                          const char *site) {
    const lad_buf from = lad_span_of(in, count, type, 0), to = lad_span_of(out, count, type, 0);
    return lad_run_rootless(name, LAD_ALLREDUCE, comm, &from, &to, op,
                            &(lad_allreduce_opts){.size = sizeof(lad_allreduce_opts), .site = site});
}

LAD_ALWAYS_INLINE lad_err reduce_flat(lad_reduce_kind kind, MPI_Comm comm, const void *in, void *out, size_t count,
                                      const lad_type *type, const lad_op *op, int root) {
    const lad_context *context = lad_context_for_path(true, comm, root);
    if (!context || !in) return LAD_DECLINED;
    const bool receives = kind != LAD_REDUCE || context->rank == root;
    return receives && !out ? LAD_DECLINED
                            : lad_reduce_small(true, kind, context, in, receives ? out : NULL, count, type, op, root);
}

lad_err lad_allreduce_flat_(MPI_Comm comm, const void *in, void *out, size_t count, const lad_type *type,
                            const lad_op *op, const char *site) {
    LAD_TRY_FLAT(reduce_flat(LAD_ALLREDUCE, comm, in, out, count, type, op, 0), comm, site, "lad_allreduce");
    return reduce_generally("lad_allreduce", comm, in, out, count, type, op, site);
}

lad_err lad_reduce_flat_(MPI_Comm comm, const void *in, void *out, size_t count, const lad_type *type, const lad_op *op,
                         int root, const char *site) {
    LAD_TRY_FLAT(reduce_flat(LAD_REDUCE, comm, in, out, count, type, op, root), comm, site, "lad_reduce");
    const lad_buf from = lad_span_of(in, count, type, 0), to = lad_span_of(out, count, type, 0);
    return lad_reduce(comm, &from, &to, op, &(lad_reduce_opts){sizeof(lad_reduce_opts), site, .root = root});
}

static const char *name_of(const lad_op *op) {
    static const char *const names[LAD_OP_COUNT] = {[LAD_OP_SUM] = "lad_sum",
                                                    [LAD_OP_MIN] = "lad_min",
                                                    [LAD_OP_MAX] = "lad_max",
                                                    [LAD_OP_LAND] = "lad_all",
                                                    [LAD_OP_LOR] = "lad_any"};
    return op && (unsigned)op->code < LAD_OP_COUNT && names[op->code] ? names[op->code] : "lad_fold";
}

void *lad_fold(MPI_Comm comm, const void *in, void *out, const lad_type *type, const lad_op *op, const char *site) {
    lad_err err = reduce_flat(LAD_ALLREDUCE, comm, in, out, 1, type, op, 0);
    if (__builtin_expect(!err, 1)) return out;
    if (!type->basic) memcpy(out, in, type->size); // for the fields that are skipped
    err = err == LAD_DECLINED ? reduce_generally(name_of(op), comm, in, out, 1, type, op, site)
                              : lad_raise(err, comm, site, name_of(op));
    return err ? memset(out, 0, type->size) : out;
}
