/* Transposes, in blocks small enough that each cache line is used up while it is at hand. */
#include "pack/kernel.h"

static bool has_vector_code(const lad_isa *isa, const lad_tile *tile) {
    const size_t width = tile->unit;
    return isa->transpose && tile->parts->size == width && tile->row_stride == (ptrdiff_t)width && width <= 16 &&
           !(width & (width - 1));
}

static void in_blocks(const lad_isa *isa, const lad_tile *tile) {
    enum { ROWS = 32, COLS = 32 };
    const size_t cols = tile->rows < 8 ? 256 : COLS;
    for (size_t r = 0; r < tile->rows; r += ROWS)
        for (size_t c = 0; c < tile->cols; c += cols)
            lad_fixed_window(isa, tile, r, lad_min_size(ROWS, tile->rows - r), c, lad_min_size(cols, tile->cols - c));
}

void lad_transpose_kernel(const lad_isa *isa, const lad_tile *tile) {
    const size_t width = tile->unit;
    if (!has_vector_code(isa, tile) || lad_min_size(tile->rows, tile->cols) * width < isa->transpose_bytes) {
        in_blocks(isa, tile);
        return;
    }
    const size_t across = isa->transpose_bytes / width,
                 along = LAD_LANE / width; // the vector code's block, in its source's rows and columns
    const size_t rows = tile->rows & ~((tile->unpack ? across : along) - 1);
    const size_t cols = tile->cols & ~((tile->unpack ? along : across) - 1);
    char *user = lad_address(tile->user, tile->parts->offset);
    if (tile->unpack)
        isa->transpose(user, tile->stride, tile->packed, (ptrdiff_t)tile->row_size, rows, cols, width);
    else
        isa->transpose(tile->packed, (ptrdiff_t)tile->row_size, user, tile->stride, cols, rows, width);
    lad_fixed_window(isa, tile, 0, rows, cols, tile->cols - cols);
    lad_fixed_window(isa, tile, rows, tile->rows - rows, 0, tile->cols);
}
