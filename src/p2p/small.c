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

TEMPLATE bool wire_of(const lad_small *s, staging *room, lad_wire *w) {
    return lad_wire_small(s->dense ? s->dense : (char *)room, s->size, s->basic, w);
}

/// For a receive. It may decline.
TEMPLATE lad_err bounded_wire_of(const lad_small *s, staging *room, lad_wire *w) {
    return !wire_of(s, room, w) ? LAD_DECLINED : s->dense ? LAD_OK : lad_bound_wire(s->size, w);
}

TEMPLATE void note(const lad_small *s, int peer) {
    if (lad_is_profiling() && peer != MPI_PROC_NULL) lad_add_usage(s->size, s->dense ? 0 : LAD_WAS_PACKED);
}

TEMPLATE lad_err end_call(lad_err err, MPI_Comm comm, const char *site, const char *call) {
    return err && err != LAD_DECLINED ? lad_raise(err, comm, site, call) : err;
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
    if (!err && !s->dense) lad_small_move(s, room->bytes, true);
    return err;
}

INSTANCE lad_err fail_to_post(lad_err err, lad_group *group, MPI_Comm comm, const char *site, const char *call) {
    lad_end_lightness(group);
    return lad_raise(err, comm, site, call);
}

TEMPLATE lad_err post_send(MPI_Comm comm, lad_small *s, int to, const lad_send_opts *o) {
    lad_wire w;
    MPI_Request *handle;
    lad_light *light = wire_of(s, NULL, &w) ? lad_reserve_light(o->async, s->dense ? 0 : s->size, &handle) : NULL;
    if (!light) return LAD_DECLINED;
    if (!s->dense) lad_small_move(s, w.address = light + 1, false);
    const lad_err err = LAD_MPI(MPI_Isend(w.address, w.count, w.type, to, o->tag, comm, handle));
    if (err) return fail_to_post(err, o->async, comm, o->site, "lad_send");
    light->receives = false;
    lad_add_light(o->async, light, comm, o->site, o->id);
    return LAD_OK;
}

TEMPLATE lad_err post_receive(MPI_Comm comm, lad_small *s, int from, const lad_recv_opts *o) {
    lad_wire w;
    MPI_Request *handle;
    lad_err err = s->n > 1 ? LAD_DECLINED : bounded_wire_of(s, NULL, &w);
    if (err) return end_call(err, comm, o->site, "lad_recv");
    lad_light *light = lad_reserve_light(o->async, s->dense ? 0 : lad_bounded_room(s->size), &handle);
    if (!light) return LAD_DECLINED;
    light->staging = s->dense || from == MPI_PROC_NULL ? NULL : (char *)(light + 1);
    if (!s->dense) lad_small_copy_view(&light->view, s->view), w.address = light + 1;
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
    note(s, to);
    if (o->async) return post_send(comm, s, to, o);
    if (to == MPI_PROC_NULL) return LAD_OK;
    if (!wire_of(s, room, &w)) return LAD_DECLINED;
    if (!s->dense) lad_small_move(s, room->bytes, false);
    const lad_err err = LAD_MPI(MPI_Send(w.address, w.count, w.type, to, o->tag, comm));
    return err ? lad_raise(err, comm, o->site, "lad_send") : LAD_OK;
}

TEMPLATE lad_err receive(MPI_Comm comm, lad_small *s, staging *room, int from, const lad_recv_opts *o) {
    lad_wire w;
    MPI_Status arrived;
    note(s, from);
    if (o->async) return post_receive(comm, s, from, o);
    if (from == MPI_PROC_NULL) return o->status ? conclude((lad_expected){0}, LAD_OK, NULL, o->id, o->status) : LAD_OK;
    lad_err err = lad_may_post_blindly(comm, s->size, from) ? bounded_wire_of(s, room, &w) : LAD_DECLINED;
    if (err) return end_call(err, comm, o->site, "lad_recv");
    err = LAD_MPI(MPI_Recv(w.address, w.count, w.type, from, o->tag, comm, &arrived));
    err = deliver(s, room, (lad_arg){o->site, 1}, from, err, &arrived, o->id, o->status);
    return err ? lad_raise(err, comm, o->site, "lad_recv") : LAD_OK;
}

