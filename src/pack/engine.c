/* Chooses a kernel for a dataloop, and cuts a range of bytes into tiles for it. */
#include "pack/engine.h"

#include "base/usage.h"
#include "pack/rows.h"
#include "pack/small.h"
#include "pack/space.h"
#include "view/overlap.h"

#include <string.h>

typedef struct {
    lad_dataloop dataloop;
    size_t iteration_size[LAD_MOST_LOOPS]; ///< packed bytes of one iteration of each loop
    int row_loop;                          ///< the loop that gives tiles their rows, or LAD_NO_AXIS
    lad_kernel_kind kernel;
    const lad_isa *isa;
    lad_tile tile;        ///< what all its tiles share
    lad_tile_loop *whole; ///< if the plan is kept, and all the data is one small tile
    size_t size;
    lad_move_list moves;
    const lad_vector_plan *vectors;
    lad_vector_plan own_vectors;
    lad_part parts[LAD_FEW_PARTS], spare;
} view_plan;

/// Moves short inner loops into the body, so that the kernel's own loop is a long one.
static void shape_body(view_plan *plan) {
    lad_dataloop *dataloop = &plan->dataloop;
    int inner = 0;
    size_t runs = dataloop->nparts ? dataloop->nparts : 1, unit = dataloop->unit;
    enum { SHORT = 7 };
    for (; !dataloop->nested && inner < dataloop->nloops - 1 && inner < LAD_MOST_LOOPS &&
           runs * dataloop->loop[inner].n <= SHORT;
         inner++) {
        runs *= dataloop->loop[inner].n;
        unit *= dataloop->loop[inner].n;
    }
    if (inner) {
        dataloop->nparts = lad_dataloop_unroll(dataloop, inner, plan->parts);
        dataloop->parts = plan->parts;
        dataloop->unit = unit;
        dataloop->nloops -= inner;
        dataloop->indexed = dataloop->indexed < inner ? LAD_NO_AXIS : dataloop->indexed - inner;
        for (int k = 0; k < dataloop->nloops; k++) dataloop->loop[k] = dataloop->loop[k + inner];
    } else if (!dataloop->nparts) {
        plan->parts[dataloop->nparts++] = (lad_part){.size = unit};
        dataloop->parts = plan->parts;
    }
    if (!dataloop->nloops) dataloop->loop[dataloop->nloops++] = (lad_dim){1, 0};
}

/// An outer loop that steps through memory more finely than the innermost, as in a transpose; or LAD_NO_AXIS.
static int finest_outer_loop(const lad_dataloop *dataloop) {
    int finest = 0;
    for (int k = 1; k < dataloop->nloops; k++)
        if (k != dataloop->indexed &&
            lad_magnitude(dataloop->loop[k].stride) < lad_magnitude(dataloop->loop[finest].stride))
            finest = k;
    return finest && lad_magnitude(dataloop->loop[finest].stride) < LAD_TRANSPOSE_BELOW ? finest : LAD_NO_AXIS;
}

static lad_kernel_kind choose_kernel(view_plan *plan) {
    const lad_kernel_kind wanted = lad_settings.kernel;
    if (wanted == LAD_KERNEL_REFERENCE || plan->dataloop.nested) return LAD_KERNEL_REFERENCE;
    if (wanted == LAD_KERNEL_FIXED || plan->dataloop.indexed == 0) return LAD_KERNEL_FIXED;
    plan->vectors = lad_plan_vectors(plan->isa, &plan->tile, wanted, &plan->own_vectors);
    if (plan->vectors->kernel != LAD_KERNEL_FIXED) return plan->vectors->kernel;
    const bool may_transpose = wanted == LAD_KERNEL_AUTO || wanted == LAD_KERNEL_TRANSPOSE;
    const int finest = may_transpose ? finest_outer_loop(&plan->dataloop) : LAD_NO_AXIS;
    if (finest == LAD_NO_AXIS) return LAD_KERNEL_FIXED;
    plan->row_loop = finest;
    return LAD_KERNEL_TRANSPOSE;
}

