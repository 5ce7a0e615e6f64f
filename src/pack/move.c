#include "pack/move.h"

#include "pack/layout.h"
#include "pack/space.h"

/// Adds the portion's device views to the list. Its host views are moved at once.
static lad_err collect(lad_any_vec *views, lad_portion p, bool unpack) {
    if (!p.size) return LAD_OK;
    if (!p.data->on_device) return lad_move(p, unpack);
    if (!p.data->is_list) {
        lad_portion *added = lad_vec_extend(views, 1, sizeof p);
        LAD_GOT(added);
        *added = p;
        return LAD_OK;
    }
    for (size_t i = 0; p.size; i++) LAD_TRY(collect(views, lad_take_member(&p, i), unpack));
    return LAD_OK;
}

/// Views that share a stream.
typedef struct {
    const lad_portion *views;
    size_t n;
    bool unpack;
    const lad_space *space;
    lad_device_queue queue;
    lad_device_layout *layouts;
    lad_tables tables;
    int stray;
    lad_arena arena;
} launch;

/// Whether a view's packed bytes follow the last one's in the host's memory, so that one copy serves both.
static bool continues(const launch *l, size_t i) {
    const lad_portion *p = &l->views[i];
    return i && !p->packed_on_device && !p[-1].packed_on_device && p[-1].packed + p[-1].size == p->packed;
}

/// Where a view's packed bytes are in the device's staging, given where those before it end.
static size_t staged_at(const launch *l, size_t i, size_t end) {
    enum { ALIGN = 256 };
    return continues(l, i) ? end : (end + ALIGN - 1) / ALIGN * ALIGN;
}

/// Copies the packed bytes that belong on the host, to or from the staging.
static lad_err copy_host_device(const launch *l) {
    for (size_t first = 0, next; first < l->n; first = next) {
        size_t size = l->views[first].size;
        for (next = first + 1; next < l->n && continues(l, next); next++) size += l->views[next].size;
        char *host = l->views[first].packed, *staged = l->layouts[first].packed;
        if (host != staged)
            LAD_TRY(l->space->copy(l->queue, l->unpack ? staged : host, l->unpack ? host : staged, size));
    }
    return LAD_OK;
}

/// One block of staging holds the tables, and then the packed bytes that belong on the host.
static lad_err lay_out(launch *l, char **staging) {
    LAD_GOT(l->layouts = lad_arena_alloc(&l->arena, l->n, sizeof *l->layouts));
    for (size_t i = 0; i < l->n; i++) {
        if (i && l->views[i].data == l->views[i - 1].data)
            l->layouts[i] = l->layouts[i - 1];
        else
            LAD_TRY(lad_layout_of(l->views[i].data, &l->tables, &l->layouts[i]));
    }
    bool overflow = false;
    size_t end = l->tables.bytes.len;
    for (size_t i = 0; i < l->n; i++)
        if (!l->views[i].packed_on_device) end = lad_size_add(staged_at(l, i, end), l->views[i].size, &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of the staging overflows");
    if (end) LAD_TRY(lad_space_staging(l->space, l->queue.device, end, &l->arena, staging));

    end = l->tables.bytes.len;
    for (size_t i = 0; i < l->n; i++) {
        const lad_portion *p = &l->views[i];
        if (!p->packed_on_device) end = staged_at(l, i, end) + p->size;
        lad_layout_place(&l->layouts[i], p->data, *staging, p->offset, p->size,
                         p->packed_on_device ? p->packed : *staging + end - p->size);
    }
    return LAD_OK;
}

static lad_err enqueue(launch *l) {
    const lad_portion *only = l->views;
    if (l->n == 1 && only->data->contiguous) {
        char *user = lad_data_start(only->data) + only->offset;
        return l->space->copy(l->queue, l->unpack ? user : only->packed, l->unpack ? only->packed : user, only->size);
    }
    char *staging = NULL;
    LAD_TRY(lay_out(l, &staging));
    if (l->tables.bytes.len) LAD_TRY(l->space->copy(l->queue, staging, l->tables.bytes.data, l->tables.bytes.len));
    if (l->unpack) LAD_TRY(copy_host_device(l));
    LAD_TRY((l->unpack ? l->space->unpack : l->space->pack)(l->queue, l->layouts, l->n));
    if (!l->unpack) LAD_TRY(copy_host_device(l));
    return l->tables.has_device_list ? l->space->copy(l->queue, &l->stray, staging, sizeof l->stray) : LAD_OK;
}

static const lad_data *first_with_device_list(const launch *l) {
    size_t i = 0;
    while (i < l->n - 1 && !lad_has_device_list(l->views[i].data)) i++;
    return l->views[i].data;
}

static lad_err run_launch(const lad_portion *views, size_t n, bool unpack) {
    launch l = {views, n, unpack, views->data->space, views->data->queue, .stray = 0};
    lad_err err = enqueue(&l) ? lad_space_drain(l.space, l.queue) : l.space->synchronize(l.queue);
    if (!err && l.stray) err = LAD_FAIL(LAD_ERR_INDEX, "an index in a list on the device is outside its rows");
    lad_vec_free(&l.tables.bytes);
    lad_arena_free(&l.arena);
    return err ? lad_blame(err, LAD_NAME(l.stray ? first_with_device_list(&l) : views->data)) : LAD_OK;
}

/// Brings the views that share the first one's stream to the front, in order, and returns their number.
static size_t gather_alike(lad_portion *views, size_t n) {
    size_t alike = 1;
    for (size_t i = 1; i < n; i++) {
        const lad_portion p = views[i];
        if (!lad_same_device(p.data, views->data) || p.data->queue.stream != views->data->queue.stream) continue;
        views[i] = views[alike];
        views[alike++] = p;
    }
    return alike;
}

static lad_err move_with_devices(const lad_portion *portions, size_t n, bool unpack) {
    const uint64_t start = lad_begin_packing(SIZE_MAX, LAD_USED_DEVICE);
    lad_any_vec list = {0};
    lad_err err = LAD_OK;
    for (size_t i = 0; i < n && !err; i++) err = collect(&list, portions[i], unpack);
    lad_portion *views = (lad_portion *)(void *)list.data;
    for (size_t done = 0, alike; done < list.len && !err; done += alike) {
        alike = gather_alike(views + done, list.len - done);
        err = run_launch(views + done, alike, unpack);
    }
    lad_vec_free(&list);
    lad_end_packing(start);
    return err;
}

lad_err lad_move_all(const lad_portion *portions, size_t n, bool unpack) {
    for (; n && !portions->data->on_device; n--, portions++) lad_move(*portions, unpack);
    return n ? move_with_devices(portions, n, unpack) : LAD_OK;
}
