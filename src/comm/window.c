/* Typed windows: every rank knows every rank's length, so accesses are checked without communication. */
#include "bridge/remote.h"
#include "comm/checked.h"
#include "comm/private.h"
#include "comm/stage.h"

#include <lading/window.h>

#include <stdlib.h>

/// What each rank tells the others.
typedef struct {
    uint64_t count, disp_unit, layout;
    uint64_t lead; ///< bytes from the base that MPI counts from to the first element
} share;

typedef struct {
    lad_attachment attachment;
    char *base;
    lad_node *element;
    int size;
    share ranks[];
} window;

static void destroy_window(lad_attachment *attachment) {
    lad_node_release(((window *)attachment)->element);
    free(attachment);
}

static lad_err check_on_host(const lad_data *data) {
    LAD_REQUIRE(!data->on_device, LAD_ERR_UNSUPPORTED,
                "%s is on a device, but one-sided calls take only the host's memory", LAD_NAME(data));
    return LAD_OK;
}

static lad_err open_memory(lad_task *task) {
    const lad_data *data = &task->out.data;
    LAD_REQUIRE(task->call.win, LAD_ERR_ARG, "there is nowhere to put the window");
    LAD_TRY(lad_open_output(task, 0));
    task->out.used = false;
    LAD_TRY(check_on_host(data));
    LAD_REQUIRE(lad_data_is_array(data) && data->element->span.low >= 0 &&
                    data->element->span.high <= lad_extent(data->element) && data->item,
                LAD_ERR_BUFFER, "%s must be an array of whole elements, one after the other", LAD_NAME(data));
    return LAD_OK;
}

/// Tells all ranks this one's length, and checks that they have one element type.
static lad_err describe_shares(lad_task *task, int disp_unit, window *w) {
    const lad_data *data = &task->out.data;
    const struct lad_digest_lane *lane = data->element->digest.lane;
    share mine = {data->count, (uint64_t)disp_unit,
                  lane[0].types ^ lane[1].places ^ (uint64_t)lad_extent(data->element) << 32, 0};
    LAD_TRY(lad_post_regular(&task->posts, LAD_ALLGATHER, &mine, w->ranks, sizeof mine, LAD_BYTE));
    for (int i = 0; i < w->size; i++)
        LAD_REQUIRE(w->ranks[i].layout == mine.layout, LAD_ERR_TYPE, "%s holds %s, but rank %d has another type",
                    LAD_NAME(data), lad_element_name(data), i);
    return LAD_OK;
}

static lad_err share_leads(lad_task *task, window *w) {
    const void *base = NULL;
    int found;
    LAD_TRY_MPI(MPI_Win_get_attr(*task->call.win, MPI_WIN_BASE, &base, &found));
    share mine = w->ranks[task->posts.rank];
    mine.lead = mine.count ? (uintptr_t)w->base - (uintptr_t)base : 0;
    return lad_post_regular(&task->posts, LAD_ALLGATHER, &mine, w->ranks, sizeof mine, LAD_BYTE);
}

static lad_err make_window(const lad_task *task, window **out) {
    const lad_data *data = &task->out.data;
    LAD_GOT(*out = lad_allocate(1, sizeof **out + (size_t)task->posts.size * sizeof(share)));
    **out = (window){{destroy_window}, data->base, lad_node_retain(data->element), task->posts.size};
    return LAD_OK;
}

/// `local` is this rank's result so far; any rank's failure becomes all ranks'.
static lad_err attach(lad_task *task, lad_err local, int disp_unit, bool create) {
    const lad_data *data = &task->out.data;
    window *w = NULL;
    if (!local) local = make_window(task, &w);
    lad_err err = lad_share_error(task->call.comm, local);
    if (local) return err;
    if (!err) err = describe_shares(task, disp_unit, w);
    const MPI_Aint size = (MPI_Aint)data->count * lad_extent(data->element);
    if (!err && create)
        err = LAD_MPI(MPI_Win_create(data->base, size, disp_unit, MPI_INFO_NULL, task->call.comm, task->call.win));
    if (!err) err = share_leads(task, w);
    if (!err) err = LAD_MPI(MPI_Win_set_attr(*task->call.win, lad_library.window_key, w));
    if (err) destroy_window(&w->attachment);
    return err;
}

