/* A body is what a kernel moves in each iteration: a few runs of bytes. */
#ifndef LAD_PACK_BODY_H
#define LAD_PACK_BODY_H

#include "base/arith.h"

enum {
    LAD_FEW_PARTS = 16, ///< a loop that makes no more parts than this is better unrolled
    LAD_MOST_MOVES = 6,
};

/// A stretch of the body: a run of bytes, or a whole dataloop.
typedef struct {
    ptrdiff_t offset;
    size_t start, size;               ///< in the body's packed bytes
    const struct lad_dataloop *inner; ///< NULL for a run
} lad_part;

/// A body as a compiler would copy it: first moves of 16 bytes, and then moves of one narrower width. They overlap
/// where a run is no multiple of theirs.
typedef struct {
    size_t n; ///< 0 if it would take too many
    size_t wide, word;
    ptrdiff_t user[LAD_MOST_MOVES], packed[LAD_MOST_MOVES];
} lad_move_list;

void lad_list_moves(const lad_part *runs, size_t nruns, lad_move_list *moves);

/// All of a type as one body.
typedef struct {
    size_t nparts; ///< 0 if it has more than a few runs
    lad_part parts[LAD_FEW_PARTS];
    lad_move_list moves;
} lad_body;

#endif
