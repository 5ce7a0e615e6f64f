/* The calls that make an index map, and lad_localize. */
#include "base/radix.h"
#include "context/private.h"
#include "dist/history.h"
#include "dist/ids.h"
#include "dist/links.h"
#include "exec/run.h"

#include <lading/index_map.h>

#include <inttypes.h>

typedef struct {
    lad_distribution base;
    lad_ownership ownership;
    int64_t *ghost_ids;
    size_t ghosts;
    lad_routes routes;
    int64_t largest;    ///< of adopted ids
    int64_t *ascending; ///< see lad_block_by_id
} index_map;

static const index_map *map_of(const lad_distribution *d) { return (const index_map *)d; }

static lad_err ghost_routes(const lad_distribution *d, bool corners, lad_arena *arena, lad_routes *routes) {
    (void)corners, (void)arena;
    *routes = map_of(d)->routes;
    return LAD_OK;
}

static lad_err list_ids(lad_operation *op, const lad_ownership *o, lad_wanted_rows *rows) {
    rows->ids = o->ids;
    rows->n = o->owned;
    if (!o->starts) return LAD_OK;
    int64_t *ids = lad_arena_alloc(&op->arena, o->owned, sizeof *ids);
    LAD_GOT(rows->ids = ids);
    for (size_t i = 0; i < o->owned; i++) ids[i] = o->first + (int64_t)i;
    return LAD_OK;
}

static lad_err give_all_to(lad_operation *op, int root, size_t total, lad_ownership *o) {
    int64_t *starts = lad_arena_alloc(&op->arena, (size_t)op->context->size + 1, sizeof *starts);
    LAD_GOT(starts);
    for (int rank = 0; rank <= op->context->size; rank++) starts[rank] = rank > root ? (int64_t)total : 0;
    *o = (lad_ownership){op->context->rank == root ? total : 0, .starts = starts};
    return LAD_OK;
}

#define OUTSIDE_THE_ARRAY "is too large: a global array needs the ids 0 to total - 1"

/// The side whose ids follow each other is the one to be asked, since it needs no directory.
static lad_err move_routes(lad_operation *op, const lad_distribution *d, const lad_distribution *to, int root,
                           lad_arena *arena, lad_routes *routes) {
    const int64_t start = 0;
    lad_ownership whole = {.starts = &start};
    const lad_ownership *source = &map_of(d)->ownership, *target = to ? &map_of(to)->ownership : &whole;
    const bool backwards = target->starts;
    lad_wanted_rows rows = {.lacks = to ? "the other index map lacks" : OUTSIDE_THE_ARRAY};
    lad_err err = to ? LAD_OK : give_all_to(op, root, d->shape[0], &whole);
    if (!err) err = list_ids(op, backwards ? source : target, &rows);
    LAD_TRY(lad_link_rows(op, backwards ? target : source, &rows, err, arena, routes));
    if (backwards) *routes = (lad_routes){routes->receives, routes->sends};
    return LAD_OK;
}

static lad_err find_block(const lad_distribution *d, lad_block_by_id *block) {
    const index_map *m = map_of(d);
    const lad_ownership *o = &m->ownership;
    if (o->owned && (size_t)m->largest >= d->shape[0])
        return lad_refuse_id(d->context->rank, m->largest, OUTSIDE_THE_ARRAY);
    *block = (lad_block_by_id){{{o->first}, {(ptrdiff_t)o->owned}}, o->ids, m->ascending};
    return LAD_OK;
}

static const lad_distribution_kind index_maps = {"index map", sizeof(index_map), ghost_routes,
                                                 move_routes, find_block,        .moves_collectively = true};

typedef struct {
    lad_call call;
    ptrdiff_t rows;
    const lad_buf *owned, *used;
    bool adopts;
    lad_index_map *map;
} map_call;