/// Completes a plan whose dataloop is filled in.
static void complete_plan(view_plan *plan, bool unpack) {
    const lad_dataloop *dataloop = &plan->dataloop;
    shape_body(plan);
    plan->iteration_size[0] = dataloop->unit;
    for (int k = 1; k < dataloop->nloops; k++)
        plan->iteration_size[k] = plan->iteration_size[k - 1] * dataloop->loop[k - 1].n;
    plan->row_loop = dataloop->nloops > 1 && dataloop->indexed != 1 ? 1 : LAD_NO_AXIS;
    plan->isa = lad_isa_now();
    plan->tile = (lad_tile){.rows = 1,
                            .cols = dataloop->loop[0].n,
                            .stride = dataloop->loop[0].stride,
                            .unit = dataloop->unit,
                            .nparts = dataloop->nparts,
                            .parts = dataloop->parts,
                            .unpack = unpack};
    plan->kernel = choose_kernel(plan);
    if (plan->row_loop == LAD_NO_AXIS) return;
    plan->tile.row_stride = dataloop->loop[plan->row_loop].stride;
    plan->tile.row_size = plan->iteration_size[plan->row_loop];
}

static void move_dataloop(const lad_dataloop *dataloop, char *user, size_t offset, size_t size, char *packed,
                          bool unpack);

static void move_run(char *user, char *packed, size_t size, bool unpack) {
    memcpy(unpack ? user : packed, unpack ? packed : user, size);
}

/// Some bytes of one body.
static void move_body(const view_plan *plan, char *user, size_t offset, size_t size, char *packed) {
    const lad_part *part = plan->dataloop.parts;
    for (size_t n = plan->dataloop.nparts; n > 1;) { // find the last part that starts at or before the offset
        const size_t half = n / 2;
        if (part[half].start <= offset) part += half;
        n -= half;
    }
    for (size_t skip = offset - part->start; size; part++, skip = 0) {
        const size_t take = lad_min_size(size, part->size - skip);
        char *at = lad_address(user, part->offset);
        if (part->inner)
            move_dataloop(part->inner, at, skip, take, packed, plan->tile.unpack);
        else
            move_run(at + skip, packed, take, plan->tile.unpack);
        packed += take;
        size -= take;
    }
}

static void run_kernel(const view_plan *plan, const lad_tile *tile) {
    switch (plan->kernel) {
    case LAD_KERNEL_FIXED: plan->isa->fixed(tile); break;
    case LAD_KERNEL_SHUFFLE:
    case LAD_KERNEL_PERMUTE: lad_vector_kernel(plan->isa, plan->vectors, tile); break;
    case LAD_KERNEL_TRANSPOSE: lad_transpose_kernel(plan->isa, tile); break;
    default: lad_reference_kernel(tile); break;
    }
}

/// Kernels read arrays of 32-bit and 64-bit indices in place. Any other list is converted, a little at a time.
static void run_indexed(const view_plan *plan, lad_tile *tile, size_t first, size_t n) {
    const lad_ints *list = &plan->dataloop.index;
    tile->index_size = lad_ints_width(list);
    if (tile->index_size) {
        tile->index = lad_address(list->data, (ptrdiff_t)first * list->stride);
        run_kernel(plan, tile);
        return;
    }
    enum { BATCH = 128 };
    int64_t batch[BATCH];
    lad_tile some = *tile;
    some.index = batch;
    some.index_size = sizeof *batch;
    for (size_t done = 0; done < n; done += some.cols, some.packed += some.cols * some.unit) {
        some.cols = lad_min_size(BATCH, n - done);
        for (size_t i = 0; i < some.cols; i++) {
            ptrdiff_t index;
            lad_ints_get(list, first + done + i, &index);
            batch[i] = index;
        }
        run_kernel(plan, &some);
    }
}

static char *iteration_address(const view_plan *plan, int loop, char *user, size_t iteration) {
    return lad_address(user, lad_iteration_offset(&plan->dataloop, loop, iteration));
}

