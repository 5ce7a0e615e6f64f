/* The shortest paths, for contiguous numbers. Anything unusual goes to the function that takes a lad_buf. */
#include "exec/light.h"
#include "p2p/small.h"
#include "transport/message.h"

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

LAD_ALWAYS_INLINE lad_err send_flat(bool serial, MPI_Comm comm, const void *in, size_t count, int to, int tag,
                                    const lad_type *type, const char *site) {
    const lad_err err = LAD_MPI_AS(serial, MPI_Send(in, (int)count, lad_mpi_basics[type->basic], to, tag, comm));
    return err ? lad_raise(err, comm, site, "lad_send") : LAD_OK;
}

/// Among threads the guard takes a call to find, and is kept apart so that the others need not save registers for it.
__attribute__((noinline)) static lad_err send_otherwise(MPI_Comm comm, const void *in, size_t count, int to, int tag,
                                                        const lad_type *type, const char *site) {
    const unsigned peers = is_plain(count, type, tag) ? lad_flat_peers(comm) : 0;
    if (peers && to == MPI_PROC_NULL) return LAD_OK;
    return (unsigned)to < peers ? send_flat(false, comm, in, count, to, tag, type, site)
                                : lad_send_span_(comm, in, count, to, tag, type, site, 0);
}

lad_err lad_send_flat_(MPI_Comm comm, const void *in, size_t count, int to, int tag, const lad_type *type,
                       const char *site) {
    if ((unsigned)to >= lad_flat_peers(comm) || !is_plain(count, type, tag) || lad_library.threaded)
        return send_otherwise(comm, in, count, to, tag, type, site);
    return send_flat(true, comm, in, count, to, tag, type, site);
}

/// For a receive that has failed, or has got a message of another size.
static lad_err refuse_arrival(MPI_Comm comm, lad_expected expected, lad_err err, const MPI_Status *status,
                              const char *call) {
    return lad_raise(lad_check_expected(&expected, err, status, &(lad_status){0}), comm, expected.arg.site, call);
}

lad_err lad_recv_flat_(MPI_Comm comm, void *out, size_t count, int from, int tag, const lad_type *type,
                       const char *site) {
    const unsigned peers = is_plain(count, type, tag) ? lad_flat_peers(comm) : 0;
    if (peers && from == MPI_PROC_NULL) return LAD_OK;
    const size_t size = count * type->size;
    if ((unsigned)from >= peers || !lad_may_post_blindly(comm, size, from))
        return lad_recv_span_(comm, out, count, from, tag, type, site, 0);
    MPI_Status status;
    const lad_err err = LAD_MPI(MPI_Recv(out, (int)count, lad_mpi_basics[type->basic], from, tag, comm, &status));
    if (!err && lad_quick_size(&status) == size) return LAD_OK;
    return refuse_arrival(comm, (lad_expected){{site, 1}, &lad_leaves[type->basic], size}, err, &status, "lad_recv");
}

/* The rest are for a process without threads in MPI. Each leaves the others to a function that saves its own registers.
 */

LAD_ALWAYS_INLINE bool are_numbers(const void *memory, size_t count, const lad_type *type) {
    return __builtin_expect(memory && count && count < lad_too_many[type->basic] && !lad_library.threaded, 1);
}

__attribute__((noinline)) static lad_err post_send_otherwise(MPI_Comm comm, const void *in, size_t count, int to,
                                                             int tag, const lad_type *type, const char *site,
                                                             lad_group *async, int id) {
    const lad_buf b = lad_span_of(in, count, type, 0);
    return lad_send(comm, &b, to, &(lad_send_opts){sizeof(lad_send_opts), site, async, .id = id, .tag = tag});
}

