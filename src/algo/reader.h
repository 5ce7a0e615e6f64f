/* Reading any view of real numbers as doubles, a block at a time. */
#ifndef LAD_ALGO_READER_H
#define LAD_ALGO_READER_H

#include "view/data.h"

enum { LAD_READ_BLOCK = 512 };

typedef struct {
    const lad_data *data;
    size_t count;        ///< all its numbers
    const double *block; ///< the last that was read
    size_t n;            ///< and its length

    size_t width; ///< of one number
    char *packed; ///< NULL if the data is dense; otherwise it holds the numbers from `first` to `end` - 1
    size_t first, end, room;
    double converted[LAD_READ_BLOCK];
} lad_reader;

/// The data is empty, or of one basic type that is neither complex nor an integer of more than 64 bits.
lad_err lad_open_reader(lad_reader *r, const lad_data *data, lad_arena *arena);

/// `first` is a multiple of LAD_READ_BLOCK.
lad_err lad_read_block(lad_reader *r, size_t first);

#endif
