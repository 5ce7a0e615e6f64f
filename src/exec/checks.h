/* What LADING_CHECK adds to an operation, besides its transport and the watchdog. */
#ifndef LAD_EXEC_CHECKS_H
#define LAD_EXEC_CHECKS_H

#include "check/open.h"
#include "exec/operation.h"

/// Valid when zeroed.
typedef struct lad_checks {
    bool agreed, watches_input;
    lad_agreement *agreement; ///< while it is under way
    uint64_t input_hash;
    lad_open_entry entry;
} lad_checks;

/// Compares a collective call with the other ranks', unless that has been done. `refusal` is this rank's own error
/// so far. In the background it only starts to, and lad_poll_agreement gives the result.
lad_err lad_agree_on_call(lad_operation *op, lad_err refusal);

/// A collective calls this last before its first communication.
static inline lad_err lad_agree(lad_operation *op) { return op->checks ? lad_agree_on_call(op, LAD_OK) : LAD_OK; }

/// Collective, and needs the private communicator. The same comparison without the checks, where all ranks are known to
/// have come.
lad_err lad_compare_calls(const lad_operation *op);

/// For a lad_intent: the root as all ranks would name it.
int32_t lad_declared_root(const lad_operation *op, int root);

/// Sets *done unless an agreement is still under way.
lad_err lad_poll_agreement(lad_operation *op, bool *done);

/// For a lad_intent. An empty block counts for nothing.
static inline uint64_t lad_hash_block(uint64_t which, uint64_t size) {
    const uint64_t mixed = (which + 1) * LAD_DIGEST_X0 + size * LAD_DIGEST_X1;
    return size ? (mixed ^ mixed >> 31) * LAD_DIGEST_X0 : 0;
}

/// What an unfinished operation waits for.
lad_phrase lad_awaited_by(const lad_operation *op);

/// Enters a background operation in the open list, and remembers what its input holds.
void lad_watch_buffers(lad_operation *op);

/// Takes the operation out of the open list, and fails if its input has changed.
lad_err lad_end_checks(lad_operation *op);

#endif
