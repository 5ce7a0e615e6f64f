#include "p2p/small.h"

#include "bridge/bounded.h"
#include "exec/light.h"
#include "p2p/view_cache.h"
#include "transport/message.h"

/* Each call is written once, and compiled twice: for neighbouring numbers, and for views with their staging. */
#define TEMPLATE LAD_ALWAYS_INLINE
#define INSTANCE __attribute__((noinline)) static

/// A bounded receive takes up to two bytes more.
typedef struct {
    _Alignas(16) char bytes[LAD_SMALL_SIZE + 2];
} staging;

TEMPLATE bool may_address(unsigned peers, int peer, int tag, bool wildcards) {
    return ((unsigned)peer < peers || (peers && (peer == MPI_PROC_NULL || (wildcards && peer == MPI_ANY_SOURCE)))) &&
           ((unsigned)tag <= (unsigned)lad_library.largest_tag || (wildcards && tag == MPI_ANY_TAG));
}

/// Neighbouring numbers come without a room. Their `s` can then stay in registers.
TEMPLATE bool is_staged(const lad_small *s, const staging *room) { return room && !s->dense; }

TEMPLATE bool wire_of(const lad_small *s, staging *room, lad_wire *w) {
    return lad_wire_small(is_staged(s, room) ? room->bytes : s->dense, s->size, s->basic, w);
}

/// For a receive. It may decline.
TEMPLATE lad_err bounded_wire_of(const lad_small *s, staging *room, lad_wire *w) {
    return !wire_of(s, room, w) ? LAD_DECLINED : is_staged(s, room) ? lad_bound_wire(s->size, w) : LAD_OK;
}

TEMPLATE void note(const lad_small *s, int peer) {
    if (lad_is_profiling() && peer != MPI_PROC_NULL) lad_add_usage(s->size, s->dense ? 0 : LAD_WAS_PACKED);
}

TEMPLATE lad_err fail(lad_err err, MPI_Comm comm, const char *site, const char *call) {
    err = lad_raise(err, comm, site, call);
    if (err == LAD_DECLINED) __builtin_unreachable(); // so the arguments need not outlive MPI's call
    return err;
}

TEMPLATE lad_err end_call(lad_err err, MPI_Comm comm, const char *site, const char *call) {
    return err && err != LAD_DECLINED ? fail(err, comm, site, call) : err;
}

INSTANCE lad_err conclude(lad_expected expected, lad_err err, const MPI_Status *arrived, int id, lad_status *status) {
    lad_status found = {.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG, .id = id};
    if (expected.size || err) err = lad_check_expected(&expected, err, arrived, &found);
    if (status) *status = found;
    return err;
}

/// `arg` is the buffer's place in the call.
TEMPLATE lad_err deliver(lad_small *s, staging *room, lad_arg arg, int from, lad_err err, const MPI_Status *arrived,
                         int id, lad_status *status) {
    if (err || status || from == MPI_PROC_NULL || lad_quick_size(arrived) != s->size) {
        const bool nothing = from == MPI_PROC_NULL && !err;
        err = conclude((lad_expected){arg, s->element, nothing ? 0 : s->size}, err, arrived, id, status);
        if (nothing) return err;
    }
    if (!err && is_staged(s, room)) lad_small_move(s, room->bytes, true);
    return err;
}

TEMPLATE lad_err fail_to_post(lad_err err, lad_group *group, MPI_Comm comm, const char *site, const char *call) {
    lad_end_lightness(group);
    return fail(err, comm, site, call);
}

TEMPLATE lad_err post_send(MPI_Comm comm, lad_small *s, staging *room, int to, const lad_send_opts *o) {
    lad_wire w;
    MPI_Request *handle;
    lad_light *light =
        wire_of(s, room, &w) ? lad_reserve_light(o->async, is_staged(s, room) ? s->size : 0, &handle) : NULL;
    if (!light) return LAD_DECLINED;
    note(s, to);
    if (is_staged(s, room)) lad_small_move(s, w.address = light + 1, false);
    const lad_err err = LAD_MPI(MPI_Isend(w.address, w.count, w.type, to, o->tag, comm, handle));
    if (err) return fail_to_post(err, o->async, comm, o->site, "lad_send");
    light->receives = false;
    lad_add_light(o->async, light, comm, o->site, o->id);
    return LAD_OK;
}