static lad_err describe_create(lad_task *task) {
    LAD_TRY(lad_check_collective(task));
    LAD_TRY(lad_agree(task));
    return attach(task, open_memory(task), 1, true);
}

static lad_err open_adopted(lad_task *task, int *unit) {
    const lad_data *data = &task->out.data;
    const MPI_Win win = *task->call.win;
    const void *base = NULL;
    const MPI_Aint *size = NULL;
    const int *disp_unit = NULL;
    int found;
    LAD_TRY(open_memory(task));
    LAD_REQUIRE(win != MPI_WIN_NULL, LAD_ERR_COMM, "the window is MPI_WIN_NULL");
    LAD_TRY_MPI(MPI_Win_get_attr(win, MPI_WIN_BASE, &base, &found));
    LAD_TRY_MPI(MPI_Win_get_attr(win, MPI_WIN_SIZE, &size, &found));
    LAD_TRY_MPI(MPI_Win_get_attr(win, MPI_WIN_DISP_UNIT, &disp_unit, &found));
    LAD_REQUIRE(size && disp_unit &&
                    (!data->count || (lad_is_window_base(base, data->base) &&
                                      (MPI_Aint)data->count * lad_extent(data->element) <= *size)),
                LAD_ERR_BUFFER, "%s must start at the window's base, and end within it", LAD_NAME(data));
    *unit = *disp_unit;
    return LAD_OK;
}

static lad_err describe_adopt(lad_task *task) {
    int disp_unit = 1;
    LAD_TRY(lad_check_collective(task));
    LAD_TRY(lad_agree(task));
    const lad_err local = open_adopted(task, &disp_unit);
    return attach(task, local, disp_unit, false);
}

lad_err lad_win_create(MPI_Comm comm, const lad_buf *b, MPI_Win *win, const lad_win_opts *opts) {
    LAD_OPTIONS(lad_win_opts, o, opts);
    return lad_run(&(lad_call){__func__, o.site, comm, .out = b, .out_arg = 1, .win = win}, describe_create);
}

lad_err lad_win_adopt(MPI_Comm comm, const lad_buf *b, MPI_Win win, const lad_win_opts *opts) {
    LAD_OPTIONS(lad_win_opts, o, opts);
    return lad_run(&(lad_call){__func__, o.site, comm, .out = b, .out_arg = 1, .win = &win}, describe_adopt);
}

lad_err lad_win_free(MPI_Win *win) {
    if (!win || *win == MPI_WIN_NULL) return LAD_OK;
    lad_err err = lad_library_ready();
    if (!err) err = LAD_MPI(MPI_Win_free(win));
    return err ? lad_raise_on_window(err, *win, NULL, __func__) : LAD_OK;
}

typedef enum { PUT, GET, ACCUMULATE } access_kind;

typedef struct {
    const char *name;
    access_kind kind;
    MPI_Win win;
    const lad_buf *origin;
    int rank;
    lad_place at;
    const lad_op *op;
} access_call;

/// The target as data whose addresses count from the start of the window.
static lad_err open_target(const access_call *c, const window *w, const lad_data *origin, lad_data *target,
                           lad_arena *arena) {
    target->arg = (lad_arg){origin->arg.site, 3};
    target->vec = NULL;
    const ptrdiff_t extent = lad_extent(w->element);
    if (!c->at.view) {
        const size_t count = origin->size / w->element->size;
        LAD_REQUIRE(c->at.index >= 0 && (uint64_t)c->at.index <= w->ranks[c->rank].count &&
                        count <= w->ranks[c->rank].count - (uint64_t)c->at.index,
                    LAD_ERR_INDEX, "%zu %s from element %td do not fit rank %d's window of %zu", count,
                    w->element->name, c->at.index, c->rank, (size_t)w->ranks[c->rank].count);
        return lad_data_set_span(target, lad_address(NULL, c->at.index * extent), count, w->element);
    }
    LAD_TRY(lad_data_open(target, c->at.view, (c->kind == GET ? LAD_READ : LAD_WRITE) | LAD_REMOTE | LAD_UNSTAGED,
                          target->arg, arena));
    LAD_TRY(check_on_host(target));
    lad_data_move(target, -(ptrdiff_t)(uintptr_t)w->base);
    const ptrdiff_t end = (ptrdiff_t)w->ranks[c->rank].count * extent;
    LAD_REQUIRE(!target->size || (target->reach.low >= 0 && target->reach.high <= end), LAD_ERR_INDEX,
                "%s covers bytes %td to %td of the window, but rank %d's has %td", LAD_NAME(target), target->reach.low,
                target->reach.high, c->rank, end);
    return LAD_OK;
}

