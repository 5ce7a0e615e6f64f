/* Unpacking that combines: each element of the buffer becomes itself, then the one that arrived, under an operation.
 * A pick may repeat an index, and its rows are then combined in their order. */
#ifndef LAD_BRIDGE_COMBINER_H
#define LAD_BRIDGE_COMBINER_H

#include "bridge/reducer.h"
#include "pack/combine.h"

typedef struct lad_combiner {
    size_t unit;          ///< the packed bytes that the operation takes at a time
    lad_reducer *reducer; ///< NULL for a sum that the pack layer adds
    bool no_repeats;      ///< the owner knows that no index is repeated
    char *room;           ///< for two batches, unless the stack will do
    size_t batch;
    bool on_device;                     ///< all of it is combined there, so its packed bytes may be there too
    lad_device_numbers how;             ///< then, for a view
    const struct lad_combiner *members; ///< of a join, and then the rest is unused
} lad_combiner;

/// Checks the operation against the data. The result is held by the arena.
lad_err lad_combiner_for(const lad_op *op, const lad_data *data, bool no_repeats, lad_arena *arena,
                         const lad_combiner **out);

/// Checks the operation against the data, and that it takes no more at a time than `size` bytes, which are a `part`.
lad_err lad_check_op_within(const lad_op *op, const lad_data *data, size_t size, const char *part, lad_arena *arena);

/// The whole units among the data's first `size` packed bytes, as bytes.
size_t lad_whole_units(const lad_combiner *c, const lad_data *data, size_t size);

/// The portion is of whole units.
lad_err lad_combine_into(const lad_combiner *c, lad_portion p);

/// Whether the packed bytes must be the host's. `c` may be NULL.
static inline bool lad_combines_on_host(const lad_combiner *c) { return c && !c->on_device; }

/// `c` may be NULL.
static inline lad_err lad_unpack_or_combine(const lad_combiner *c, lad_portion p) {
    return c ? lad_combine_into(c, p) : lad_move(p, true);
}

#endif