static lad_err enter_owned(void *context, int64_t *ids, size_t first, size_t n) {
    lad_ownership *o = context;
    memcpy(lad_address(o->ids + first, 0), ids, n * sizeof *ids);
    for (size_t i = 0; i < n; i++) {
        lad_map_expect(&o->places, ids + i, ids + n);
        uintptr_t *place = lad_map_entry(&o->places, (uint64_t)ids[i]);
        LAD_GOT(place);
        LAD_REQUIRE(!*place, LAD_ERR_OVERLAP, "id %" PRId64 " is owned twice, as number %zu and as number %zu", ids[i],
                    (size_t)*place - 1, first + i);
        *place = first + i + 1;
    }
    return LAD_OK;
}

static void free_places(void *places) { lad_map_free(places); }

static lad_err adopt_ids(lad_operation *op, const map_call *c, index_map *m) {
    lad_ownership *o = &m->ownership;
    lad_data list;
    LAD_TRY(lad_open_ids(&list, c->owned, LAD_READ, (lad_arg){op->site, 1}, &op->arena));
    o->owned = lad_count_ids(&list);
    LAD_GOT(o->ids = lad_arena_alloc(&m->base.arena, o->owned, sizeof *o->ids));
    LAD_TRY(lad_arena_defer(&m->base.arena, free_places, &o->places));
    LAD_TRY(lad_map_reserve(&o->places, o->owned));
    return lad_visit_ids(&list, enter_owned, o);
}

/// All that is local, and comes before the ranks count their rows.
static lad_err begin_map(lad_operation *op, const map_call *c, index_map **m, int64_t **starts) {
    lad_distribution *d;
    LAD_TRY(c->call.refusal);
    LAD_REQUIRE(c->map, LAD_ERR_ARG, "there is nowhere to put the index map");
    LAD_REQUIRE(c->rows >= 0, LAD_ERR_ARG, "%s", lad_bad_count("number of rows", c->rows).text);
    LAD_TRY(lad_distribution_make(op, &index_maps, &d));
    *m = (index_map *)d;
    (*m)->ownership.owned = (size_t)c->rows;
    LAD_GOT(*starts =
                lad_arena_alloc(c->adopts ? &op->arena : &d->arena, (size_t)op->context->size + 1, sizeof **starts));
    return c->adopts ? adopt_ids(op, c, *m) : LAD_OK;
}

/// Collective.
static lad_err count_rows(const lad_context *context, index_map *m, int64_t *starts) {
    const int64_t owned = (int64_t)m->ownership.owned;
    LAD_TRY_MPI(MPI_Allgather(&owned, 1, MPI_INT64_T, starts + 1, 1, MPI_INT64_T, context->private_comm));
    starts[0] = 0;
    for (int rank = 0; rank < context->size; rank++)
        LAD_REQUIRE(!__builtin_add_overflow(starts[rank], starts[rank + 1], &starts[rank + 1]), LAD_ERR_OVERFLOW,
                    "the number of rows overflows");
    m->ownership.first = starts[context->rank];
    m->base.shape[0] = (size_t)starts[context->size];
    return LAD_OK;
}

typedef struct {
    const lad_ownership *ownership;
    lad_any_vec ids;
} foreign;

static lad_err keep_foreign(void *context, int64_t *ids, size_t first, size_t n) {
    foreign *f = context;
    (void)first;
    LAD_TRY(lad_vec_grow(&f->ids, f->ids.len + n, sizeof *ids));
    int64_t *kept = (int64_t *)(void *)f->ids.data;
    size_t len = f->ids.len;
    for (size_t i = 0; i < n; i++) {
        lad_map_expect(&f->ownership->places, ids + i, ids + n);
        kept[len] = ids[i];
        len += lad_place_of(f->ownership, ids[i]) < 0;
    }
    f->ids.len = len;
    return LAD_OK;
}

