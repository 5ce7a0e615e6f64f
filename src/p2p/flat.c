/* The short paths for contiguous numbers. Anything unusual goes to the general path. */
#include "p2p/span.h"
#include "transport/message.h"

#include <lading/p2p.h>

static inline bool is_short(MPI_Comm comm, size_t count, const lad_type *type, int peer, int tag) {
    const lad_context_slot *slot = lad_slot_for(comm);
    return __builtin_expect(lad_slot_holds(slot, comm) &&
                                (unsigned)peer < atomic_load_explicit(&slot->short_peers, memory_order_relaxed) &&
                                (unsigned)tag <= (unsigned)lad_library.largest_tag && count < lad_too_many[type->basic],
                            1);
}

lad_err lad_send_flat_(MPI_Comm comm, const void *in, size_t count, int to, int tag, const lad_type *type,
                       const char *site) {
    if (!is_short(comm, count, type, to, tag)) return lad_send_span_(comm, in, count, to, tag, type, site, 0);
    const lad_err err = LAD_MPI(MPI_Send(in, (int)count, lad_mpi_basics[type->basic], to, tag, comm));
    return err ? lad_raise(err, comm, site, "lad_send") : LAD_OK;
}

lad_err lad_recv_flat_(MPI_Comm comm, void *out, size_t count, int from, int tag, const lad_type *type,
                       const char *site) {
    if (!is_short(comm, count, type, from, tag) || count * type->size >= LAD_PROBE_FROM || lad_hides_errors(comm))
        return lad_recv_span_(comm, out, count, from, tag, type, site, 0);
    MPI_Status status;
    const lad_err err = LAD_MPI(MPI_Recv(out, (int)count, lad_mpi_basics[type->basic], from, tag, comm, &status));
    if (!err && lad_quick_size(&status) == count * type->size) return LAD_OK;
    return lad_fail_short_receive(comm, out, count, type, site, err, &status);
}
