#include "pack/kernel.h"

#include <string.h>

void lad_reference_kernel(const lad_tile *tile) {
    for (size_t r = 0; r < tile->rows; r++) {
        for (size_t c = 0; c < tile->cols; c++) {
            const ptrdiff_t body = (ptrdiff_t)r * tile->row_stride + lad_tile_index(tile, c) * tile->stride;
            for (const lad_part *part = tile->parts; part < tile->parts + tile->nparts; part++) {
                char *user = lad_address(tile->user, body + part->offset);
                char *packed = tile->packed + r * tile->row_size + c * tile->unit + part->start;
                memcpy(tile->unpack ? user : packed, tile->unpack ? packed : user, part->size);
            }
        }
    }
}