TEMPLATE lad_err swap(MPI_Comm comm, lad_small *in, int to, lad_small *out, int from, staging *rooms,
                      const lad_sendrecv_opts *o) {
    lad_wire a, b;
    MPI_Status arrived;
    note(in, to);
    note(out, from);
    if (!lad_small_apart(in, out) || !wire_of(in, rooms, &a) || !lad_may_post_blindly(comm, out->size, from))
        return LAD_DECLINED;
    lad_err err = bounded_wire_of(out, rooms ? rooms + 1 : NULL, &b);
    if (err) return end_call(err, comm, o->site, "lad_sendrecv");
    if (!in->dense && to != MPI_PROC_NULL) lad_small_move(in, rooms->bytes, false);
    err = LAD_MPI(MPI_Sendrecv(a.address, a.count, a.type, to, o->tag | o->send_tag, b.address, b.count, b.type, from,
                               o->tag | o->recv_tag, comm, &arrived));
    err = deliver(out, rooms ? rooms + 1 : NULL, (lad_arg){o->site, 3}, from, err, &arrived, o->id, o->status);
    return err ? lad_raise(err, comm, o->site, "lad_sendrecv") : LAD_OK;
}

INSTANCE lad_err send_numbers(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o) {
    lad_small s;
    return send(comm, lad_small_numbers(&s, in), NULL, to, o);
}

INSTANCE lad_err send_views(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o) {
    lad_small own, *s = lad_open_cached(in, false, &own);
    staging room;
    if (!s) return LAD_DECLINED;
    if (o->async && in->flags & LAD_BUF_VALUE_) s->dense = NULL; // it is gone when the call returns
    return send(comm, s, &room, to, o);
}

INSTANCE lad_err receive_numbers(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o) {
    lad_small s;
    return receive(comm, lad_small_numbers(&s, out), NULL, from, o);
}

INSTANCE lad_err receive_views(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o) {
    lad_small own, *s = lad_open_cached(out, true, &own);
    staging room;
    return s ? receive(comm, s, &room, from, o) : LAD_DECLINED;
}

INSTANCE lad_err swap_numbers(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                              const lad_sendrecv_opts *o) {
    lad_small a, b;
    return swap(comm, lad_small_numbers(&a, in), to, lad_small_numbers(&b, out), from, NULL, o);
}

TEMPLATE lad_small *open_either(const lad_buf *b, bool write, lad_small *own) {
    return lad_is_flat(b, write) ? lad_small_numbers(own, b) : lad_open_cached(b, write, own);
}

INSTANCE lad_err swap_views(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                            const lad_sendrecv_opts *o) {
    lad_small own[2], *a = open_either(in, false, own), *b = a ? open_either(out, true, own + 1) : NULL;
    staging rooms[2];
    return b ? swap(comm, a, to, b, from, rooms, o) : LAD_DECLINED;
}

lad_err lad_send_small(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *o) {
    if (o->plan || o->synchronous || !in || !may_address(lad_short_peers(comm), to, o->tag, false)) return LAD_DECLINED;
    return (lad_is_flat(in, false) ? send_numbers : send_views)(comm, in, to, o);
}

lad_err lad_recv_small(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *o) {
    if (o->plan || o->partial || o->resize || o->op || !out || !may_address(lad_short_peers(comm), from, o->tag, true))
        return LAD_DECLINED;
    return (lad_is_flat(out, true) ? receive_numbers : receive_views)(comm, out, from, o);
}

lad_err lad_sendrecv_small(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                           const lad_sendrecv_opts *o) {
    const unsigned peers = lad_short_peers(comm);
    if (o->async || o->plan || o->synchronous || o->partial || o->resize || o->op ||
        (o->tag && (o->send_tag || o->recv_tag)) || !in || !out ||
        !may_address(peers, to, o->tag | o->send_tag, false) || !may_address(peers, from, o->tag | o->recv_tag, true))
        return LAD_DECLINED;
    return (lad_is_flat(in, false) && lad_is_flat(out, true) ? swap_numbers : swap_views)(comm, in, to, out, from, o);
}
