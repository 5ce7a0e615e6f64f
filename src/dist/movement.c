#include "dist/movement.h"

#include "base/settings.h"
#include "view/fit.h"
#include "view/overlap.h"

static bool runs_backwards(lad_movement_kind kind) { return kind == LAD_HALO_REDUCE || kind == LAD_DISTRIBUTE; }
static const lad_data *input_of(const lad_movement *m) { return m->call->kind == LAD_DISTRIBUTE ? m->other : m->local; }
static const lad_data *output_of(const lad_movement *m) {
    return m->call->kind == LAD_DISTRIBUTE ? m->local : m->other;
}

static lad_err open_array(lad_data **data, const lad_buf *b, unsigned use, lad_arg arg, lad_arena *arena) {
    LAD_GOT(*data = lad_arena_alloc(arena, 1, sizeof **data));
    LAD_TRY(lad_engine_open(*data, b, use, arg, arena));
    return lad_settings.check ? lad_check_not_being_filled(*data) : LAD_OK;
}

static lad_err open_local(lad_data **data, const lad_buf *b, unsigned use, lad_arg arg, const lad_context *context,
                          lad_arena *arena) {
    LAD_TRY(lad_check_is_on(b, arg));
    LAD_TRY(lad_check_same_ranks(lad_distribution_of(b), context));
    return open_array(data, b, use, arg, arena);
}

/// The elements in one cell.
static size_t components_of(const lad_data *array, int ndim) {
    size_t components = 1;
    for (int k = ndim; k < array->ndim; k++) components *= array->dim[k].n;
    return components;
}

static lad_err check_cell_type(const lad_movement *m, size_t components) {
    const lad_data *a = m->local, *b = m->other;
    LAD_REQUIRE(lad_same_signature(m->cell, lad_data_signature(b, components)),
                a->basic && a->basic == b->basic ? LAD_ERR_SIZE : LAD_ERR_TYPE, "%s has %s in each cell, but %s has %s",
                LAD_NAME(a), lad_amount(a, m->cell_size).text, LAD_NAME(b), lad_amount(b, components * b->item).text);
    return LAD_OK;
}

static lad_err check_cells(const lad_movement *m) {
    LAD_TRY(check_cell_type(m, components_of(m->other, m->distribution->local.ndim)));
    return lad_check_apart(input_of(m), output_of(m));
}

static lad_err open_target(lad_movement *m, const lad_context *context, lad_arena *arena) {
    const lad_movement_call *c = m->call;
    LAD_TRY(open_local(&m->other, c->other, LAD_WRITE, (lad_arg){c->call.site, 2}, context, arena));
    const lad_distribution *from = m->distribution, *to = m->target = lad_distribution_of(c->other);
    LAD_REQUIRE(to && from->kind == to->kind, LAD_ERR_ARG,
                "cells move between two grids or two index maps, not from one to the other");
    LAD_REQUIRE(!from->kind->moves_collectively || *from->shape == *to->shape, LAD_ERR_SIZE,
                "the index maps are over different ids: that of %s has %zu, but that of %s has %zu", LAD_NAME(m->local),
                *from->shape, LAD_NAME(m->other), *to->shape);
    LAD_REQUIRE(from->local.ndim == to->local.ndim && memcmp(from->shape, to->shape, sizeof to->shape) == 0,
                LAD_ERR_SIZE, "the global array of %s has the shape %s, but that of %s has %s", LAD_NAME(m->local),
                lad_shape_phrase((size_t)from->local.ndim, from->shape).text, LAD_NAME(m->other),
                lad_shape_phrase((size_t)to->local.ndim, to->shape).text);
    return check_cells(m);
}

static lad_arg global_arg(const lad_movement_call *c) {
    return (lad_arg){c->call.site, c->kind == LAD_COLLECT ? 2 : 1};
}

