#include "algo/reader.h"

#include "pack/move.h"
#include "type/number.h"

/// A device needs many numbers for each launch, and the host few enough to stay in the cache.
enum { HOST_CHUNK = 8 * LAD_READ_BLOCK, DEVICE_CHUNK = 1024 * LAD_READ_BLOCK };

lad_err lad_open_reader(lad_reader *r, const lad_data *data, lad_arena *arena) {
    r->data = data;
    r->width = lad_basics[data->basic].size;
    r->count = data->size ? data->size / r->width : 0;
    r->first = r->end = 0;
    r->room = lad_min_size(r->count, data->on_device ? DEVICE_CHUNK : HOST_CHUNK);
    r->packed = NULL;
    if (!data->dense) LAD_GOT(r->packed = lad_arena_alloc(arena, r->room, r->width));
    return LAD_OK;
}

LAD_WIDEST static void widen(const char *restrict floats, size_t n, double *restrict doubles) {
    for (size_t i = 0; i < n; i++) {
        float x;
        memcpy(&x, floats + i * sizeof x, sizeof x);
        doubles[i] = (double)x;
    }
}

static const double *as_doubles(lad_reader *r, const char *numbers) {
    const lad_basic basic = r->data->basic;
    if (basic == LAD_DOUBLE)
        return (uintptr_t)numbers % _Alignof(double) ? memcpy(r->converted, numbers, r->n * sizeof(double))
                                                     : (const void *)numbers;
    if (basic == LAD_FLOAT)
        widen(numbers, r->n, r->converted);
    else
        for (size_t i = 0; i < r->n; i++)
            r->converted[i] = (double)lad_read_number(numbers + i * r->width, basic, false).real;
    return r->converted;
}

lad_err lad_read_block(lad_reader *r, size_t first) {
    r->n = lad_min_size(r->count - first, LAD_READ_BLOCK);
    if (r->packed && (first < r->first || first >= r->end)) {
        r->first = first;
        r->end = lad_min_size(first + r->room, r->count);
        LAD_TRY(lad_pack_to_host(r->data, first * r->width, (r->end - first) * r->width, r->packed));
    }
    r->block = as_doubles(r, (r->packed ? r->packed : lad_data_start(r->data)) + (first - r->first) * r->width);
    return LAD_OK;
}
