/* Where the operation path enters src/check/. Nothing here is called unless lad_checking(). */
#ifndef LAD_COMM_CHECKED_H
#define LAD_COMM_CHECKED_H

#include "bridge/wire.h"
#include "check/agreement.h"
#include "check/watchdog.h"
#include "comm/task.h"

/* Messages */

/// The input, packed inside its record.
lad_err lad_checked_input(lad_task *task, lad_wire *wire);

/// Room for a message that arrives in the background, with its record.
lad_err lad_checked_output(lad_task *task, lad_wire *wire);

/// Receives a message now. With .arrived it only tries; with .async it takes only one that a probe has kept.
lad_err lad_checked_receive(lad_task *task);

/// Opens the message that a posted receive got.
lad_err lad_checked_arrival(lad_task *task);

lad_err lad_checked_probe(lad_task *task);

/* Collectives */

/// Compares this rank's call with the others', unless that has been done. `refusal` is this rank's own error so far.
/// In the background it only starts to, and lad_checked_poll gives the result.
lad_err lad_checked_agree(lad_task *task, lad_err refusal);

/// For lad_terms. An empty block counts for nothing.
static inline uint64_t lad_hash_block(uint64_t which, uint64_t size) {
    const uint64_t mixed = (which + 1) * LAD_DIGEST_X0 + size * LAD_DIGEST_X1;
    return size ? (mixed ^ mixed >> 31) * LAD_DIGEST_X0 : 0;
}

/// Describers call this last before their first communication.
static inline lad_err lad_agree(lad_task *task) { return lad_checking() ? lad_checked_agree(task, LAD_OK) : LAD_OK; }

/* Waiting */

/// Enters a background task in the open list, and remembers what its input holds.
void lad_checked_adopt(lad_task *task);

/// Whether the task is ready to be finished. Any failure is left in task->deferred.
bool lad_checked_poll(lad_task *task);

/// After a poll in vain. Returns true if the task has timed out, and is to be finished as it is.
bool lad_checked_give_up(lad_task *task, lad_watchdog *watchdog);

/// Takes the task out of the open list, and fails if its input has changed.
lad_err lad_checked_finish(lad_task *task);

/// Collective if `together`. Reports what was left open or unreceived.
lad_err lad_checked_finalize(bool together);

#endif