TEMPLATE lad_err post_receive(MPI_Comm comm, lad_small *s, staging *room, int from, const lad_recv_opts *o) {
    lad_wire w;
    MPI_Request *handle;
    lad_err err = s->n > 1 ? LAD_DECLINED : bounded_wire_of(s, room, &w);
    if (err) return end_call(err, comm, o->site, "lad_recv");
    lad_light *light = lad_reserve_light(o->async, is_staged(s, room) ? lad_bounded_room(s->size) : 0, &handle);
    if (!light) return LAD_DECLINED;
    note(s, from);
    light->staging = is_staged(s, room) && from != MPI_PROC_NULL ? (char *)(light + 1) : NULL;
    if (is_staged(s, room)) lad_small_copy_view(&light->view, s->view), w.address = light + 1;
    light->receives = true;
    light->status = o->status;
    light->expected.element = s->element;
    light->expected.size = from == MPI_PROC_NULL ? 0 : s->size;
    err = LAD_MPI(MPI_Irecv(w.address, w.count, w.type, from, o->tag, comm, handle));
    if (err) return fail_to_post(err, o->async, comm, o->site, "lad_recv");
    lad_add_light(o->async, light, comm, o->site, o->id);
    return LAD_OK;
}

TEMPLATE lad_err send(MPI_Comm comm, lad_small *s, staging *room, int to, const lad_send_opts *o) {
    lad_wire w;
    if (o->async) return post_send(comm, s, room, to, o);
    if (to == MPI_PROC_NULL) return LAD_OK;
    if (!wire_of(s, room, &w)) return LAD_DECLINED;
    note(s, to);
    if (is_staged(s, room)) lad_small_move(s, room->bytes, false);
    const lad_err err = LAD_MPI(MPI_Send(w.address, w.count, w.type, to, o->tag, comm));
    return err ? fail(err, comm, o->site, "lad_send") : LAD_OK;
}

