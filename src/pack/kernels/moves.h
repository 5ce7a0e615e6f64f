/* The fixed kernel: all runs of a small body at once. */
#ifndef LAD_PACK_KERNELS_MOVES_H
#define LAD_PACK_KERNELS_MOVES_H

#include "pack/kernels/runs.h"

/// One row of a tile, and the places of the moves in each body.
typedef struct {
    cursor to, from;
    const ptrdiff_t *to_at, *from_at;
    size_t count;
} move_job;

/// Bodies are addressed from their first move, which leaves a register for each of the others.
LAD_ALWAYS_INLINE void run_moves(const move_job *job, size_t n, size_t wide, size_t word) {
    ptrdiff_t to_at[LAD_MOST_MOVES], from_at[LAD_MOST_MOVES];
#pragma GCC unroll 8
    for (size_t k = 0; k < n; k++)
        to_at[k] = job->to_at[k] - job->to_at[0], from_at[k] = job->from_at[k] - job->from_at[0];
    cursor to = job->to, from = job->from;
    to.at = lad_address(to.at, job->to_at[0]);
    from.at = lad_address(from.at, job->from_at[0]);
#pragma GCC unroll 2
    for (size_t left = job->count; left; left--, to = opaque(step_on(to, 1)), from = opaque(step_on(from, 1))) {
#pragma GCC unroll 8
        for (size_t k = 0; k < n; k++)
            move_exactly(lad_address(to.at, to_at[k]), lad_address(from.at, from_at[k]), k < wide ? 16 : word);
    }
}

LAD_ALWAYS_INLINE void run_moves_with(const move_job *job, size_t n, size_t wide, size_t word) {
    if (word == 8 || wide == n)
        run_moves(job, n, wide, 8);
    else if (word == 4 || wide)
        run_moves(job, n, wide, 4);
    else if (word == 2)
        run_moves(job, n, 0, 2);
    else
        run_moves(job, n, 0, 1);
}

LAD_ALWAYS_INLINE void run_moves_of(const move_job *job, size_t n, size_t wide, size_t word) {
#pragma GCC unroll 8
    for (size_t constant = 0; constant <= n; constant++)
        if (wide == constant) run_moves_with(job, n, constant, word);
}

/// For small structs: all of a body's moves in one loop, as a compiler would write it for that struct.
static void move_by_move(const lad_tile *tile, const lad_move_list *moves, size_t row) {
    const cursor user = {lad_address(tile->user, (ptrdiff_t)row * tile->row_stride), tile->stride, 0};
    const cursor packed = {tile->packed + row * tile->row_size, (ptrdiff_t)tile->unit, 0};
    const move_job job = tile->unpack ? (move_job){user, packed, moves->user, moves->packed, tile->cols}
                                      : (move_job){packed, user, moves->packed, moves->user, tile->cols};
    switch (moves->n) {
    case 2: run_moves_of(&job, 2, moves->wide, moves->word); break;
    case 3: run_moves_of(&job, 3, moves->wide, moves->word); break;
    case 4: run_moves_of(&job, 4, moves->wide, moves->word); break;
    case 5: run_moves_of(&job, 5, moves->wide, moves->word); break;
    default: run_moves_of(&job, LAD_MOST_MOVES, moves->wide, moves->word); break;
    }
}

#endif
