#include "p2p/small.h"

#include "bridge/bounded.h"
#include "exec/light.h"
#include "p2p/view_cache.h"
#include "transport/message.h"

#define OUT_OF_LINE __attribute__((noinline)) static

/// A bounded receive takes up to two bytes more.
typedef struct {
    _Alignas(16) char bytes[LAD_SMALL_SIZE + 2];
} staging;

LAD_ALWAYS_INLINE bool wire_of(const lad_small *s, staging *room, lad_wire *w) {
    return lad_wire_small(s->dense ? s->dense : room->bytes, s->size, s->basic, w);
}

/// For a receive. It may decline.
LAD_ALWAYS_INLINE lad_err bounded_wire_of(const lad_small *s, staging *room, lad_wire *w) {
    return !wire_of(s, room, w) ? LAD_DECLINED : s->dense ? LAD_OK : lad_bound_wire(s->size, w);
}

LAD_ALWAYS_INLINE void note(const lad_small *s, int peer) {
    if (lad_is_profiling() && peer != MPI_PROC_NULL) lad_add_usage(s->size, s->dense ? 0 : LAD_WAS_PACKED);
}

LAD_ALWAYS_INLINE lad_err fail(lad_err err, MPI_Comm comm, const char *site, const char *call) {
    err = lad_raise(err, comm, site, call);
    if (err == LAD_DECLINED) __builtin_unreachable(); // so the arguments need not outlive MPI's call
    return err;
}

LAD_ALWAYS_INLINE lad_err end_call(lad_err err, MPI_Comm comm, const char *site, const char *call) {
    return err && err != LAD_DECLINED ? fail(err, comm, site, call) : err;
}

OUT_OF_LINE lad_err conclude(lad_expected expected, lad_err err, const MPI_Status *arrived, int id,
                             lad_status *status) {
    lad_status found = {.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG, .id = id};
    if (expected.size || err) err = lad_check_expected(&expected, err, arrived, &found);
    if (status) *status = found;
    return err;
}

/// `arg` is the buffer's place in the call.
LAD_ALWAYS_INLINE lad_err deliver(lad_small *s, staging *room, lad_arg arg, int from, lad_err err,
                                  const MPI_Status *arrived, int id, lad_status *status) {
    if (err || status || from == MPI_PROC_NULL || lad_quick_size(arrived) != s->size) {
        const bool nothing = from == MPI_PROC_NULL && !err;
        err = conclude((lad_expected){arg, s->element, nothing ? 0 : s->size}, err, arrived, id, status);
        if (nothing) return err;
    }
    if (!err && !s->dense) lad_small_move(s, room->bytes, true);
    return err;
}

LAD_ALWAYS_INLINE lad_err post_send(MPI_Comm comm, lad_small *s, staging *room, int to, const lad_send_opts *o) {
    lad_wire w;
    MPI_Request *handle;
    lad_light *light =
        wire_of(s, room, &w) ? lad_reserve_light(false, o->async, s->dense ? 0 : s->size, &handle) : NULL;
    if (!light) return LAD_DECLINED;
    note(s, to);
    if (!s->dense) lad_small_move(s, w.address = light + 1, false);
    const lad_err err = LAD_MPI(MPI_Isend(w.address, w.count, w.type, to, o->tag, comm, handle));
    if (err) return lad_fail_to_post(err, o->async, comm, o->site, "lad_send");
    light->receives = false;
    lad_add_light(false, o->async, light, comm, o->site, o->id);
    return LAD_OK;
}

