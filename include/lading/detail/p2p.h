/* What the point-to-point macros expand to. `text` is the whole argument list as written. */
#ifndef LADING_DETAIL_P2P_H
#define LADING_DETAIL_P2P_H

/* For a plain array these tests fold at compile time, and neither struct is ever built. */

#define LAD_CALL_FLAT_(flat, span, b, peer)                                             \
    ((b).data && LAD_FITS_(b)                                                           \
         ? flat(lad_comm, (b).data, (b).count, peer, lad_o->tag, (b).type, lad_o->site) \
         : span(lad_comm, (b).data, (b).count, peer, lad_o->tag, (b).type, lad_o->site, (b).beyond))

#define LAD_POST_FLAT_(post, b, peer) \
    post(lad_comm, (b).data, (b).count, peer, lad_o->tag, (b).type, lad_o->site, lad_o->async, lad_o->id)

LAD_INLINE_ lad_err lad_send_(MPI_Comm lad_comm, const lad_buf *lad_in, int lad_to, const lad_send_opts *lad_o) {
    if (LAD_IS_FLAT_(*lad_in, LAD_BUF_CONST_) && !lad_o->plan && !lad_o->synchronous && !lad_o->plain) {
        if (!lad_o->async) return LAD_CALL_FLAT_(lad_send_flat_, lad_send_span_, *lad_in, lad_to);
        if (LAD_FITS_(*lad_in)) return LAD_POST_FLAT_(lad_post_send_flat_, *lad_in, lad_to);
    }
    return (lad_send)(lad_comm, lad_in, lad_to, lad_o);
}

LAD_INLINE_ lad_err lad_recv_(MPI_Comm lad_comm, const lad_buf *lad_out, int lad_from, const lad_recv_opts *lad_o) {
    if (LAD_IS_FLAT_(*lad_out, 0) && !lad_o->plan && !lad_o->status && !lad_o->partial && !lad_o->op) {
        if (!lad_o->async) return LAD_CALL_FLAT_(lad_recv_flat_, lad_recv_span_, *lad_out, lad_from);
        if (LAD_FITS_(*lad_out) && !lad_o->resize) return LAD_POST_FLAT_(lad_post_recv_flat_, *lad_out, lad_from);
    }
    return (lad_recv)(lad_comm, lad_out, lad_from, lad_o);
}

LAD_INLINE_ lad_err lad_sendrecv_(MPI_Comm lad_comm, const lad_buf *lad_in, int lad_to, const lad_buf *lad_out,
                                  int lad_from, const lad_sendrecv_opts *lad_o) {
    if (LAD_ARE_FLAT_(*lad_in, *lad_out) && !lad_o->async && !lad_o->plan && !lad_o->status && !lad_o->resize &&
        !lad_o->partial && !lad_o->synchronous && !lad_o->plain && !lad_o->op &&
        !(lad_o->tag && (lad_o->send_tag || lad_o->recv_tag)))
        return lad_sendrecv_flat_(lad_comm, lad_in->data, lad_in->count, lad_to, lad_o->tag | lad_o->send_tag,
                                  lad_out->data, lad_out->count, lad_from, lad_o->tag | lad_o->recv_tag, lad_in->type,
                                  lad_o->site);
    return (lad_sendrecv)(lad_comm, lad_in, lad_to, lad_out, lad_from, lad_o);
}

#define LAD_SEND_(text, comm, in, ...) \
    lad_send_(comm, LAD_IN_(in), LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_send_opts, text, __VA_ARGS__))
#define LAD_RECV_(text, comm, out, ...) \
    lad_recv_(comm, LAD_OUT_(out), LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_recv_opts, text, __VA_ARGS__))
#define LAD_SENDRECV_(text, comm, in, to, out, ...)                             \
    lad_sendrecv_(comm, LAD_IN_(in), to, LAD_OUT_(out), LAD_LAST_(__VA_ARGS__), \
                  LAD_OPTIONS_(lad_sendrecv_opts, text, __VA_ARGS__))
#define LAD_TRY_RECV_(text, comm, out, from, ...)                     \
    (lad_try_recv)(comm, LAD_OUT_(out), from, LAD_LAST_(__VA_ARGS__), \
                   LAD_OPTIONS_(lad_try_recv_opts, text, __VA_ARGS__))

#endif
