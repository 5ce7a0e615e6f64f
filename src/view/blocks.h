/* Partitions: a buffer's packed form cut into one block for each peer. */
#ifndef LAD_VIEW_BLOCKS_H
#define LAD_VIEW_BLOCKS_H

#include "view/data.h"

/// In bytes of the packed form.
typedef struct {
    size_t n;
    size_t *size, *offset;
    size_t total, end; ///< the sum of the sizes, and the largest offset plus size
} lad_blocks;

static inline bool lad_has_parts(const lad_buf *b) { return b && b->flags & (LAD_BUF_COUNTS_ | LAD_BUF_BUCKETS_); }

/// n empty blocks.
static inline lad_err lad_blocks_make(lad_blocks *blocks, size_t n, lad_arena *arena) {
    size_t *both = lad_arena_zeroed(arena, n, 2 * sizeof *both);
    LAD_GOT(both);
    *blocks = (lad_blocks){.n = n, .size = both, .offset = both + n};
    return LAD_OK;
}

/// Puts each block after the one before it, given their sizes.
lad_err lad_blocks_line_up(lad_blocks *blocks);

/// Divides the elements as evenly as possible; the first blocks take the remainder.
lad_err lad_blocks_split(lad_blocks *blocks, const lad_data *data);

/// Reads the partition of b, which `data` was opened from. It is not yet compared with the buffer's size.
lad_err lad_blocks_read(lad_blocks *blocks, const lad_buf *b, const lad_data *data);

lad_err lad_blocks_check_inside(const lad_blocks *blocks, const lad_data *data);
lad_err lad_blocks_check_disjoint(const lad_blocks *blocks, const lad_data *data, lad_arena *arena);

#endif
