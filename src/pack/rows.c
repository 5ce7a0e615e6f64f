#include "pack/rows.h"

#include "pack/kernel.h"

enum { BATCH = 8 << 10 };

static void move_within_row(const lad_zip_move *z, size_t row, size_t offset, size_t size, char *packed) {
    for (size_t i = 0; size; i++) {
        const size_t width = lad_row_size(z->zip, i);
        const size_t skip = lad_min_size(offset, width), take = lad_min_size(size, width - skip);
        z->move_member(z, i, row * width + skip, take, packed);
        offset -= skip;
        size -= take;
        packed += take;
    }
}

/// To a kernel, the zip's packed form is the strided side, and a member's own is the packed one.
static void move_batch(const lad_zip_move *z, size_t row, size_t rows, char *packed) {
    _Alignas(64) char between[BATCH];
    for (size_t i = 0, width; i < z->zip->nmembers; i++, packed += width) {
        const lad_data *member = &z->zip->members[i];
        width = lad_row_size(z->zip, i);
        if (!width) continue;
        if (!member->dense && !z->unpack) z->move_member(z, i, row * width, rows * width, between);
        lad_isa_now()->fixed(&(lad_tile){packed, member->dense ? lad_data_start(member) + row * width : between, 1,
                                         rows, .stride = (ptrdiff_t)z->zip->item, .unit = width, .nparts = 1,
                                         .parts = &(lad_part){.size = width}, .unpack = !z->unpack});
        if (!member->dense && z->unpack) z->move_member(z, i, row * width, rows * width, between);
    }
}

void lad_move_rows(const lad_zip_move *z, size_t offset, size_t size, char *packed) {
    const size_t item = z->zip->item;
    for (size_t done; size; offset += done, size -= done, packed += done) {
        const size_t skip = offset % item, rows = skip ? 0 : lad_min_size(size, BATCH) / item;
        done = rows ? rows * item : lad_min_size(size, item - skip);
        if (rows)
            move_batch(z, offset / item, rows, packed);
        else
            move_within_row(z, offset / item, skip, done, packed);
    }
}