TEMPLATE lad_err receive(MPI_Comm comm, lad_small *s, staging *room, int from, const lad_recv_opts *o) {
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

TEMPLATE lad_err swap(MPI_Comm comm, lad_small *in, int to, lad_small *out, int from, staging *rooms,
                      const lad_sendrecv_opts *o) {
    lad_wire a, b;
    MPI_Status arrived;
    const bool apart = rooms ? lad_small_apart(in, out) : !lad_intervals_meet(in->reach, out->reach);
    if (!apart || !wire_of(in, rooms, &a) || !lad_may_post_blindly(comm, out->size, from)) return LAD_DECLINED;
    lad_err err = bounded_wire_of(out, rooms ? rooms + 1 : NULL, &b);
    if (err) return end_call(err, comm, o->site, "lad_sendrecv");
    note(in, to);
    note(out, from);
    if (is_staged(in, rooms) && to != MPI_PROC_NULL) lad_small_move(in, rooms->bytes, false);
    err = LAD_MPI(MPI_Sendrecv(a.address, a.count, a.type, to, o->tag | o->send_tag, b.address, b.count, b.type, from,
                               o->tag | o->recv_tag, comm, &arrived));
    err = deliver(out, rooms ? rooms + 1 : NULL, (lad_arg){o->site, 3}, from, err, &arrived, o->id, o->status);
    return err ? fail(err, comm, o->site, "lad_sendrecv") : LAD_OK;
}

INSTANCE lad_err send_numbers(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o) {
    lad_small s;
    const lad_err outcome = send(comm, lad_small_numbers(&s, in), NULL, to, o);
    return outcome == LAD_DECLINED ? lad_send_generally(comm, in, to, o) : outcome;
}

INSTANCE lad_err send_views(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o) {
    lad_small own, *s = lad_open_cached(in, false, &own);
    staging room;
    if (s && o->async && in->flags & LAD_BUF_VALUE_) s->dense = NULL; // it is gone when the call returns
    const lad_err outcome = s ? send(comm, s, &room, to, o) : LAD_DECLINED;
    return outcome == LAD_DECLINED ? lad_send_generally(comm, in, to, o) : outcome;
}

INSTANCE lad_err receive_numbers(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o) {
    lad_small s;
    const lad_err outcome = receive(comm, lad_small_numbers(&s, out), NULL, from, o);
    return outcome == LAD_DECLINED ? lad_recv_generally(comm, out, from, o) : outcome;
}

INSTANCE lad_err receive_views(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o) {
    lad_small own, *s = lad_open_cached(out, true, &own);
    staging room;
    const lad_err outcome = s ? receive(comm, s, &room, from, o) : LAD_DECLINED;
    return outcome == LAD_DECLINED ? lad_recv_generally(comm, out, from, o) : outcome;
}

INSTANCE lad_err swap_numbers(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                              const lad_sendrecv_opts *o) {
    lad_small a, b;
    const lad_err outcome = swap(comm, lad_small_numbers(&a, in), to, lad_small_numbers(&b, out), from, NULL, o);
    return outcome == LAD_DECLINED ? lad_sendrecv_generally(comm, in, to, out, from, o) : outcome;
}

TEMPLATE lad_small *open_either(const lad_buf *b, bool write, lad_small *own) {
    return lad_is_flat(b, write) ? lad_small_numbers(own, b) : lad_open_cached(b, write, own);
}

INSTANCE lad_err swap_views(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                            const lad_sendrecv_opts *o) {
    lad_small own[2], *a = open_either(in, false, own), *b = a ? open_either(out, true, own + 1) : NULL;
    staging rooms[2];
    const lad_err outcome = b ? swap(comm, a, to, b, from, rooms, o) : LAD_DECLINED;
    return outcome == LAD_DECLINED ? lad_sendrecv_generally(comm, in, to, out, from, o) : outcome;
}

/* From here on every call is a jump, so that no register has to be saved. */

TEMPLATE lad_err choose_send(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o) {
    if (o->size != sizeof *o || o->plan || o->synchronous || !in ||
        !may_address(lad_short_peers(comm), to, o->tag, false))
        return lad_send_generally(comm, in, to, o);
    return lad_is_flat(in, false) ? send_numbers(comm, in, to, o) : send_views(comm, in, to, o);
}

TEMPLATE lad_err choose_receive(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o) {
    if (o->size != sizeof *o || o->plan || o->partial || o->resize || o->op || !out ||
        !may_address(lad_short_peers(comm), from, o->tag, true))
        return lad_recv_generally(comm, out, from, o);
    return lad_is_flat(out, true) ? receive_numbers(comm, out, from, o) : receive_views(comm, out, from, o);
}

TEMPLATE lad_err choose_swap(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                             const lad_sendrecv_opts *o) {
    const unsigned peers = lad_short_peers(comm);
    if (o->size != sizeof *o || o->async || o->plan || o->synchronous || o->partial || o->resize || o->op ||
        (o->tag && (o->send_tag || o->recv_tag)) || !in || !out ||
        !may_address(peers, to, o->tag | o->send_tag, false) || !may_address(peers, from, o->tag | o->recv_tag, true))
        return lad_sendrecv_generally(comm, in, to, out, from, o);
    return lad_is_flat(in, false) && lad_is_flat(out, true) ? swap_numbers(comm, in, to, out, from, o)
                                                            : swap_views(comm, in, to, out, from, o);
}

INSTANCE lad_err time_send(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o) {
    return LAD_PROFILED(choose_send(comm, in, to, o), o->site, "lad_send");
}

INSTANCE lad_err time_receive(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o) {
    return LAD_PROFILED(choose_receive(comm, out, from, o), o->site, "lad_recv");
}

INSTANCE lad_err time_swap(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                           const lad_sendrecv_opts *o) {
    return LAD_PROFILED(choose_swap(comm, in, to, out, from, o), o->site, "lad_sendrecv");
}

lad_err lad_send(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *opts) {
    static const lad_send_opts none = {.size = sizeof none};
    const lad_send_opts *o = opts ? opts : &none;
    return lad_is_profiling() && o->size == sizeof *o ? time_send(comm, in, to, o) : choose_send(comm, in, to, o);
}

lad_err lad_recv(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *opts) {
    static const lad_recv_opts none = {.size = sizeof none};
    const lad_recv_opts *o = opts ? opts : &none;
    return lad_is_profiling() && o->size == sizeof *o ? time_receive(comm, out, from, o)
                                                      : choose_receive(comm, out, from, o);
}

lad_err lad_sendrecv(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                     const lad_sendrecv_opts *opts) {
    static const lad_sendrecv_opts none = {.size = sizeof none};
    const lad_sendrecv_opts *o = opts ? opts : &none;
    return lad_is_profiling() && o->size == sizeof *o ? time_swap(comm, in, to, out, from, o)
                                                      : choose_swap(comm, in, to, out, from, o);
}
