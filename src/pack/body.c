#include "pack/body.h"

enum { WIDE = 16 };

static void add_move(lad_move_list *moves, const lad_part *run, size_t done, size_t width) {
    const size_t at = lad_min_size(done, run->size - width);
    if (moves->n < LAD_MOST_MOVES) {
        moves->user[moves->n] = run->offset + (ptrdiff_t)at;
        moves->packed[moves->n] = (ptrdiff_t)(run->start + at);
    }
    moves->n++;
}

/// The bytes at the start of a run that wide moves take. One narrow move may do the rest.
static size_t wide_bytes(const lad_part *run, size_t word) {
    return run->size < WIDE || word < 4 ? 0 : run->size - (run->size % WIDE <= word ? run->size % WIDE : 0);
}

void lad_list_moves(const lad_part *runs, size_t nruns, lad_move_list *moves) {
    size_t word = 8;
    moves->n = 0;
    for (size_t i = 0; i < nruns; i++) {
        if (i == LAD_MOST_MOVES || runs[i].size > (size_t)LAD_MOST_MOVES * WIDE) return;
        while (word > runs[i].size) word /= 2;
    }
    for (const lad_part *run = runs; run < runs + nruns; run++)
        for (size_t done = 0; done < wide_bytes(run, word); done += WIDE) add_move(moves, run, done, WIDE);
    moves->wide = moves->n;
    moves->word = word;
    for (const lad_part *run = runs; run < runs + nruns; run++)
        for (size_t done = wide_bytes(run, word); done < run->size; done += word) add_move(moves, run, done, word);
    if (moves->n > LAD_MOST_MOVES) moves->n = 0;
}
