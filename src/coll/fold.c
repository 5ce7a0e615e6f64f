/* lad_sum and its kin, and lad_allreduce where the macro has found plain arrays. */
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

LAD_ALWAYS_INLINE lad_err reduce_flat(MPI_Comm comm, const void *in, void *out, size_t count, const lad_type *type,
                                      const lad_op *op) {
    const lad_context *context = lad_short_context(comm, 0);
    return context && in && out ? lad_reduce_small(LAD_ALLREDUCE, context, in, out, count, type, op, 0) : LAD_DECLINED;
}

lad_err lad_allreduce_flat_(MPI_Comm comm, const void *in, void *out, size_t count, const lad_type *type,
                            const lad_op *op, const char *site) {
    LAD_TRY_SMALL(reduce_flat(comm, in, out, count, type, op), comm, site, "lad_allreduce");
    return reduce_generally("lad_allreduce", comm, in, out, count, type, op, site);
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
    lad_err err = LAD_PROFILED_COLLECTIVE(reduce_flat(comm, in, out, 1, type, op), comm, site, name_of(op));
    if (!err) return out;
    if (!type->basic) memcpy(out, in, type->size); // for the fields that are skipped
    err = err == LAD_DECLINED ? reduce_generally(name_of(op), comm, in, out, 1, type, op, site)
                              : lad_raise(err, comm, site, name_of(op));
    return err ? memset(out, 0, type->size) : out;
}
