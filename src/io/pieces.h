/* Moving contiguous pieces between a file and the packed form, with their conversion. */
#ifndef LAD_IO_PIECES_H
#define LAD_IO_PIECES_H

#include "io/conversion.h"
#include "io/placement.h"

/// One array on its way to or from a file.
typedef struct {
    lad_operation *op;
    const lad_data *data;
    const lad_placement *placement;
    struct lad_stored *stored;
    bool writes, may_round;
    lad_conversion conversion;
    size_t item; ///< packed bytes of an element

    size_t piece_size;  ///< bytes at most
    size_t most;        ///< elements in a piece
    char *packed, *raw; ///< room for a piece; and for it as the file has it, if that differs
} lad_passage;

/// Bytes in a piece: a block of a parallel file system, and elsewhere few enough for a core's own cache.
size_t lad_piece_size(const struct lad_stored *stored);

/// Takes room for pieces of at most so many elements.
lad_err lad_prepare_pieces(lad_passage *p, size_t most);

/// Writes or reads n elements from a position on.
lad_err lad_move_piece(const lad_passage *p, size_t position, size_t n, char *packed);

/// Packs or unpacks n of the rank's own elements, from number `first` on.
lad_err lad_move_own(const lad_passage *p, size_t first, size_t n, char *packed);

#endif