/// The origin must match the target, and a view must be made of what the window holds.
static lad_err check_ends(const window *w, const lad_data *origin, const lad_data *target) {
    LAD_REQUIRE(!lad_check_types(origin, target) && origin->size == target->size,
                origin->basic == target->basic ? LAD_ERR_SIZE : LAD_ERR_TYPE,
                "%s holds %s, but the target in the window holds %s", LAD_NAME(origin),
                lad_amount(origin, origin->size).text, lad_amount(target, target->size).text);
    LAD_REQUIRE(!target->size || !target->element || !(target->element->basics & ~w->element->basics), LAD_ERR_TYPE,
                "%s is a view of %s, but the window holds %s", LAD_NAME(target), lad_element_name(target),
                w->element->name);
    return LAD_OK;
}

static lad_err access_window(const access_call *c, const char *site, lad_arena *arena) {
    const window *w = NULL;
    int found = 0;
    LAD_TRY(lad_library_ready());
    LAD_REQUIRE(c->win != MPI_WIN_NULL, LAD_ERR_COMM, "the window is MPI_WIN_NULL");
    LAD_TRY_MPI(MPI_Win_get_attr(c->win, lad_library.window_key, &w, &found));
    LAD_REQUIRE(found, LAD_ERR_COMM, "the window has no type: make it with lad_win_create, or call lad_win_adopt");

    lad_data origin, target;
    LAD_TRY(lad_data_open(&origin, c->origin, (c->kind == GET ? LAD_WRITE : LAD_READ) | LAD_UNSTAGED,
                          (lad_arg){site, 1}, arena));
    LAD_TRY(check_on_host(&origin));
    if (c->rank == MPI_PROC_NULL) return LAD_OK;
    LAD_REQUIRE(c->rank >= 0 && c->rank < w->size, LAD_ERR_RANK, "the target is %d, but the ranks are 0 to %d", c->rank,
                w->size - 1);
    LAD_TRY(open_target(c, w, &origin, &target, arena));
    LAD_TRY(check_ends(w, &origin, &target));
    if (!origin.size) return LAD_OK;
    lad_data_move(&target, (ptrdiff_t)w->ranks[c->rank].lead);
    const lad_remote_access access = {arena, c->win, c->rank, (ptrdiff_t)w->ranks[c->rank].disp_unit, &origin, &target};
    return c->kind == PUT   ? lad_remote_put(&access)
           : c->kind == GET ? lad_remote_get(&access)
                            : lad_remote_accumulate(&access, c->op);
}

static lad_err run_access(const access_call *c, const lad_win_opts *opts) {
    LAD_OPTIONS(lad_win_opts, o, opts);
    lad_arena arena;
    lad_arena_init(&arena);
    const lad_err err = access_window(c, o.site, &arena);
    lad_arena_free(&arena);
    return err ? lad_raise_on_window(err, c->win, o.site, c->name) : LAD_OK;
}

lad_err lad_put(MPI_Win win, const lad_buf *in, int rank, lad_place at, const lad_win_opts *opts) {
    return run_access(&(access_call){__func__, PUT, win, in, rank, at, NULL}, opts);
}

lad_err lad_get(MPI_Win win, const lad_buf *out, int rank, lad_place at, const lad_win_opts *opts) {
    return run_access(&(access_call){__func__, GET, win, out, rank, at, NULL}, opts);
}

lad_err lad_accumulate(MPI_Win win, const lad_buf *in, int rank, lad_place at, const lad_op *op,
                       const lad_win_opts *opts) {
    return run_access(&(access_call){__func__, ACCUMULATE, win, in, rank, at, op}, opts);
}