/// Leaves in `f` the used ids that this rank does not own, ascending and once each.
static lad_err find_ghosts(lad_operation *op, const lad_buf *used, index_map *m, foreign *f) {
    lad_data list;
    LAD_TRY(lad_open_ids(&list, used, LAD_READ, (lad_arg){op->site, 2}, &op->arena));
    LAD_TRY(lad_visit_ids(&list, keep_foreign, f));
    uint64_t *ids = (uint64_t *)(void *)f->ids.data, *spare = lad_arena_alloc(&op->arena, f->ids.len, sizeof *ids);
    LAD_GOT(spare);
    LAD_TRY(lad_sort_words(ids, spare, f->ids.len, 1, &op->arena));
    size_t n = f->ids.len > 0;
    for (size_t i = 1; i < f->ids.len; i++) {
        ids[n] = ids[i];
        n += ids[n] != ids[n - 1];
    }
    m->ghosts = n;
    LAD_GOT(m->ghost_ids = lad_arena_alloc(&m->base.arena, n, sizeof *m->ghost_ids));
    return m->ownership.starts ? LAD_OK : lad_map_reserve(&m->ownership.places, m->ownership.owned + n);
}

/// Files need that order, and may take no memory that grows with the array.
static lad_err sort_owned(lad_operation *op, index_map *m) {
    const lad_ownership *o = &m->ownership;
    bool ascend = true;
    for (size_t i = 0; i < o->owned; i++) {
        ascend &= o->ids[i] >= m->largest;
        if (o->ids[i] > m->largest) m->largest = o->ids[i];
    }
    if (ascend || (size_t)m->largest >= m->base.shape[0]) return LAD_OK;
    uint64_t *pairs = lad_arena_alloc(&op->arena, o->owned, 4 * sizeof *pairs);
    LAD_GOT(pairs && (m->ascending = lad_arena_alloc(&m->base.arena, o->owned, sizeof *m->ascending)));
    for (size_t i = 0; i < o->owned; i++) pairs[2 * i] = (uint64_t)o->ids[i], pairs[2 * i + 1] = i;
    LAD_TRY(lad_sort_words(pairs, pairs + 2 * o->owned, o->owned, 2, &op->arena));
    for (size_t i = 0; i < o->owned; i++) m->ascending[i] = (int64_t)pairs[2 * i + 1];
    return LAD_OK;
}

/// Collective.
static lad_err link_ghosts(lad_operation *op, const lad_buf *used, index_map *m) {
    lad_ownership *o = &m->ownership;
    foreign f = {.ownership = o};
    lad_err err = o->starts ? LAD_OK : sort_owned(op, m);
    if (!err) err = find_ghosts(op, used, m, &f);
    const lad_wanted_rows rows = {(const int64_t *)(void *)f.ids.data, m->ghosts, "no rank owns", m->ghost_ids,
                                  o->owned};
    err = lad_link_rows(op, o, &rows, err, &m->base.arena, &m->routes);
    lad_vec_free(&f.ids);
    for (size_t i = 0; i < m->ghosts && !o->starts && !err; i++) // there is room, so this cannot fail
        err = lad_map_put(&o->places, (uint64_t)m->ghost_ids[i], o->owned + i + 1);
    return err;
}

static lad_err create(lad_operation *op, const lad_call *call) {
    const map_call *c = (const map_call *)call;
    index_map *m = NULL;
    int64_t *starts = NULL;
    LAD_TRY(lad_begin_creating(op));
    const lad_err err = begin_map(op, c, &m, &starts);
    LAD_TRY(lad_share_error(op->context->private_comm, err));
    LAD_TRY(err);
    LAD_TRY(count_rows(op->context, m, starts));
    if (!c->adopts) m->ownership.starts = starts;
    LAD_TRY(link_ghosts(op, c->used, m));

    const size_t owned = m->ownership.owned;
    m->base.local = (lad_local_shape){1, {owned}, .length = {owned + m->ghosts}};
    *c->map = (lad_index_map){lad_distribution_retain(&m->base), (ptrdiff_t)owned,   (ptrdiff_t)m->ghosts,
                              (ptrdiff_t)m->base.shape[0],       m->ownership.first, .ghost_ids = m->ghost_ids};
    return LAD_OK;
}