/// Whole iterations first to first + n - 1 of a loop, for each of `rows` iterations of the row loop outside it.
static void move_iterations(const view_plan *plan, int loop, char *user, char *packed, size_t first, size_t n,
                            size_t rows) {
    if (loop == 0 && !plan->dataloop.nested) {
        lad_tile tile = plan->tile;
        tile.user = plan->dataloop.indexed == 0 ? user : iteration_address(plan, 0, user, first);
        tile.packed = packed;
        tile.rows = rows;
        tile.cols = n;
        if (plan->dataloop.indexed == 0)
            run_indexed(plan, &tile, first, n);
        else
            run_kernel(plan, &tile);
    } else if (loop == plan->row_loop && !plan->dataloop.nested) {
        move_iterations(plan, loop - 1, iteration_address(plan, loop, user, first), packed, 0,
                        plan->dataloop.loop[loop - 1].n, n);
    } else {
        for (size_t i = 0; i < n; i++, packed += plan->iteration_size[loop]) {
            char *at = iteration_address(plan, loop, user, first + i);
            if (loop)
                move_iterations(plan, loop - 1, at, packed, 0, plan->dataloop.loop[loop - 1].n, rows);
            else
                move_body(plan, at, 0, plan->dataloop.unit, packed);
        }
    }
}

/// Some bytes of a loop: the end of one iteration, whole iterations, and the start of another.
static void move_range(const view_plan *plan, int loop, char *user, size_t offset, size_t size, char *packed) {
    if (loop < 0) {
        move_body(plan, user, offset, size, packed);
        return;
    }
    const size_t each = plan->iteration_size[loop], skip = offset % each;
    size_t iteration = offset / each;
    if (skip) {
        const size_t head = lad_min_size(size, each - skip);
        move_range(plan, loop - 1, iteration_address(plan, loop, user, iteration++), skip, head, packed);
        packed += head;
        size -= head;
    }
    const size_t whole = size / each, tail = size % each;
    if (whole) move_iterations(plan, loop, user, packed, iteration, whole, 1);
    if (tail)
        move_range(plan, loop - 1, iteration_address(plan, loop, user, iteration + whole), 0, tail,
                   packed + whole * each);
}

static void run_plan(const view_plan *plan, char *user, size_t offset, size_t size, char *packed) {
    if (plan->kernel == LAD_KERNEL_REFERENCE) lad_note(0, LAD_USED_GENERAL_KERNEL);
    const int top = plan->dataloop.nloops - 1;
    const size_t iterations = plan->dataloop.loop[top].n;
    user = lad_address(user, plan->dataloop.offset);
    if (size == iterations * plan->iteration_size[top])
        move_iterations(plan, top, user, packed, 0, iterations, 1);
    else
        move_range(plan, top, user, offset, size, packed);
}

static void move_dataloop(const lad_dataloop *dataloop, char *user, size_t offset, size_t size, char *packed,
                          bool unpack) {
    view_plan plan;
    plan.dataloop = *dataloop;
    complete_plan(&plan, unpack);
    run_plan(&plan, user, offset, size, packed);
}

static void plan_view(view_plan *plan, const lad_data *data, bool unpack) {
    lad_dataloop_of(data, &plan->dataloop, &plan->spare);
    complete_plan(plan, unpack);
}

struct lad_pack_plan {
    const view_plan *view;        ///< NULL for a join, and for data that has no lasting kernel
    const lad_pack_plan *members; ///< of a join
};

static void move_view(const lad_data *data, size_t offset, size_t size, char *packed, bool unpack) {
    view_plan plan;
    plan_view(&plan, data, unpack);
    run_plan(&plan, data->base, offset, size, packed);
}

static void move_zipped(const lad_zip_move *z, size_t i, size_t offset, size_t size, char *packed) {
    lad_engine_move(&z->zip->members[i], z->plan ? &z->plan->members[i] : NULL, offset, size, packed, z->unpack);
}

