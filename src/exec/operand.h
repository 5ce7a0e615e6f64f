/* An operation's input or output: a buffer, perhaps cut into blocks, and its payload. */
#ifndef LAD_EXEC_OPERAND_H
#define LAD_EXEC_OPERAND_H

#include "exec/operation.h"
#include "view/blocks.h"

/// Must not move once opened.
typedef struct lad_operand {
    bool is_object;
    bool untouched;              ///< its peer is MPI_PROC_NULL
    lad_resize_policy resize;    ///< of an output
    size_t arrived;              ///< bytes of an output; with blocks, up to the end of the last
    struct lad_incoming *object; ///< that an output is decoded into
    size_t objects;              ///< set it before opening a list of them, perhaps to LAD_ANY_NUMBER
    lad_blocks blocks;           ///< none if the buffer travels whole
    size_t *wire_offset;         ///< of each block, from the payload's bytes
    lad_payload payload;
    lad_data data;
} lad_operand;

static inline bool lad_is_in_place(const lad_buf *b) { return b && b->flags & LAD_BUF_IN_PLACE_; }

/// For `use`, besides LAD_WITH_PARTS.
enum {
    LAD_OR_OBJECT = 1 << 8,  ///< the buffer may be an object
    LAD_OR_OBJECTS = 1 << 9, ///< or a list of objects, one for each rank
    LAD_UNTOUCHED = 1 << 10, ///< the call will neither read nor write it
};

/* These make the operand the operation's `in` or `out`. `arg` is the buffer's position in the call. */
lad_err lad_open_input(lad_operation *op, lad_operand *in, const lad_buf *b, int arg, unsigned use);
lad_err lad_open_output(lad_operation *op, lad_operand *out, const lad_buf *b, int arg, unsigned use,
                        lad_resize_policy resize);

/// For a collective: checks that the input and the output suit each other. An input that lies in the output's vector
/// is packed now, and its data then describes that copy, so only the pack engine may read it.
lad_err lad_separate_operands(lad_operation *op);

/// Makes the output ready for `copies` blocks: fits a vector, and requires that size of any other buffer.
/// `peers` says, for the message, whom the blocks are from: "ranks". It is NULL for a single block.
lad_err lad_size_output(lad_operand *operand, size_t block, size_t copies, const char *peers);

/* These place the payload of a collective, if the operation has that operand. The flags are lad_payload_place's. */
lad_err lad_stage_input(lad_operation *op, unsigned flags);
lad_err lad_stage_output(lad_operation *op, unsigned flags);

/// For an output whose blocks have arrived already, at these offsets from `bytes`.
lad_err lad_stage_received(lad_operation *op, char *bytes, size_t *offsets);

/// For an input whose packed bytes are at `bytes` for good, so that a start does not read the buffer.
void lad_stage_packed(lad_operand *in, char *bytes, bool on_device);

/// Where MPI finds an operand, which may be NULL. Some libraries insist on a distinct address for one that they do not
/// use: that is `unused`.
lad_wire_blocks lad_wire_of(const lad_operand *operand, void *unused);

typedef struct {
    ptrdiff_t in, out;
} lad_shift;

/// Before a collective is posted: packs the input, and lets go of the output. Gives how far lad_rebind has moved their
/// bytes.
lad_err lad_hand_over(const lad_operation *op, lad_shift *moved);

/// The usual last step. Unpacks what arrived, sets the length of a vector and fills in the status.
lad_err lad_deliver(lad_operation *op);

#endif
