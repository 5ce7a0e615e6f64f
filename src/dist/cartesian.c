/* A send and a receive for each direction in the grid of ranks. */
#include "dist/cartesian.h"

#include "base/warning.h"
#include "context/private.h"
#include "exec/checks.h"
#include "exec/run.h"
#include "plan/round.h"

typedef struct {
    lad_call call;
    const lad_buf *array;
    const lad_op *op;
    const lad_halo_opts *options;
} halo_call;

typedef struct {
    const lad_call *call;
    const lad_buf *given;
    const lad_op *op;
    lad_buf array;
    int ndim; ///< of the grid
    int ranks[LAD_MAX_AXES], periodic[LAD_MAX_AXES], mine[LAD_MAX_AXES];
    ptrdiff_t width[LAD_MAX_AXES];
    bool corners;
    bool warns; ///< of sending what an earlier call has the plan receive
} halo;

static lad_err read_grid(halo *h) {
    int topology;
    LAD_TRY_MPI(MPI_Topo_test(h->call->comm, &topology));
    LAD_REQUIRE(topology == MPI_CART, LAD_ERR_COMM,
                "the communicator is not Cartesian: make it with MPI_Cart_create, or write lad_on(&grid, u)");
    LAD_TRY_MPI(MPI_Cartdim_get(h->call->comm, &h->ndim));
    const lad_phrase name = lad_arg_name((lad_arg){h->call->site, 1});
    LAD_REQUIRE(lad_buf_settle(&h->array, h->call->name), lad_buf_error(&h->array), "%s: %s", name.text,
                h->array.error.text);
    LAD_REQUIRE(!(h->array.flags & LAD_BUF_PICK_) || h->array.pick_axis >= h->ndim, LAD_ERR_BUFFER,
                "%s is picked along an axis of the grid", name.text);
    LAD_REQUIRE(h->ndim <= h->array.ndim, LAD_ERR_SIZE, "%s has %d axes, but the grid of ranks has %d", name.text,
                h->array.ndim, h->ndim);
    return LAD_MPI(MPI_Cart_get(h->call->comm, h->ndim, h->ranks, h->periodic, h->mine));
}

static lad_err read_widths(halo *h, const lad_halo_opts *o) {
    bool each = !o->width && lad_site_option(h->call->site, ".widths");
    for (int k = 0; k < LAD_MAX_AXES; k++) {
        each |= o->widths[k] != 0;
        LAD_REQUIRE(k < h->ndim || !o->widths[k], LAD_ERR_ARG,
                    ".widths has a number for axis %d, but the grid of ranks has %d axes", k, h->ndim);
    }
    LAD_REQUIRE(!each || !o->width, LAD_ERR_ARG, "give either .width or .widths");
    if (!each && !o->width && lad_warns() && lad_site_option(h->call->site, ".width"))
        lad_warn(h->call->site, h->call->name, -1, ".width = 0 means 1; for no ghosts, write .widths = {0}");
    for (int k = 0; k < h->ndim; k++) {
        const ptrdiff_t width = h->width[k] = each ? o->widths[k] : o->width ? o->width : 1;
        const ptrdiff_t least = (h->ranks[k] > 1 || h->periodic[k] ? 3 : 2) * width;
        LAD_REQUIRE(width >= 0, LAD_ERR_ARG, "a width of %td is negative", width);
        LAD_REQUIRE((ptrdiff_t)h->array.shape[k] >= least, LAD_ERR_SIZE,
                    "axis %d of %s has %zu cells, but ghosts %td wide need at least %td", k,
                    lad_arg_name((lad_arg){h->call->site, 1}).text, h->array.shape[k], width, least);
    }
    return LAD_OK;
}

/// `step` holds -1, 0 or 1 for each axis.
static lad_err neighbor_at(const halo *h, const int *step, int sign, int *rank) {
    int coords[LAD_MAX_AXES] = {0};
    *rank = MPI_PROC_NULL;
    for (int k = 0; k < h->ndim; k++) {
        const int wanted = h->mine[k] + sign * step[k];
        coords[k] = (wanted + h->ranks[k]) % h->ranks[k];
        if (coords[k] != wanted && !h->periodic[k]) return LAD_OK;
    }
    return LAD_MPI(MPI_Cart_rank(h->call->comm, coords, rank));
}

/// The cells that travel in one direction: the outermost real ones on that side, or the ghosts on the opposite side.
static lad_buf cells(const halo *h, const int *step, bool ghosts) {
    lad_axis axes[LAD_MAX_AXES] = {{LAD_AXIS_ALL, 0, 0, 0}};
    for (int k = 0; k < h->ndim; k++) {
        const ptrdiff_t n = (ptrdiff_t)h->array.shape[k], w = h->width[k];
        const ptrdiff_t begin = step[k] > 0 ? (ghosts ? 0 : n - 2 * w) : (ghosts ? n - w : w);
        axes[k] = step[k] ? (lad_axis){LAD_AXIS_RANGE, begin, begin + w, 1} : (lad_axis){LAD_AXIS_RANGE, w, n - w, 1};
    }
    return lad_slice(h->array, h->array.ndim, axes);
}