lad_err lad_post_send_flat_(MPI_Comm comm, const void *in, size_t count, int to, int tag, const lad_type *type,
                            const char *site, lad_group *async, int id) {
    MPI_Request *handle;
    const bool may = are_numbers(in, count, type) && lad_may_address(lad_flat_peers(comm), to, tag, false);
    lad_light *light = may ? lad_reserve_light(true, async, 0, &handle) : NULL;
    if (!light) return post_send_otherwise(comm, in, count, to, tag, type, site, async, id);
    const lad_err err = LAD_MPI_AS(true, MPI_Isend(in, (int)count, lad_mpi_basics[type->basic], to, tag, comm, handle));
    if (err) return lad_fail_to_post(err, async, comm, site, "lad_send");
    light->receives = false;
    lad_add_light(true, async, light, comm, site, id);
    return LAD_OK;
}

__attribute__((noinline)) static lad_err post_receive_otherwise(MPI_Comm comm, void *out, size_t count, int from,
                                                                int tag, const lad_type *type, const char *site,
                                                                lad_group *async, int id) {
    const lad_buf b = lad_span_of(out, count, type, 0);
    return lad_recv(comm, &b, from, &(lad_recv_opts){sizeof(lad_recv_opts), site, async, .id = id, .tag = tag});
}

lad_err lad_post_recv_flat_(MPI_Comm comm, void *out, size_t count, int from, int tag, const lad_type *type,
                            const char *site, lad_group *async, int id) {
    MPI_Request *handle;
    const bool may = are_numbers(out, count, type) && lad_may_address(lad_flat_peers(comm), from, tag, true);
    lad_light *light = may ? lad_reserve_light(true, async, 0, &handle) : NULL;
    if (!light) return post_receive_otherwise(comm, out, count, from, tag, type, site, async, id);
    lad_light_expects(light, &lad_leaves[type->basic], from == MPI_PROC_NULL ? 0 : count * type->size, NULL);
    const lad_err err =
        LAD_MPI_AS(true, MPI_Irecv(out, (int)count, lad_mpi_basics[type->basic], from, tag, comm, handle));
    if (err) return lad_fail_to_post(err, async, comm, site, "lad_recv");
    lad_add_light(true, async, light, comm, site, id);
    return LAD_OK;
}

__attribute__((noinline)) static lad_err swap_otherwise(MPI_Comm comm, const void *in, size_t in_count, int to,
                                                        int send_tag, void *out, size_t out_count, int from,
                                                        int recv_tag, const lad_type *type, const char *site) {
    const lad_buf a = lad_span_of(in, in_count, type, 0), b = lad_span_of(out, out_count, type, 0);
    return lad_sendrecv(
        comm, &a, to, &b, from,
        &(lad_sendrecv_opts){sizeof(lad_sendrecv_opts), site, .send_tag = send_tag, .recv_tag = recv_tag});
}

lad_err lad_sendrecv_flat_(MPI_Comm comm, const void *in, size_t in_count, int to, int send_tag, void *out,
                           size_t out_count, int from, int recv_tag, const lad_type *type, const char *site) {
    const unsigned peers = lad_flat_peers(comm);
    const size_t size = out_count * type->size;
    if (!are_numbers(in, in_count, type) || !are_numbers(out, out_count, type) ||
        !lad_may_address(peers, to, send_tag, false) || !lad_may_address(peers, from, recv_tag, true) ||
        !lad_are_apart(in, in_count * type->size, out, size) || !lad_may_post_blindly(comm, size, from))
        return swap_otherwise(comm, in, in_count, to, send_tag, out, out_count, from, recv_tag, type, site);
    const MPI_Datatype number = lad_mpi_basics[type->basic];
    MPI_Status status;
    const lad_err err = LAD_MPI_AS(true, MPI_Sendrecv(in, (int)in_count, number, to, send_tag, out, (int)out_count,
                                                      number, from, recv_tag, comm, &status));
    if (!err && (lad_quick_size(&status) == size || from == MPI_PROC_NULL)) return LAD_OK;
    return refuse_arrival(comm, (lad_expected){{site, 3}, &lad_leaves[type->basic], size}, err, &status,
                          "lad_sendrecv");
}