/// Not inlined, so that dense data does not pay for its frame.
__attribute__((noinline)) static void move_scattered(const lad_data *data, const lad_pack_plan *plan, size_t offset,
                                                     size_t size, char *packed, bool unpack) {
    if (data->is_zip) {
        lad_move_rows(&(lad_zip_move){data, plan, unpack, move_zipped}, offset, size, packed);
    } else if (data->is_list) {
        for (size_t i = 0; size; i++) {
            const lad_data *member = &data->members[i];
            const size_t skip = lad_min_size(offset, member->size), take = lad_min_size(size, member->size - skip);
            lad_engine_move(member, plan ? &plan->members[i] : NULL, skip, take, packed, unpack);
            offset -= skip;
            packed += take;
            size -= take;
        }
    } else if (plan && plan->view) {
        run_plan(plan->view, data->base, offset, size, packed);
    } else {
        move_view(data, offset, size, packed, unpack);
    }
}

void lad_engine_move(const lad_data *data, const lad_pack_plan *plan, size_t offset, size_t size, char *packed,
                     bool unpack) {
    if (!size) return;
    if (data->dense) {
        move_run(lad_data_start(data) + offset, packed, size, unpack);
    } else if (plan && plan->view && plan->view->whole && size == plan->view->size) {
        lad_tile tile = plan->view->tile;
        tile.user = lad_address(data->base, plan->view->dataloop.offset);
        tile.packed = packed;
        plan->view->whole(&tile);
    } else {
        move_scattered(data, plan, offset, size, packed, unpack);
    }
}

/// Makes the last choices too, for data that is moved many times.
static void keep_plan(view_plan *plan, const lad_data *data, bool unpack) {
    const lad_dataloop *dataloop = &plan->dataloop;
    lad_tile *tile = &plan->tile;
    plan_view(plan, data, unpack);
    plan->whole = NULL;
    plan->size = data->size;
    if (plan->kernel != LAD_KERNEL_FIXED) return;
    lad_list_moves(tile->parts, tile->nparts, &plan->moves);
    tile->moves = &plan->moves;
    const bool indexed = dataloop->indexed == 0;
    if (data->size > LAD_SMALL_SIZE || dataloop->nloops > 2 || dataloop->indexed > 0 || tile->unit < 4 ||
        (indexed && !lad_ints_width(&dataloop->index)))
        return;
    if (indexed) tile->index = dataloop->index.data, tile->index_size = lad_ints_width(&dataloop->index);
    tile->rows = dataloop->nloops == 2 ? dataloop->loop[1].n : 1;
    plan->whole = plan->isa->small(tile);
}

static bool needs_kernel(const lad_data *data) { return !data->is_list && !data->dense && !data->on_device; }

static void count_plans(const lad_data *data, size_t *nodes, size_t *views) {
    ++*nodes;
    *views += needs_kernel(data);
    for (size_t i = 0; data->is_list && i < data->nmembers; i++) count_plans(&data->members[i], nodes, views);
}

/// Takes what it needs from two arrays, which it advances.
static void fill_plan(lad_pack_plan *plan, const lad_data *data, bool unpack, lad_pack_plan **nodes,
                      view_plan **views) {
    lad_pack_plan *members = *nodes;
    *plan = (lad_pack_plan){needs_kernel(data) ? *views : NULL, members};
    if (plan->view) keep_plan((*views)++, data, unpack);
    // A few indices have become part of the body, but the user may change them before the next move.
    if (plan->view && data->picked != LAD_NO_AXIS && plan->view->dataloop.indexed == LAD_NO_AXIS) plan->view = NULL;
    if (!data->is_list) return;
    *nodes += data->nmembers;
    for (size_t i = 0; i < data->nmembers; i++) fill_plan(&members[i], &data->members[i], unpack, nodes, views);
}

