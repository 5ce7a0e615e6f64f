#include "rma/window.h"

#include "bridge/exchange.h"
#include "bridge/lifetime.h"
#include "bridge/remote.h"
#include "context/private.h"
#include "exec/checks.h"
#include "exec/run.h"

#include <lading/window.h>

#include <stdlib.h>

static atomic_int key = MPI_KEYVAL_INVALID;

static void destroy(lad_window *w) {
    lad_node_release(w->element);
    free(w);
}

static int on_window_free(MPI_Win win, int unused_key, void *value, void *unused) {
    (void)win, (void)unused_key, (void)unused;
    destroy(value);
    return MPI_SUCCESS;
}

static void free_key(void) {
    int old = atomic_exchange(&key, MPI_KEYVAL_INVALID);
    MPI_Win_free_keyval(&old);
}

static lad_err make_key(void) {
    static lad_end_hook hook = {.ending = free_key};
    int made, none = MPI_KEYVAL_INVALID;
    if (key != MPI_KEYVAL_INVALID) return LAD_OK;
    LAD_TRY_MPI(MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, on_window_free, &made, NULL));
    if (!atomic_compare_exchange_strong(&key, &none, made)) MPI_Win_free_keyval(&made); // another thread was first
    lad_at_end(&hook);
    return LAD_OK;
}

lad_err lad_window_of(MPI_Win win, const lad_window **out) {
    int found = 0;
    if (key != MPI_KEYVAL_INVALID) LAD_TRY_MPI(MPI_Win_get_attr(win, key, out, &found));
    LAD_REQUIRE(found, LAD_ERR_COMM,
                "the window has no type: make it with lad_win_create or lad_win_allocate, or call lad_win_adopt");
    return LAD_OK;
}

lad_err lad_check_on_host(const lad_data *data) {
    LAD_REQUIRE(!data->on_device, LAD_ERR_UNSUPPORTED,
                "%s is on a device, but one-sided calls take only the host's memory", LAD_NAME(data));
    return LAD_OK;
}

typedef struct {
    lad_call call;
    const lad_buf *memory;
    MPI_Win *win;
    enum { CREATE, ADOPT, ALLOCATE } kind;
    /* To allocate: */
    ptrdiff_t rows;
    size_t row_size;
    const lad_type *type;
    void *pointer;
} window_call;

/// Until MPI has given the memory, it is described as if it were at NULL.
static lad_err describe_new_memory(const window_call *c, lad_arg arg, lad_data *data) {
    lad_node *element;
    bool overflow = false;
    LAD_REQUIRE(c->pointer, LAD_ERR_ARG, "there is nowhere to put the address");
    LAD_REQUIRE(c->rows >= 0, LAD_ERR_ARG, "%s", lad_bad_count("a length", c->rows).text);
    LAD_TRY(lad_node_of(c->type, &element));
    LAD_REQUIRE(!element->indirect && lad_extent(element) > 0, LAD_ERR_TYPE, "a window cannot hold %s", element->name);
    const size_t bytes = lad_size_mul((size_t)c->rows, c->row_size, &overflow);
    LAD_REQUIRE(!overflow && bytes < LAD_MAX_SIZE / 2, LAD_ERR_OVERFLOW, "the size of %td x %zu bytes overflows",
                c->rows, c->row_size);
    data->arg = arg;
    return lad_data_set_span(data, NULL, bytes / (size_t)lad_extent(element), element);
}

static lad_err open_memory(lad_operation *op, const window_call *c, lad_data *data) {
    LAD_TRY(c->call.refusal);
    LAD_REQUIRE(c->win, LAD_ERR_ARG, "there is nowhere to put the window");
    LAD_TRY(c->kind == ALLOCATE ? describe_new_memory(c, (lad_arg){op->site, 2}, data)
                                : lad_engine_open(data, c->memory, LAD_WRITE, (lad_arg){op->site, 1}, &op->arena));
    LAD_TRY(lad_check_on_host(data));
    LAD_REQUIRE(lad_data_is_array(data) && data->element->span.low >= 0 &&
                    data->element->span.high <= lad_extent(data->element) && data->item,
                LAD_ERR_BUFFER, "%s must be an array of whole elements, one after the other", LAD_NAME(data));
    return LAD_OK;
}

static MPI_Aint bytes_of(const lad_data *data) { return (MPI_Aint)data->count * lad_extent(data->element); }

static lad_err read_adopted(MPI_Win win, const lad_data *data, int *unit) {
    const void *base = NULL;
    const MPI_Aint *size = NULL;
    const int *disp_unit = NULL;
    int found;
    LAD_TRY(lad_check_window(win));
    LAD_TRY_MPI(MPI_Win_get_attr(win, MPI_WIN_BASE, &base, &found));
    LAD_TRY_MPI(MPI_Win_get_attr(win, MPI_WIN_SIZE, &size, &found));
    LAD_TRY_MPI(MPI_Win_get_attr(win, MPI_WIN_DISP_UNIT, &disp_unit, &found));
    LAD_REQUIRE(size && disp_unit &&
                    (!data->count || (lad_is_window_base(base, data->base) && bytes_of(data) <= *size)),
                LAD_ERR_BUFFER, "%s must start at the window's base, and end within it", LAD_NAME(data));
    *unit = *disp_unit;
    return LAD_OK;
}

