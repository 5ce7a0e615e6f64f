/* A kernel's packed side may have any steps, so the target takes its place. */
#include "pack/copy.h"

#include "pack/kernel.h"

#include <string.h>

static bool is_plain(const lad_data *data) {
    return !data->is_list && !data->on_device && !data->is_value && data->picked == LAD_NO_AXIS && data->element->dense;
}

/// In the order of the target's memory.
static void insert_loop(lad_direct_copy *plan, lad_copy_loop loop) {
    int at = plan->nloops++;
    for (; at && lad_magnitude(plan->loop[at - 1].to) > lad_magnitude(loop.to); at--)
        plan->loop[at] = plan->loop[at - 1];
    plan->loop[at] = loop;
}

static void merge_loops(lad_direct_copy *plan) {
    int kept = 0;
    for (int k = 0; k < plan->nloops; k++) {
        const lad_copy_loop loop = plan->loop[k];
        lad_copy_loop *last = &plan->loop[kept ? kept - 1 : 0];
        if (!kept && (size_t)loop.from == plan->run && (size_t)loop.to == plan->run)
            plan->run *= loop.n;
        else if (kept && (size_t)loop.from == last->n * (size_t)last->from &&
                 (size_t)loop.to == last->n * (size_t)last->to)
            last->n *= loop.n;
        else
            plan->loop[kept++] = loop;
    }
    for (plan->nloops = kept; plan->nloops < 2;) plan->loop[plan->nloops++] = (lad_copy_loop){1, 0, 0};
}

/// Gives the kernel's rows to a loop that steps through the source more finely than the innermost.
static void find_transpose(lad_direct_copy *plan) {
    int finest = 0;
    for (int k = 1; k < plan->nloops; k++)
        if (plan->loop[k].n > 1 && lad_magnitude(plan->loop[k].from) < lad_magnitude(plan->loop[finest].from))
            finest = k;
    const lad_copy_loop rows = plan->loop[finest];
    plan->transposes = finest && lad_magnitude(rows.from) < LAD_TRANSPOSE_BELOW;
    if (!plan->transposes) return;
    plan->loop[finest] = plan->loop[1];
    plan->loop[1] = rows;
}

bool lad_plan_direct_copy(const lad_data *from, const lad_data *to, lad_direct_copy *plan) {
    if (!is_plain(from) || !is_plain(to) || from->item != to->item || from->ndim != to->ndim || !from->size ||
        lad_settings.kernel != LAD_KERNEL_AUTO)
        return false;
    plan->run = from->item;
    plan->nloops = 0;
    for (int k = 0; k < from->ndim; k++) {
        if (from->dim[k].n != to->dim[k].n) return false;
        if (from->dim[k].n > 1)
            insert_loop(plan, (lad_copy_loop){from->dim[k].n, from->dim[k].stride, to->dim[k].stride});
    }
    merge_loops(plan);
    find_transpose(plan);
    return true;
}

static void copy_loops(const lad_direct_copy *plan, int loop, lad_tile *tile, char *from, char *to) {
    if (loop >= 2) {
        const lad_copy_loop *outer = &plan->loop[loop];
        for (ptrdiff_t i = 0; (size_t)i < outer->n; i++)
            copy_loops(plan, loop - 1, tile, lad_address(from, i * outer->from), lad_address(to, i * outer->to));
        return;
    }
    tile->user = from;
    tile->packed = to;
    if (plan->transposes)
        lad_transpose_kernel(lad_isa_now(), tile);
    else
        lad_isa_now()->fixed(tile);
}

void lad_copy_directly(const lad_direct_copy *plan, const lad_data *from, const lad_data *to) {
    const lad_copy_loop *cols = &plan->loop[0], *rows = &plan->loop[1];
    const lad_part run = {.size = plan->run};
    lad_tile tile = {.rows = rows->n,
                     .cols = cols->n,
                     .row_stride = rows->from,
                     .stride = cols->from,
                     .row_size = (size_t)rows->to,
                     .unit = (size_t)cols->to,
                     .nparts = 1,
                     .parts = &run};
    copy_loops(plan, plan->nloops - 1, &tile, lad_address(from->base, from->element->span.low),
               lad_address(to->base, to->element->span.low));
}