static lad_err run(const map_call *c) { return lad_run_creation(create, &c->call, c->map, sizeof *c->map); }

lad_err lad_index_map_create(MPI_Comm comm, ptrdiff_t rows, const lad_buf *used, lad_index_map *map,
                             const lad_index_map_opts *opts) {
    LAD_OPTIONS(lad_index_map_opts, o, opts);
    return run(&(map_call){{LAD_CALL(comm)}, rows, NULL, used, false, map});
}

lad_err lad_index_map_adopt(MPI_Comm comm, const lad_buf *owned, const lad_buf *used, lad_index_map *map,
                            const lad_index_map_opts *opts) {
    LAD_OPTIONS(lad_index_map_opts, o, opts);
    return run(&(map_call){{LAD_CALL(comm)}, 0, owned, used, true, map});
}

lad_err lad_index_map_free(lad_index_map *map) { return lad_distribution_free(map, sizeof *map); }

/// Where the ids follow each other, the ghosts' ascend. The searches go side by side, so their cache misses overlap.
static void search_ghosts(const index_map *m, const int64_t *ids, int64_t *places, size_t n) {
    size_t unknown[LAD_ID_BATCH], at[LAD_ID_BATCH], count = 0;
    for (size_t i = 0; i < n && m->ghosts; i++)
        if (places[i] < 0) at[count] = 0, unknown[count++] = i;
    for (size_t left = m->ghosts, half; (half = left / 2); left -= half)
        for (size_t k = 0; k < count; k++) at[k] += half & -(size_t)(m->ghost_ids[at[k] + half] <= ids[unknown[k]]);
    for (size_t k = 0; k < count; k++)
        if (m->ghost_ids[at[k]] == ids[unknown[k]]) places[unknown[k]] = (int64_t)(m->ownership.owned + at[k]);
}

typedef struct {
    const index_map *map;
    lad_data list;
} localization;

static lad_err find_places(void *context, int64_t *ids, size_t first, size_t n) {
    const localization *l = context;
    const lad_ownership *o = &l->map->ownership;
    int64_t places[LAD_ID_BATCH];
    for (size_t i = 0; i < n; i++) {
        lad_map_expect(&o->places, ids + i, ids + n);
        places[i] = lad_place_of(o, ids[i]);
    }
    if (o->starts) search_ghosts(l->map, ids, places, n);
    for (size_t i = 0; i < n; i++) {
        LAD_REQUIRE(places[i] >= 0, LAD_ERR_INDEX,
                    "%s: id number %zu is %" PRId64 ", which this rank neither owns nor has as a ghost",
                    LAD_NAME(&l->list), first + i, ids[i]);
        ids[i] = places[i];
    }
    return LAD_OK;
}

static lad_err localize(const lad_distribution *d, const lad_buf *ids, const char *site, lad_arena *arena) {
    LAD_TRY(lad_check_made(d));
    localization l = {.map = map_of(d)};
    LAD_TRY(lad_open_ids(&l.list, ids, LAD_WRITE, (lad_arg){site, 1}, arena));
    return lad_replace_ids(&l.list, find_places, &l, arena);
}

lad_err lad_localize(const lad_index_map *map, const lad_buf *ids, const lad_index_map_opts *opts) {
    LAD_OPTIONS(lad_index_map_opts, o, opts);
    lad_arena arena;
    lad_arena_init(&arena);
    const lad_err err = o_error ? o_error : localize(lad_state_of(map), ids, o.site, &arena);
    lad_arena_free(&arena);
    return lad_raise_on_distribution(err, lad_state_of(map), o.site, __func__);
}