LAD_ALWAYS_INLINE lad_err post_receive(MPI_Comm comm, lad_small *s, staging *room, int from, const lad_recv_opts *o) {
    lad_wire w;
    MPI_Request *handle;
    lad_err err = s->n > 1 ? LAD_DECLINED : bounded_wire_of(s, room, &w);
    if (err) return end_call(err, comm, o->site, "lad_recv");
    lad_light *light = lad_reserve_light(false, o->async, s->dense ? 0 : lad_bounded_room(s->size), &handle);
    if (!light) return LAD_DECLINED;
    note(s, from);
    lad_light_expects(light, s->element, from == MPI_PROC_NULL ? 0 : s->size, o->status);
    if (!s->dense) lad_small_copy_view(&light->view, s->view), w.address = light + 1;
    if (!s->dense && from != MPI_PROC_NULL) light->staging = w.address, o->async->state->has_chores = true;
    err = LAD_MPI(MPI_Irecv(w.address, w.count, w.type, from, o->tag, comm, handle));
    if (err) return lad_fail_to_post(err, o->async, comm, o->site, "lad_recv");
    lad_add_light(false, o->async, light, comm, o->site, o->id);
    return LAD_OK;
}

LAD_ALWAYS_INLINE lad_err send(MPI_Comm comm, lad_small *s, staging *room, int to, const lad_send_opts *o) {
    lad_wire w;
    if (o->async) return post_send(comm, s, room, to, o);
    if (to == MPI_PROC_NULL) return LAD_OK;
    if (!wire_of(s, room, &w)) return LAD_DECLINED;
    note(s, to);
    if (!s->dense) lad_small_move(s, room->bytes, false);
    const lad_err err = LAD_MPI(MPI_Send(w.address, w.count, w.type, to, o->tag, comm));
    return err ? fail(err, comm, o->site, "lad_send") : LAD_OK;
}

LAD_ALWAYS_INLINE lad_err receive(MPI_Comm comm, lad_small *s, staging *room, int from, const lad_recv_opts *o) {
    lad_wire w;
    MPI_Status arrived;
    if (o->async) return post_receive(comm, s, room, from, o);
    if (from == MPI_PROC_NULL) return o->status ? conclude((lad_expected){0}, LAD_OK, NULL, o->id, o->status) : LAD_OK;
    lad_err err = lad_may_post_blindly(comm, s->size, from) ? bounded_wire_of(s, room, &w) : LAD_DECLINED;
    if (err) return end_call(err, comm, o->site, "lad_recv");
    note(s, from);
    err = LAD_MPI(MPI_Recv(w.address, w.count, w.type, from, o->tag, comm, &arrived));
    err = deliver(s, room, (lad_arg){o->site, 1}, from, err, &arrived, o->id, o->status);
    return err ? fail(err, comm, o->site, "lad_recv") : LAD_OK;
}

LAD_ALWAYS_INLINE lad_err swap(MPI_Comm comm, lad_small *in, int to, lad_small *out, int from, staging *rooms,
                               const lad_sendrecv_opts *o) {
    lad_wire a, b;
    MPI_Status arrived;
    if (!lad_small_apart(in, out) || !wire_of(in, rooms, &a) || !lad_may_post_blindly(comm, out->size, from))
        return LAD_DECLINED;
    lad_err err = bounded_wire_of(out, rooms + 1, &b);
    if (err) return end_call(err, comm, o->site, "lad_sendrecv");
    note(in, to);
    note(out, from);
    if (!in->dense && to != MPI_PROC_NULL) lad_small_move(in, rooms->bytes, false);
    err = LAD_MPI(MPI_Sendrecv(a.address, a.count, a.type, to, o->tag | o->send_tag, b.address, b.count, b.type, from,
                               o->tag | o->recv_tag, comm, &arrived));
    err = deliver(out, rooms + 1, (lad_arg){o->site, 3}, from, err, &arrived, o->id, o->status);
    return err ? fail(err, comm, o->site, "lad_sendrecv") : LAD_OK;
}

LAD_ALWAYS_INLINE lad_small *open_small(const lad_buf *b, bool write, lad_small *own) {
    return __builtin_expect(!b, 0)                      ? NULL
           : __builtin_expect(lad_is_flat(b, write), 0) ? lad_small_numbers(own, b)
                                                        : lad_open_cached(b, write, own);
}

