#include "dist/links.h"

#include "context/private.h"
#include "dist/groups.h"

static lad_route run_of_rows(int peer, size_t first, size_t n) {
    return (lad_route){peer, .box = {{(ptrdiff_t)first}, {(ptrdiff_t)n}}};
}

/// For n > 0 of an array's first `length` rows. The list is as narrow as can be, and none where they follow each other.
static lad_err make_route(lad_route *route, int peer, const int64_t *rows, size_t n, size_t length, lad_arena *arena) {
    size_t run = 1;
    while (run < n && rows[run] == rows[0] + (int64_t)run) run++;
    *route = run == n ? run_of_rows(peer, (size_t)rows[0], n) : run_of_rows(peer, 0, length);
    if (run == n) return LAD_OK;
    const size_t width = length <= INT32_MAX ? sizeof(int32_t) : sizeof(int64_t);
    int32_t *list = lad_arena_alloc(arena, n, width);
    LAD_GOT(list);
    if (width == sizeof *rows) memcpy(list, rows, n * width);
    for (size_t i = 0; width == sizeof *list && i < n; i++) list[i] = (int32_t)rows[i];
    route->rows = (lad_ints){list, n, (int32_t)width, .basic = (uint8_t)lad_basic_with(LAD_SIGNED, width)};
    return LAD_OK;
}

static lad_err make_receives(const lad_id_groups *g, const lad_wanted_rows *w, lad_arena *arena, lad_route_list *list) {
    const int ranks = (int)g->blocks.n;
    size_t partners = 0;
    for (int rank = 0; rank < ranks; rank++) partners += lad_group_length(g, rank) > 0;
    *list = (lad_route_list){lad_arena_alloc(arena, partners, sizeof *list->at), 0};
    LAD_GOT(list->at);
    for (int rank = 0; rank < ranks; rank++) {
        const size_t first = lad_group_start(g, rank), n = lad_group_length(g, rank);
        if (n && g->places && !w->ghost_ids)
            LAD_TRY(make_route(&list->at[list->n++], rank, g->places + first, n, w->n, arena));
        else if (n)
            list->at[list->n++] = run_of_rows(rank, w->first_ghost + first, n);
    }
    if (w->ghost_ids && w->n) memcpy(w->ghost_ids, g->ids, w->n * sizeof *g->ids);
    return LAD_OK;
}

static lad_err make_sends(const lad_sparse_exchange *x, const lad_ownership *o, lad_arena *arena,
                          lad_route_list *list) {
    *list = (lad_route_list){lad_arena_alloc(arena, x->n, sizeof *list->at), x->n};
    LAD_GOT(list->at);
    for (size_t i = 0; i < x->n; i++) {
        const lad_parcel *p = &x->parcels[i];
        for (int64_t *id = lad_ids_in(p), *end = id + lad_count_in(p); id < end; id++) *id = lad_place_of(o, *id);
        LAD_TRY(make_route(&list->at[i], p->source, lad_ids_in(p), lad_count_in(p), o->owned, arena));
    }
    return LAD_OK;
}

lad_err lad_link_rows(lad_operation *op, const lad_ownership *o, const lad_wanted_rows *wanted, lad_err failed,
                      lad_arena *arena, lad_routes *routes) {
    int *owners;
    lad_id_groups groups;
    lad_sparse_exchange x;
    lad_err err = lad_find_owners(op, o, wanted->ids, wanted->n, wanted->lacks, failed, &owners);
    if (!err) err = lad_group_ids(op, wanted->ids, owners, wanted->n, &groups);
    if (!err) err = make_receives(&groups, wanted, arena, &routes->receives);
    err = lad_send_groups(op, &groups, err, &x);
    return lad_share_error(op->context->private_comm, err ? err : make_sends(&x, o, arena, &routes->sends));
}