static lad_err open_global(lad_movement *m, lad_arena *arena) {
    const lad_movement_call *c = m->call;
    lad_local_shape *shape = lad_arena_zeroed(arena, 1, sizeof *shape);
    LAD_GOT(shape);
    shape->ndim = m->distribution->local.ndim;
    memcpy(shape->count, m->distribution->shape, sizeof shape->count);
    memcpy(shape->length, m->distribution->shape, sizeof shape->length);
    lad_buf global = *c->other;
    lad_put_on(&global, shape, m->cell_size);
    LAD_TRY(open_array(&m->other, &global, c->kind == LAD_COLLECT ? LAD_WRITE : LAD_READ, global_arg(c), arena));
    return check_cells(m);
}

static lad_err reserve_global(lad_movement *m, lad_arena *arena) {
    bool overflow = false;
    size_t size = m->cell_size;
    for (int k = 0; k < m->distribution->local.ndim; k++)
        size = lad_size_mul(size, m->distribution->shape[k], &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of the global array overflows");
    LAD_TRY(open_array(&m->other, m->call->other, LAD_WRITE, global_arg(m->call), arena));
    const size_t item = m->other->item, components = item && !m->other->is_zip ? m->cell_size / item : 1;
    LAD_TRY(check_cell_type(m, lad_max_size(components, 1)));
    LAD_REQUIRE(components <= 1 || m->distribution->local.ndim < LAD_MAX_AXES, LAD_ERR_LIMIT,
                "the global array has more than %d axes", LAD_MAX_AXES);
    LAD_REQUIRE(!lad_lies_in_vector(m->local, m->other), LAD_ERR_OVERLAP, "the input %s overlaps the output %s",
                LAD_NAME(m->local), LAD_NAME(m->other));
    return lad_fit_vector(m->other, size, LAD_FIT, m->call->plan);
}

lad_err lad_open_movement(lad_movement *m, const lad_movement_call *c, const lad_context *context, lad_arena *arena) {
    const bool is_halo = lad_is_halo(c->kind), writes = c->kind == LAD_DISTRIBUTE;
    *m = (lad_movement){c, .distribution = lad_distribution_of(c->local)};
    LAD_TRY(c->fault);
    LAD_TRY(open_local(&m->local, c->local,
                       is_halo  ? LAD_WRITE | LAD_WITH_GHOSTS
                       : writes ? LAD_WRITE
                                : LAD_READ,
                       (lad_arg){c->call.site, writes ? 2 : 1}, context, arena));
    const size_t components = components_of(m->local, m->distribution->local.ndim);
    m->cell_size = components * m->local->item;
    m->cell = lad_data_signature(m->local, components);
    if (is_halo) m->other = m->local;
    if (c->kind == LAD_HALO_REDUCE) return lad_check_op_within(c->op, m->local, m->cell_size, "cell", arena);
    if (c->kind == LAD_REDISTRIBUTE) return open_target(m, context, arena);
    if (is_halo) return LAD_OK;
    LAD_TRY(lad_check_rank(context, c->root, "root"));
    if (context->rank != c->root) return LAD_OK;
    LAD_REQUIRE(c->other, LAD_ERR_BUFFER, "the global array is NULL");
    LAD_REQUIRE(c->other->data || c->other->type != &lad_builtin_byte || !*m->distribution->shape, LAD_ERR_BUFFER,
                "rank %d is the root, and needs the global array", c->root);
    return c->kind == LAD_COLLECT && lad_is_resizable(c->other) ? reserve_global(m, arena) : open_global(m, arena);
}

lad_err lad_fit_global_array(lad_movement *m, lad_arena *arena) {
    if (!m->other || !m->other->vec || m->call->kind != LAD_COLLECT) return LAD_OK;
    LAD_TRY(lad_commit_vector(m->other, m->other->size, LAD_FIT));
    return open_global(m, arena);
}

lad_err lad_find_routes(lad_operation *op, const lad_movement *m, lad_arena *arena, lad_routes *routes) {
    const lad_movement_call *c = m->call;
    const lad_distribution *d = m->distribution;
    LAD_TRY(lad_is_halo(c->kind) ? d->kind->ghost_routes(d, c->corners, arena, routes)
                                 : d->kind->move_routes(op, d, m->target, c->root, arena, routes));
    if (runs_backwards(c->kind)) *routes = (lad_routes){routes->receives, routes->sends};
    return LAD_OK;
}

typedef struct {
    lad_plan_state *plan;
    const lad_movement *m;
    lad_message common;
    lad_axis_order order;
} recording;

static lad_err record_route(const recording *r, const lad_route *route, bool receive) {
    enum { FRUGAL_FROM = 1 << 20 };
    const lad_data *array = receive ? output_of(r->m) : input_of(r->m);
    const int ndim = r->m->distribution->local.ndim;
    lad_message message = r->common;
    message.receive = receive;
    message.peer = route->peer;
    message.own = route->peer == r->plan->context->rank;
    message.frugal = !lad_is_halo(r->m->call->kind) && array->size >= FRUGAL_FROM;
    message.order = lad_natural_order(ndim);
    LAD_GOT(message.data = lad_arena_alloc(&r->plan->arena, 1, sizeof *message.data));
    LAD_TRY(lad_data_cut(message.data, array, ndim, &route->box, &route->rows, &r->plan->arena));
    lad_data_reorder(message.data, &message.order, r->order);
    return lad_record_data(r->plan, message, receive ? r->m->call->op : NULL);
}

/// The rank's own parts come first, so they are copied while the others travel.
static lad_err record_routes(const recording *r, const lad_routes *routes) {
    const int rank = r->plan->context->rank;
    const lad_route *receive = routes->receives.at;
    for (size_t i = 0; i < routes->sends.n; i++) {
        if (routes->sends.at[i].peer != rank) continue;
        while (receive->peer != rank) receive++;
        LAD_TRY(record_route(r, &routes->sends.at[i], false));
        LAD_TRY(record_route(r, receive++, true));
    }
    for (size_t i = 0; i < routes->sends.n; i++)
        if (routes->sends.at[i].peer != rank) LAD_TRY(record_route(r, &routes->sends.at[i], false));
    for (size_t i = 0; i < routes->receives.n; i++)
        if (routes->receives.at[i].peer != rank) LAD_TRY(record_route(r, &routes->receives.at[i], true));
    return LAD_OK;
}

lad_err lad_record_movement(lad_plan_state *plan, const lad_movement *m, const lad_routes *routes) {
    const lad_movement_call *c = m->call;
    // Cells travel in the order of the output's memory. The sender transposes, and the receiver has long runs.
    recording r = {plan,
                   m,
                   {.peer = MPI_PROC_NULL,
                    .tag = lad_is_halo(c->kind) ? lad_halo_tag(0, c->op) : LAD_MOVE_TAG,
                    .site = c->call.site,
                    .call = plan->messages.len + 1},
                   lad_memory_order(output_of(m) ? output_of(m) : m->local, m->distribution->local.ndim)};
    LAD_TRY(lad_hold_distribution(&plan->arena, m->distribution));
    // With these, lad_rebind finds an array also on a rank that moves none of it.
    for (int i = 0; i < 2; i++) {
        lad_message array = r.common;
        LAD_GOT(array.data = lad_arena_alloc(&plan->arena, 1, sizeof *array.data));
        LAD_TRY(lad_data_copy(array.data, i && m->other ? m->other : m->local, &plan->arena));
        LAD_TRY(lad_record_data(plan, array, NULL));
    }
    return record_routes(&r, routes);
}

bool lad_follow_movement(lad_plan_state *plan, const lad_movement *m) {
    lad_message *messages = lad_messages(plan);
    const lad_data *now[] = {m->local, m->other ? m->other : m->local};
    bool moved = false;
    for (int i = 0; i < 2; i++) {
        if (!lad_same_layout(messages[i].data, now[i])) return false;
        moved |= !lad_same_address(messages[i].data, now[i]);
    }
    for (size_t i = plan->messages.len; moved && i-- > 0;) {
        const size_t array = i < 2 ? i : messages[i].receive != (m->call->kind == LAD_DISTRIBUTE);
        lad_data_follow(messages[i].data, messages[array].data, now[array]);
    }
    return true;
}