/// All that one rank can fail at alone. It fills in that rank's part.
static lad_err make_window(lad_operation *op, const window_call *c, lad_data *data, lad_window **out) {
    int disp_unit = 1;
    LAD_TRY(open_memory(op, c, data));
    if (c->kind == ADOPT) LAD_TRY(read_adopted(*c->win, data, &disp_unit));
    LAD_TRY(make_key());
    lad_window *w = *out = lad_allocate(1, sizeof *w + (size_t)op->posts.size * sizeof *w->ranks);
    LAD_GOT(w);
    *w = (lad_window){data->base, lad_node_retain(data->element), op->posts.size, false};
    const struct lad_digest_lane *lane = data->element->digest.lane;
    const uint64_t layout = lane[0].types ^ lane[1].places ^ (uint64_t)lad_extent(data->element) << 32;
    w->ranks[op->posts.rank] = (lad_window_part){data->count, (uint64_t)disp_unit, layout, 0};
    return LAD_OK;
}

static lad_err share_parts(lad_posts *posts, lad_window *w) {
    return lad_exchange_bytes(posts, LAD_ALLGATHER, 0, MPI_IN_PLACE, w->ranks, sizeof *w->ranks);
}

static lad_err attach(lad_posts *posts, const window_call *c, const lad_data *data, lad_window *w) {
    lad_window_part *mine = &w->ranks[posts->rank];
    LAD_TRY(share_parts(posts, w));
    for (int i = 0; i < w->size; i++)
        LAD_REQUIRE(w->ranks[i].layout == mine->layout, LAD_ERR_TYPE, "%s holds %s, but rank %d has another type",
                    LAD_NAME(data), lad_element_name(data), i);
    if (c->kind == CREATE) LAD_TRY(lad_remote_expose(posts->comm, posts->size, data->base, bytes_of(data), c->win));
    if (c->kind == ALLOCATE) {
        LAD_TRY(lad_remote_allocate(posts->comm, (size_t)bytes_of(data), data->element->align, &w->base, c->win));
        memcpy(c->pointer, &w->base, sizeof w->base);
    }

    const void *base = NULL;
    int found;
    LAD_TRY_MPI(MPI_Win_get_attr(*c->win, MPI_WIN_BASE, &base, &found));
    if (c->kind != ALLOCATE) LAD_TRY(lad_remote_is_emulated(posts->comm, *c->win, &w->emulated));
    mine->lead = mine->count ? (uintptr_t)w->base - (uintptr_t)base : 0;
    LAD_TRY(share_parts(posts, w));
    return LAD_MPI(MPI_Win_set_attr(*c->win, key, w));
}

static lad_err prepare(lad_operation *op, const lad_call *call) {
    const window_call *c = (const window_call *)call;
    lad_data data;
    lad_window *w = NULL;
    LAD_TRY(lad_check_collective(op, 0, LAD_FIT));
    LAD_TRY(lad_agree(op));
    lad_err err = lad_share_error(call->comm, make_window(op, c, &data, &w));
    if (!w) return err;
    if (!err) err = attach(&op->posts, c, &data, w);
    if (err) destroy(w);
    return err;
}

static lad_err run(const window_call *c) {
    static const lad_kind typing = {sizeof(lad_operation), prepare, .collective = true, .all_or_none = true};
    lad_operation room;
    return lad_run(&typing, &c->call, &room);
}

lad_err lad_win_create(MPI_Comm comm, const lad_buf *b, MPI_Win *win, const lad_win_opts *opts) {
    LAD_OPTIONS(lad_win_opts, o, opts);
    return run(&(window_call){{LAD_CALL(comm)}, b, win, .kind = CREATE});
}

lad_err lad_win_adopt(MPI_Comm comm, const lad_buf *b, MPI_Win win, const lad_win_opts *opts) {
    LAD_OPTIONS(lad_win_opts, o, opts);
    return run(&(window_call){{LAD_CALL(comm)}, b, &win, .kind = ADOPT});
}

lad_err lad_win_allocate(MPI_Comm comm, ptrdiff_t n, size_t size, const lad_type *type, void *pointer, MPI_Win *win,
                         const lad_win_opts *opts) {
    LAD_OPTIONS(lad_win_opts, o, opts);
    return run(&(window_call){{LAD_CALL(comm)}, NULL, win, ALLOCATE, n, size, type, pointer});
}

lad_err lad_win_free(MPI_Win *win) {
    if (!win || lad_is_no_window(*win)) return LAD_OK;
    lad_err err = lad_library_ready();
    if (!err) {
        const MPI_Errhandler handler = lad_suspend_window_handler(*win);
        err = LAD_MPI(MPI_Win_free(win));
        lad_restore_window_handler(*win, handler);
    }
    return err ? lad_raise_on_window(err, *win, NULL, __func__) : LAD_OK;
}
