/* Blocking calls on neighbouring elements that cannot take the short path, and the errors of those that did. */
#include "p2p/span.h"

#include "transport/arrival.h"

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

static lad_err explain(const lad_buf *b, const char *site, lad_err failure, const MPI_Status *status,
                       lad_arena *arena) {
    lad_data out;
    lad_envelope arrival;
    LAD_TRY(lad_data_open(&out, b, LAD_WRITE, (lad_arg){site, 1}, arena));
    if (failure) return lad_explain_truncation(&out, failure);
    LAD_TRY(lad_read_envelope(status, &arrival));
    return lad_check_arrival(&out, &arrival, false, false);
}

lad_err lad_fail_short_receive(MPI_Comm comm, void *out, size_t count, const lad_type *type, const char *site,
                               lad_err failure, const MPI_Status *status) {
    const lad_buf b = lad_span_of(out, count, type, 0);
    lad_arena arena;
    lad_arena_init(&arena);
    const lad_err err = explain(&b, site, failure, status, &arena);
    lad_arena_free(&arena);
    return lad_raise(err, comm, site, "lad_recv");
}