OUT_OF_LINE lad_err run_send(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o) {
    const bool may = !o->plan && !o->synchronous && lad_may_address(lad_short_peers(comm), to, o->tag, false);
    lad_small own, *s = __builtin_expect(may, 1) ? open_small(in, false, &own) : NULL;
    staging room;
    if (s && o->async && in->flags & LAD_BUF_VALUE_) s->dense = NULL; // it is gone when the call returns
    const lad_err outcome = s ? send(comm, s, &room, to, o) : LAD_DECLINED;
    return outcome == LAD_DECLINED ? lad_send_generally(comm, in, to, o) : outcome;
}

OUT_OF_LINE lad_err run_receive(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o) {
    const bool may =
        !o->plan && !o->partial && !o->resize && !o->op && lad_may_address(lad_short_peers(comm), from, o->tag, true);
    lad_small own, *s = __builtin_expect(may, 1) ? open_small(out, true, &own) : NULL;
    staging room;
    const lad_err outcome = s ? receive(comm, s, &room, from, o) : LAD_DECLINED;
    return outcome == LAD_DECLINED ? lad_recv_generally(comm, out, from, o) : outcome;
}

OUT_OF_LINE lad_err run_swap(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                             const lad_sendrecv_opts *o) {
    const unsigned peers = lad_short_peers(comm);
    const bool may = !o->async && !o->plan && !o->synchronous && !o->partial && !o->resize && !o->op &&
                     !(o->tag && (o->send_tag || o->recv_tag)) &&
                     lad_may_address(peers, to, o->tag | o->send_tag, false) &&
                     lad_may_address(peers, from, o->tag | o->recv_tag, true);
    lad_small own[2], *a = __builtin_expect(may, 1) ? open_small(in, false, own) : NULL,
                      *b = a ? open_small(out, true, own + 1) : NULL;
    staging rooms[2];
    const lad_err outcome = b ? swap(comm, a, to, b, from, rooms, o) : LAD_DECLINED;
    return outcome == LAD_DECLINED ? lad_sendrecv_generally(comm, in, to, out, from, o) : outcome;
}

/* From here on every call is a jump, so that no register has to be saved. */

OUT_OF_LINE lad_err time_send(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o) {
    return LAD_PROFILED(run_send(comm, in, to, o), o->site, "lad_send");
}

OUT_OF_LINE lad_err time_receive(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o) {
    return LAD_PROFILED(run_receive(comm, out, from, o), o->site, "lad_recv");
}

OUT_OF_LINE lad_err time_swap(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                              const lad_sendrecv_opts *o) {
    return LAD_PROFILED(run_swap(comm, in, to, out, from, o), o->site, "lad_sendrecv");
}

lad_err lad_send(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *opts) {
    static const lad_send_opts none = {.size = sizeof none};
    const lad_send_opts *o = opts ? opts : &none;
    if (o->size != sizeof *o) return lad_send_generally(comm, in, to, o);
    return lad_is_profiling() ? time_send(comm, in, to, o) : run_send(comm, in, to, o);
}

lad_err lad_recv(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *opts) {
    static const lad_recv_opts none = {.size = sizeof none};
    const lad_recv_opts *o = opts ? opts : &none;
    if (o->size != sizeof *o) return lad_recv_generally(comm, out, from, o);
    return lad_is_profiling() ? time_receive(comm, out, from, o) : run_receive(comm, out, from, o);
}

lad_err lad_sendrecv(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                     const lad_sendrecv_opts *opts) {
    static const lad_sendrecv_opts none = {.size = sizeof none};
    const lad_sendrecv_opts *o = opts ? opts : &none;
    if (o->size != sizeof *o) return lad_sendrecv_generally(comm, in, to, out, from, o);
    return lad_is_profiling() ? time_swap(comm, in, to, out, from, o) : run_swap(comm, in, to, out, from, o);
}
