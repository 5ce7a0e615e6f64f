/* The short path of lad_allreduce, lad_sum and their kin. It makes the very call that the general path would, since
 * other ranks may take that. */
#include "bridge/op.h"
#include "coll/reduce.h"
#include "context/context.h"

#include <string.h>

static bool is_short(MPI_Comm comm, const char *in, const char *out, size_t count, const lad_type *type,
                     const lad_op *op) {
    enum { MOST = 1 << 24 }; // far below the size at which a reduction is cut into chunks
    const lad_context_slot *slot = lad_slot_for(comm);
    return lad_slot_holds(slot, comm) && atomic_load_explicit(&slot->short_collectives, memory_order_relaxed) && in &&
           out && op && (unsigned)op->code < LAD_OP_COUNT && lad_native[op->code][type->basic] == LAD_NATIVE_RIGHT &&
           count - 1 < lad_min_size(MOST, lad_library.count_limit) &&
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

static inline lad_err reduce_flat(const char *name, MPI_Comm comm, const void *in, void *out, size_t count,
                                  const lad_type *type, const lad_op *op, const char *site) {
    if (!is_short(comm, in, out, count, type, op)) return reduce_generally(name, comm, in, out, count, type, op, site);
    const lad_err err = LAD_MPI(MPI_Allreduce(in == out ? MPI_IN_PLACE : in, out, (int)count,
                                              lad_mpi_basics[type->basic], lad_mpi_ops[op->code], comm));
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
