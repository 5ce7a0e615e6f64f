/* The shortest paths, for contiguous numbers. Anything unusual goes to lad_send or lad_recv. */
#include "exec/expected.h"
#include "transport/message.h"

#include <lading/p2p.h>

lad_err lad_send_span_(MPI_Comm comm, const void *in, size_t count, int to, int tag, const lad_type *type,
                       const char *site, size_t beyond) {
    const lad_buf b = lad_span_of(in, count, type, beyond);
    return lad_send(comm, &b, to, &(lad_send_opts){sizeof(lad_send_opts), site, .tag = tag});
}

lad_err lad_recv_span_(MPI_Comm comm, void *out, size_t count, int from, int tag, const lad_type *type,
                       const char *site, size_t beyond) {
    const lad_buf b = lad_span_of(out, count, type, beyond);
    return lad_recv(comm, &b, from, &(lad_recv_opts){sizeof(lad_recv_opts), site, .tag = tag});
}

static inline bool is_plain(size_t count, const lad_type *type, int tag) {
    return __builtin_expect((unsigned)tag <= (unsigned)lad_library.largest_tag && count < lad_too_many[type->basic], 1);
}

static inline lad_err send_flat(MPI_Comm comm, const void *in, size_t count, int to, int tag, const lad_type *type,
                                const char *site) {
    const lad_err err = LAD_MPI(MPI_Send(in, (int)count, lad_mpi_basics[type->basic], to, tag, comm));
    return err ? lad_raise(err, comm, site, "lad_send") : LAD_OK;
}

/// Among threads the guard takes a call to find, and is kept apart so that the others need not save registers for it.
__attribute__((noinline)) static lad_err send_otherwise(MPI_Comm comm, const void *in, size_t count, int to, int tag,
                                                        const lad_type *type, const char *site) {
    const unsigned peers = is_plain(count, type, tag) ? lad_flat_peers(comm) : 0;
    if (peers && to == MPI_PROC_NULL) return LAD_OK;
    return (unsigned)to < peers ? send_flat(comm, in, count, to, tag, type, site)
                                : lad_send_span_(comm, in, count, to, tag, type, site, 0);
}

lad_err lad_send_flat_(MPI_Comm comm, const void *in, size_t count, int to, int tag, const lad_type *type,
                       const char *site) {
    if ((unsigned)to >= lad_flat_peers(comm) || !is_plain(count, type, tag) || lad_library.threaded)
        return send_otherwise(comm, in, count, to, tag, type, site);
    return send_flat(comm, in, count, to, tag, type, site);
}

lad_err lad_recv_flat_(MPI_Comm comm, void *out, size_t count, int from, int tag, const lad_type *type,
                       const char *site) {
    const unsigned peers = is_plain(count, type, tag) ? lad_flat_peers(comm) : 0;
    if (peers && from == MPI_PROC_NULL) return LAD_OK;
    const size_t size = count * type->size;
    if ((unsigned)from >= peers || !lad_may_post_blindly(comm, size, from))
        return lad_recv_span_(comm, out, count, from, tag, type, site, 0);
    MPI_Status status;
    lad_err err = LAD_MPI(MPI_Recv(out, (int)count, lad_mpi_basics[type->basic], from, tag, comm, &status));
    if (!err && lad_quick_size(&status) == size) return LAD_OK;
    err =
        lad_check_expected(&(lad_expected){{site, 1}, &lad_leaves[type->basic], size}, err, &status, &(lad_status){0});
    return lad_raise(err, comm, site, "lad_recv");
}
