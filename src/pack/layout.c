#include "pack/layout.h"

#include "pack/dataloop.h"

#include <string.h>

_Static_assert((int)LAD_MOST_LOOPS <= (int)LAD_MAX_LOOPS, "a layout holds any dataloop");

enum { WIDEST = 16 };

/// Room in the tables, whose offset goes to *at as a pointer. NULL on failure.
static void *add_table(lad_tables *tables, size_t n, size_t size, const char **at) {
    lad_any_vec *bytes = &tables->bytes;
    const size_t start = bytes->len ? bytes->len : WIDEST, end = start + (n * size + WIDEST - 1) / WIDEST * WIDEST;
    char *fresh = lad_vec_extend(bytes, end - bytes->len, 1);
    if (!fresh) return NULL;
    memset(fresh, 0, (size_t)(bytes->data + end - fresh));
    *at = lad_address(NULL, (ptrdiff_t)start);
    return bytes->data + start;
}

/// A body as runs, with the dataloops inside it written out.
typedef struct {
    lad_any_vec runs;
    size_t size;
    ptrdiff_t end; ///< of the last run, in memory
} body;

static lad_err add_run(body *b, ptrdiff_t offset, size_t size) {
    if (!b->size || offset != b->end) {
        lad_device_run *run = lad_vec_extend(&b->runs, 1, sizeof *run);
        LAD_GOT(run);
        *run = (lad_device_run){offset, b->size};
    }
    b->size += size;
    b->end = offset + (ptrdiff_t)size;
    return LAD_OK;
}

/// The dataloop's body in its `nloops` innermost loops.
static lad_err add_runs(body *b, const lad_dataloop *dataloop, int nloops, ptrdiff_t at) {
    if (!nloops && !dataloop->nparts) return add_run(b, at, dataloop->unit);
    for (size_t i = 0; nloops && i < dataloop->loop[nloops - 1].n; i++)
        LAD_TRY(add_runs(b, dataloop, nloops - 1, at + lad_iteration_offset(dataloop, nloops - 1, i)));
    for (const lad_part *part = dataloop->parts; !nloops && part < dataloop->parts + dataloop->nparts; part++)
        LAD_TRY(part->inner ? add_runs(b, part->inner, part->inner->nloops, at + part->offset + part->inner->offset)
                            : add_run(b, at + part->offset, part->size));
    return LAD_OK;
}

static lad_err store_runs(const body *b, lad_tables *tables, lad_device_layout *layout) {
    const lad_device_run *runs = (const lad_device_run *)(void *)b->runs.data;
    const char *at = NULL;
    layout->nruns = b->runs.len;
    lad_device_run *to =
        layout->nruns <= LAD_FEW_RUNS ? layout->few : add_table(tables, layout->nruns, sizeof *to, &at);
    LAD_GOT(to);
    layout->runs = (const void *)at;
    for (size_t i = 0; i < layout->nruns; i++) {
        to[i] = runs[i];
        layout->grain |= (size_t)runs[i].offset | runs[i].start;
    }
    return LAD_OK;
}

/// A type's own list holds byte offsets. Their common power of two moves into the stride, so that words can be wide.
static lad_err store_indices(const lad_ints *list, lad_tables *tables, lad_device_layout *layout) {
    const bool narrow = lad_basics[list->basic].size <= 4;
    layout->index.stride = layout->index.size = narrow ? 4 : 8;
    layout->index.is_signed = !narrow;
    void *to = add_table(tables, list->count, (size_t)layout->index.size, &layout->index.data);
    LAD_GOT(to);
    ptrdiff_t bits = WIDEST, index;
    for (size_t i = 0; !narrow && i < list->count && lad_ints_get(list, i, &index); i++) bits |= index;
    const ptrdiff_t factor = narrow || layout->loop[layout->indexed].stride != 1 ? 1 : bits & -bits;
    layout->loop[layout->indexed].stride *= factor;
    for (size_t i = 0; i < list->count && lad_ints_get(list, i, &index); i++) {
        if (narrow)
            ((uint32_t *)to)[i] = (uint32_t)index;
        else
            ((int64_t *)to)[i] = index / factor;
    }
    return LAD_OK;
}

static lad_err use_device_list(const lad_data *data, lad_tables *tables, lad_device_layout *layout) {
    const lad_basic_facts *facts = &lad_basics[data->pick.basic];
    const char *unused;
    LAD_GOT(add_table(tables, 0, 1, &unused));
    tables->has_device_list = true;
    layout->index.data = data->pick.data;
    layout->index.stride = data->pick.stride;
    layout->index.size = (int)facts->size;
    layout->index.is_signed = facts->family == LAD_SIGNED;
    layout->index.bound = data->rows;
    return LAD_OK;
}

lad_err lad_layout_of(const lad_data *data, lad_tables *tables, lad_device_layout *out) {
    lad_dataloop dataloop;
    lad_part spare;
    lad_dataloop_of(data, &dataloop, &spare);
    *out = (lad_device_layout){.base = lad_address(data->base, dataloop.offset),
                               .unit = dataloop.unit,
                               .nloops = dataloop.nloops,
                               .indexed = dataloop.indexed};
    for (int k = 0; k < dataloop.nloops; k++) {
        out->loop[k].n = dataloop.loop[k].n;
        out->loop[k].stride = dataloop.loop[k].stride;
    }
    if (lad_has_device_list(data))
        LAD_TRY(use_device_list(data, tables, out));
    else if (dataloop.indexed != LAD_NO_AXIS)
        LAD_TRY(store_indices(&dataloop.index, tables, out));
    body b = {0};
    lad_err err = add_runs(&b, &dataloop, 0, 0);
    if (!err) err = store_runs(&b, tables, out);
    lad_vec_free(&b.runs);
    return err;
}

void lad_layout_place(lad_device_layout *layout, const lad_data *data, char *tables, size_t first, size_t size,
                      char *packed) {
    layout->packed = packed;
    layout->first = first;
    layout->size = size;
    if (layout->runs) layout->runs = (const void *)(tables + (uintptr_t)layout->runs);
    if (lad_has_device_list(data))
        layout->index.stray = (void *)tables;
    else if (layout->indexed != LAD_NO_AXIS)
        layout->index.data = tables + (uintptr_t)layout->index.data;
    size_t bits = WIDEST | layout->grain | layout->unit | first | size | (uintptr_t)layout->base | (uintptr_t)packed;
    for (int k = 0; k < layout->nloops; k++) bits |= (size_t)layout->loop[k].stride;
    layout->grain = bits & -bits;
}