lad_err lad_engine_prepare(const lad_data *data, bool unpack, lad_arena *arena, const lad_pack_plan **out) {
    size_t nnodes = 0, nviews = 0;
    count_plans(data, &nnodes, &nviews);
    *out = NULL;
    if (!nviews) return LAD_OK;
    view_plan *views = lad_arena_alloc(arena, nviews * sizeof *views + nnodes * sizeof **out, 1);
    LAD_GOT(views);
    lad_pack_plan *root = (lad_pack_plan *)(void *)(views + nviews), *nodes = root + 1;
    fill_plan(root, data, unpack, &nodes, &views);
    *out = root;
    return LAD_OK;
}

lad_runs lad_engine_runs(const lad_data *data) {
    if (data->is_zip) return (lad_runs){0};
    lad_runs runs = {SIZE_MAX, SIZE_MAX, false};
    for (size_t i = 0; data->is_list && i < data->nmembers; i++) {
        const lad_runs member = lad_engine_runs(&data->members[i]);
        runs = (lad_runs){lad_min_size(runs.length, member.length), lad_min_size(runs.step, member.step),
                          runs.transposes || member.transposes};
    }
    if (data->is_list || !data->size) return runs;
    lad_dataloop dataloop;
    lad_part spare;
    lad_dataloop_of(data, &dataloop, &spare);
    if (dataloop.nested || dataloop.nparts > 1 || dataloop.indexed != LAD_NO_AXIS) return (lad_runs){0};
    return (lad_runs){dataloop.unit, dataloop.nloops ? lad_magnitude(dataloop.loop[0].stride) : SIZE_MAX,
                      finest_outer_loop(&dataloop) != LAD_NO_AXIS};
}

size_t lad_engine_chunk_size(const lad_data *data, bool unpack) {
    if (data->on_device) return data->size;
    const size_t wanted = data->size > (1 << 20) ? 64 << 10 : 16 << 10;
    if (data->dense || data->is_list) return wanted;
    view_plan plan;
    plan_view(&plan, data, unpack);
    // A transpose must take enough rows to use whole cache lines. Other kernels only like whole bodies.
    const size_t rows =
        plan.kernel == LAD_KERNEL_TRANSPOSE ? 128 / lad_max_size(lad_magnitude(plan.tile.row_stride), 2) : 0;
    const size_t grain = rows ? rows * plan.tile.row_size : plan.dataloop.unit <= wanted ? plan.dataloop.unit : 1;
    return (wanted + grain - 1) / grain * grain;
}

const char *lad_engine_kernel(const lad_data *data, bool unpack) {
    if (data->contiguous) return "contiguous";
    if (data->on_device) return data->space->name;
    if (data->is_list) {
        const lad_data *largest = data->members;
        for (size_t i = 1; i < data->nmembers; i++)
            if (data->members[i].size > largest->size) largest = &data->members[i];
        return lad_engine_kernel(largest, unpack);
    }
    view_plan plan;
    plan_view(&plan, data, unpack);
    switch (plan.kernel) {
    case LAD_KERNEL_FIXED: return plan.isa->fixed_name;
    case LAD_KERNEL_SHUFFLE: return plan.isa->shuffle_name;
    case LAD_KERNEL_PERMUTE: return plan.isa->permute_name;
    case LAD_KERNEL_TRANSPOSE: return plan.isa->transpose_name;
    default: return plan.dataloop.nested ? "nested" : "reference";
    }
}

lad_err lad_engine_open(lad_data *data, const lad_buf *b, unsigned use, lad_arg arg, lad_arena *arena) {
    LAD_TRY(lad_settings_load());
    LAD_TRY(lad_data_open(data, b, use, arg, arena));
    if (data->dense && !data->is_list && data->element->dense) return LAD_OK;
    const lad_err err = data->on_device ? lad_space_attach(data) : LAD_OK;
    if (err) return lad_blame(err, LAD_NAME(data));
    if (use & LAD_WRITE && lad_may_pick(data)) LAD_TRY(lad_shield_indices(data, data, arena));
    return lad_dataloop_prepare(data);
}
