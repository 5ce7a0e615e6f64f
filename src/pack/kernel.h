/* Kernels: each moves a two-dimensional tile of whole bodies. */
#ifndef LAD_PACK_KERNEL_H
#define LAD_PACK_KERNEL_H

#include "base/settings.h"
#include "pack/dataloop.h"

/// Body (r, c) is at user + r * row_stride + c * stride, and at packed + r * row_size + c * unit.
/// With an index list, index[c] takes the place of c in the first.
typedef struct {
    char *user, *packed;
    size_t rows, cols;
    ptrdiff_t row_stride, stride;
    size_t row_size, unit;
    size_t nparts; ///< at least 1
    const lad_part *parts;
    const void *index; ///< uint32_t or int64_t, or NULL
    size_t index_size;
    bool unpack;
} lad_tile;

__attribute__((always_inline)) static inline ptrdiff_t lad_tile_index(const lad_tile *tile, size_t c) {
    typedef uint32_t __attribute__((may_alias)) narrow;
    typedef int64_t __attribute__((may_alias)) wide;
    if (!tile->index) return (ptrdiff_t)c;
    return tile->index_size == 4 ? (ptrdiff_t)((const narrow *)tile->index)[c]
                                 : (ptrdiff_t)((const wide *)tile->index)[c];
}

enum { LAD_LANE = 16, LAD_MOST_LOADS = 6 };

/// How to make up to 16 bytes of output from a few 16-byte loads.
typedef struct {
    size_t group; ///< bodies in one step
    size_t loads;
    ptrdiff_t from_step, to_step;
    uint8_t mask[LAD_MOST_LOADS][LAD_LANE]; ///< for each output byte, its place in that load; or 0x80
} lad_shuffle_plan;

/// One instruction set's code. `shuffle` and `transpose` are NULL where it has no vectors.
typedef struct {
    const char *fixed_name, *shuffle_name, *transpose_name;
    /// Any tile whose parts are runs.
    void (*fixed)(const lad_tile *tile);
    /// An even number of steps, each of which stores 16 bytes.
    void (*shuffle)(const lad_shuffle_plan *plan, char *to, const char *from, size_t steps);
    /// Item (r, c) of `from` becomes item (c, r) of `to`. Items are 1, 2, 4, 8 or 16 bytes wide;
    /// `rows` of them make a multiple of 32 bytes, and `cols` of 16.
    void (*transpose)(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride, size_t rows, size_t cols,
                      size_t width);
} lad_isa;

extern const lad_isa lad_isa_generic, lad_isa_avx2, lad_isa_neon;

/// The best that this CPU and LADING_ISA allow.
const lad_isa *lad_isa_now(void);

/// The plain kernel that all others are tested against.
void lad_reference_kernel(const lad_tile *tile);

/// Fills in the plan if bodies like this tile's can be shuffled and, unless `forced`, that pays.
bool lad_shuffle_prepare(const lad_tile *tile, bool forced, lad_shuffle_plan *plan);
void lad_shuffle_kernel(const lad_isa *isa, const lad_shuffle_plan *plan, const lad_tile *tile);

/// For tiles whose rows lie closer together in the user's memory than their columns.
void lad_transpose_kernel(const lad_isa *isa, const lad_tile *tile);

/// Runs the fixed kernel on part of a tile without an index list.
static inline void lad_fixed_window(const lad_isa *isa, const lad_tile *tile, size_t row, size_t rows, size_t col,
                                    size_t cols) {
    if (!rows || !cols) return;
    lad_tile window = *tile;
    window.user += (ptrdiff_t)row * tile->row_stride + (ptrdiff_t)col * tile->stride;
    window.packed += row * tile->row_size + col * tile->unit;
    window.rows = rows;
    window.cols = cols;
    isa->fixed(&window);
}

#endif
