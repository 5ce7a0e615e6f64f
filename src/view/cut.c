#include "view/cut.h"

#include "view/zip.h"

#include <string.h>

lad_axis_order lad_natural_order(int ndim) { return (lad_axis_order){(uint8_t)ndim, {0, 1, 2, 3, 4, 5, 6, 7}}; }

lad_axis_order lad_memory_order(const lad_data *array, int ndim) {
    lad_axis_order order = lad_natural_order(ndim);
    for (int k = 1; k < ndim && !array->is_list; k++) {
        const size_t stride = lad_magnitude(array->dim[k].stride);
        int at = k;
        for (; at && lad_magnitude(array->dim[order.axis[at - 1]].stride) < stride; at--)
            order.axis[at] = order.axis[at - 1];
        order.axis[at] = (uint8_t)k;
    }
    return order;
}

lad_err lad_data_copy(lad_data *view, const lad_data *array, lad_arena *arena) {
    *view = *array;
    view->vec = NULL;
    view->ends_array = false;
    if (array->is_zip) LAD_GOT(view->members = lad_arena_alloc(arena, array->nmembers, sizeof *view->members));
    for (size_t i = 0; array->is_zip && i < array->nmembers; i++)
        LAD_TRY(lad_data_copy(&view->members[i], &array->members[i], arena));
    return LAD_OK;
}

static lad_err narrow(lad_data *view, int ndim, const lad_box *box, const lad_ints *rows) {
    for (size_t i = 0; view->is_zip && i < view->nmembers; i++) LAD_TRY(narrow(&view->members[i], ndim, box, rows));
    if (view->is_zip) return lad_measure_zip(view);
    if (rows->data) {
        view->picked = 0;
        view->pick = *rows;
        view->rows = (size_t)box->count[0];
    }
    for (int k = 0; k < ndim; k++) {
        view->base = lad_address(view->base, box->start[k] * view->dim[k].stride);
        view->dim[k].n = rows->data ? rows->count : (size_t)box->count[k];
    }
    return lad_data_measure(view, view->on_device);
}

lad_err lad_data_cut(lad_data *view, const lad_data *array, int ndim, const lad_box *box, const lad_ints *rows,
                     lad_arena *arena) {
    LAD_TRY(lad_data_copy(view, array, arena));
    return narrow(view, ndim, box, rows);
}

static void permute(lad_data *view, const lad_axis_order *now, const lad_axis_order *wanted) {
    for (size_t i = 0; view->is_zip && i < view->nmembers; i++) permute(&view->members[i], now, wanted);
    if (view->is_zip) return;
    lad_dim natural[LAD_MAX_AXES];
    for (int k = 0; k < now->n; k++) natural[now->axis[k]] = view->dim[k];
    const int picked = view->picked != LAD_NO_AXIS && view->picked < now->n ? now->axis[view->picked] : LAD_NO_AXIS;
    for (int k = 0; k < now->n; k++) {
        view->dim[k] = natural[wanted->axis[k]];
        if (wanted->axis[k] == picked) view->picked = k;
    }
    (void)lad_data_measure(view, view->on_device); // the sizes are the same, so nothing overflows
}

void lad_data_reorder(lad_data *view, lad_axis_order *order, lad_axis_order wanted) {
    if (order->n < 2 || order->n != wanted.n) return;
    permute(view, order, &wanted);
    *order = wanted;
}

static bool on_same_queue(const lad_data *a, const lad_data *b) {
    return a->space == b->space && a->queue.device == b->queue.device && a->queue.stream == b->queue.stream;
}

bool lad_same_layout(const lad_data *a, const lad_data *b) {
    if (a->is_zip || b->is_zip) {
        bool same = a->is_zip == b->is_zip && a->nmembers == b->nmembers;
        for (size_t i = 0; same && i < a->nmembers; i++) same = lad_same_layout(&a->members[i], &b->members[i]);
        return same;
    }
    return a->element == b->element && a->ndim == b->ndim && a->on_device == b->on_device &&
           memcmp(a->dim, b->dim, (size_t)a->ndim * sizeof *a->dim) == 0 && (!a->on_device || on_same_queue(a, b));
}

bool lad_same_address(const lad_data *a, const lad_data *b) {
    bool same = a->base == b->base;
    for (size_t i = 0; a->is_zip && i < a->nmembers; i++) same &= a->members[i].base == b->members[i].base;
    return same;
}

void lad_data_follow(lad_data *view, const lad_data *from, const lad_data *to) {
    if (!view->is_zip) {
        lad_data_move(view, (ptrdiff_t)((uintptr_t)to->base - (uintptr_t)from->base));
        return;
    }
    for (size_t i = 0; i < view->nmembers; i++) lad_data_follow(&view->members[i], &from->members[i], &to->members[i]);
    (void)lad_measure_zip(view); // only its reach changes
}