static lad_err record_direction(const halo *h, lad_plan_state *plan, const int *step, int tag) {
    for (int receive = 0; receive < 2; receive++) {
        int peer;
        const bool ghosts = h->op ? !receive : receive;
        LAD_TRY(neighbor_at(h, step, ghosts ? -1 : 1, &peer));
        const lad_buf view = cells(h, step, ghosts);
        LAD_TRY(lad_record(plan, (lad_message){receive, peer, tag, .site = h->call->site}, &view, 1,
                           receive ? h->op : NULL));
        if (!receive && h->warns) lad_warn_of_forwarding(plan, plan->messages.len - 1, h->call->name);
    }
    return LAD_OK;
}

/// All ranks go through the directions in one order, so messages pair up even where both neighbours are one rank.
static lad_err record_directions(const halo *h, lad_plan_state *plan) {
    int directions = 1;
    for (int k = 0; k < h->ndim; k++) directions *= 3;
    for (int direction = 0; direction < directions; direction++) {
        int step[LAD_MAX_AXES] = {0}, moves = 0;
        bool has_cells = true;
        for (int k = 0, digits = direction; k < h->ndim; k++, digits /= 3) {
            step[k] = digits % 3 - 1;
            moves += step[k] != 0;
            has_cells &= !step[k] || h->width[k];
        }
        if (has_cells && (moves == 1 || (moves > 1 && h->corners)))
            LAD_TRY(record_direction(h, plan, step, lad_halo_tag(direction + 1, h->op)));
    }
    if (h->given->flags & LAD_BUF_VEC_) LAD_TRY(lad_watch_vector(plan, h->given->data, (lad_arg){h->call->site, 1}));
    return LAD_OK;
}

static lad_err record_halo(const lad_operation *op, const halo_call *c, lad_plan *into) {
    LAD_TRY(lad_check_collective(op, 0, LAD_FIT));
    LAD_REQUIRE(c->array, LAD_ERR_BUFFER, "the array is NULL");
    halo h = {.call = &c->call,
              .given = c->array,
              .op = c->op,
              .array = *c->array,
              .corners = c->options->corners,
              .warns = op->checks && c->options->plan};
    lad_plan_state *plan;
    LAD_REQUIRE(!lad_buf_is_bad(&h.array), lad_buf_error(&h.array), "%s: %s", lad_arg_name((lad_arg){op->site, 1}).text,
                h.array.error.text);
    LAD_TRY(read_grid(&h));
    LAD_TRY(read_widths(&h, c->options));
    LAD_TRY(lad_plan_open(into, op, &plan));
    const lad_plan_mark mark = lad_mark_plan(plan);
    return lad_undo_on_failure(plan, mark, record_directions(&h, plan));
}

static lad_err record(lad_operation *op, const lad_call *call) {
    const halo_call *c = (const halo_call *)call;
    return record_halo(op, c, c->options->plan);
}

/// A plan for one round. It needs no pairing, and no channel would pay for itself.
typedef struct {
    lad_schedule schedule;
    lad_plan plan;
} one_round;

static void discard(void *plan) { lad_plan_discard(plan); }

static lad_err prepare_once(lad_operation *op, const lad_call *call) {
    one_round *once = (one_round *)op;
    once->plan = (lad_plan){0};
    LAD_TRY(lad_arena_defer(&op->arena, discard, &once->plan));
    LAD_TRY(record_halo(op, (const halo_call *)call, &once->plan));
    lad_open_list_remove(&once->plan.state->entry); // the plan is not the program's to free
    LAD_TRY(lad_schedule_make(&once->schedule, once->plan.state, LAD_HALO_TAG, &op->arena));
    for (lad_stream *stream = once->schedule.receives; stream < once->schedule.end; stream++)
        stream->transfer.flags |= LAD_BOUNDED; // the neighbour's array may have another shape
    LAD_TRY(lad_schedule_prepare(&once->schedule));
    LAD_TRY(lad_agree(op));
    LAD_TRY(lad_make_private(op->context));
    op->posts.comm = op->context->private_comm;
    return LAD_OK;
}

lad_err lad_cartesian_halo(const lad_call *call, const lad_buf *b, const lad_op *op, const lad_halo_opts *o) {
    static const lad_kind recording = {sizeof(lad_operation), .prepare = record},
                          exchanging = {sizeof(one_round),  prepare_once,     lad_round_start,
                                        lad_round_progress, lad_round_finish, .collective = true};
    const halo_call c = {*call, b, op, o};
    one_round room;
    return lad_run(o->plan ? &recording : &exchanging, &c.call, &room.schedule.op);
}
