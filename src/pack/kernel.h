/* Kernels: each moves a two-dimensional tile of whole bodies. */
#ifndef LAD_PACK_KERNEL_H
#define LAD_PACK_KERNEL_H

#include "base/settings.h"
#include "pack/dataloop.h"

/// Body (r, c) is at user + r * row_stride + c * stride, and at packed + r * row_size + c * unit.
/// With an index list, index[c] takes the place of c in the first. In a direct copy, `unit` is not the body's size.
typedef struct {
    char *user, *packed;
    size_t rows, cols;
    ptrdiff_t row_stride, stride;
    size_t row_size, unit;
    size_t nparts; ///< at least 1
    const lad_part *parts;
    const lad_move_list *moves; ///< of the parts, or NULL if the kernel is to list them
    const void *index;          ///< uint32_t or int64_t, or NULL
    size_t index_size;
    bool unpack;
} lad_tile;

typedef void lad_tile_loop(const lad_tile *tile);

LAD_ALWAYS_INLINE ptrdiff_t lad_tile_index(const lad_tile *tile, size_t c) {
    typedef uint32_t __attribute__((may_alias)) narrow;
    typedef int64_t __attribute__((may_alias)) wide;
    if (!tile->index) return (ptrdiff_t)c;
    return tile->index_size == 4 ? (ptrdiff_t)((const narrow *)tile->index)[c]
                                 : (ptrdiff_t)((const wide *)tile->index)[c];
}

static inline lad_interval lad_body_span(const lad_tile *tile) {
    lad_interval span = {tile->parts->offset, tile->parts->offset};
    for (const lad_part *part = tile->parts; part < tile->parts + tile->nparts; part++)
        span = lad_interval_hull(span, (lad_interval){part->offset, part->offset + (ptrdiff_t)part->size});
    return span;
}

enum { LAD_LANE = 16, LAD_MOST_LOADS = 6, LAD_REGISTER = 64 };

/// How to make up to 16 bytes of output from a few 16-byte loads.
typedef struct {
    size_t group; ///< bodies in one step
    size_t loads;
    ptrdiff_t from_step, to_step;
    uint8_t mask[LAD_MOST_LOADS][LAD_LANE]; ///< for each output byte, its place in that load; or 0x80
} lad_shuffle_plan;

/// How to make a register of output from one of input.
typedef struct {
    size_t group, width;          ///< bodies in one step, and the span of one
    size_t lane;                  ///< 1 or 4 bytes move together
    uint64_t user_mask;           ///< the bytes of the user's memory that are no gap
    uint8_t places[LAD_REGISTER]; ///< for each lane of the output, one of the input
} lad_permute_plan;

typedef struct {
    char *at;
    ptrdiff_t step;
    uint64_t mask, last_mask; ///< the second is for a last step that is not full, or 0
} lad_permute_side;

typedef void lad_permute_loop(const lad_permute_plan *plan, const lad_permute_side *to, const lad_permute_side *from,
                              size_t steps);

/// One instruction set's code. What it has no instructions for is NULL.
typedef struct {
    const char *fixed_name, *shuffle_name, *transpose_name, *permute_name;
    size_t transpose_bytes; ///< that the transpose stores at once
    size_t narrowest_lane;  ///< that it can permute
    /// Any tile whose parts are runs.
    lad_tile_loop *fixed;
    /// The loop for a small tile, which cannot afford to be looked at for long. It may be `fixed` itself.
    lad_tile_loop *(*small)(const lad_tile *tile);
    /// An even number of steps, each of which stores 16 bytes.
    void (*shuffle)(const lad_shuffle_plan *plan, char *to, const char *from, size_t steps);
    /// Item (r, c) of `from` becomes item (c, r) of `to`. Items are 1, 2, 4, 8 or 16 bytes wide;
    /// `rows` of them make a multiple of transpose_bytes, and `cols` of 16.
    void (*transpose)(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride, size_t rows, size_t cols,
                      size_t width);
    lad_permute_loop *permute;
} lad_isa;

extern const lad_isa lad_isa_generic, lad_isa_avx2, lad_isa_avx512, lad_isa_avx512vbmi, lad_isa_neon;
lad_permute_loop lad_avx512_permute;

extern _Atomic(const lad_isa *) lad_chosen_isa __attribute__((visibility("hidden")));
const lad_isa *lad_choose_isa(void);

/// The best that this CPU and LADING_ISA allow. The settings have been read.
static inline const lad_isa *lad_isa_now(void) {
    const lad_isa *isa = atomic_load_explicit(&lad_chosen_isa, memory_order_relaxed);
    return isa ? isa : lad_choose_isa();
}

/// The plain kernel that all others are tested against.
void lad_reference_kernel(const lad_tile *tile);

/// Fills in the plan if bodies like this tile's can be shuffled and, unless `forced`, that pays.
bool lad_shuffle_prepare(const lad_tile *tile, bool forced, lad_shuffle_plan *plan);
void lad_shuffle_kernel(const lad_isa *isa, const lad_shuffle_plan *plan, const lad_tile *tile);

/// The same for the permutation.
bool lad_permute_prepare(const lad_isa *isa, const lad_tile *tile, bool forced, lad_permute_plan *plan);
void lad_permute_kernel(const lad_isa *isa, const lad_permute_plan *plan, const lad_tile *tile);

/// One of those two, or else the fixed kernel.
typedef struct {
    lad_kernel_kind kernel;
    union {
        lad_shuffle_plan shuffle;
        lad_permute_plan permute;
    };
} lad_vector_plan;

enum { LAD_VECTORS_FROM = 256 }; ///< packed bytes in a row

/// Whether it has enough short runs that lie close together.
static inline bool lad_may_suit_vectors(const lad_tile *tile) {
    return lad_magnitude(tile->stride) <= LAD_REGISTER && tile->cols * tile->unit >= LAD_VECTORS_FROM &&
           tile->nparts == 1 && tile->unit <= LAD_REGISTER;
}

/// For a tile without an index list. The plan is in `room`, or lasts for good.
const lad_vector_plan *lad_plan_vectors(const lad_isa *isa, const lad_tile *tile, lad_kernel_kind wanted,
                                        lad_vector_plan *room);
void lad_vector_kernel(const lad_isa *isa, const lad_vector_plan *plan, const lad_tile *tile);

/// Both in one, for a tile that may suit vectors.
lad_tile_loop lad_move_close_runs;

/// The loop for a tile that fits the nearest cache, where no transpose is needed. It serves in both directions.
static inline lad_tile_loop *lad_small_loop(const lad_tile *tile) {
    return !tile->index && lad_may_suit_vectors(tile) ? lad_move_close_runs : lad_isa_now()->small(tile);
}

enum { LAD_TRANSPOSE_BELOW = 64 }; ///< bytes from one row to the next

/// For tiles whose rows lie closer together in the user's memory than their columns.
void lad_transpose_kernel(const lad_isa *isa, const lad_tile *tile);

/// Runs the fixed kernel on part of a tile without an index list.
static inline void lad_fixed_window(const lad_isa *isa, const lad_tile *tile, size_t row, size_t rows, size_t col,
                                    size_t cols) {
    if (!rows || !cols) return;
    lad_tile window = *tile;
    window.user += (ptrdiff_t)row * tile->row_stride + (ptrdiff_t)col * tile->stride;
    window.packed = lad_address(window.packed, (ptrdiff_t)(row * tile->row_size + col * tile->unit));
    window.rows = rows;
    window.cols = cols;
    isa->fixed(&window);
}

#endif
