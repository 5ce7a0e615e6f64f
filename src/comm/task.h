/* The one path that every operation takes.
 *
 * A public function fills in a lad_call and names a describer, which checks the arguments, stages the
 * buffers and posts MPI's calls. lad_run then completes the task at once, or leaves it to a group. */
#ifndef LAD_COMM_TASK_H
#define LAD_COMM_TASK_H

#include "base/options.h"
#include "bridge/exchange.h"
#include "bridge/reduce.h"
#include "check/open.h"
#include "view/blocks.h"

#include <lading/group.h>

/// A call's arguments and options, whichever call it is.
typedef struct {
    const char *name, *site;
    MPI_Comm comm;
    const lad_buf *in, *out, *ranks; ///< valid only while the describer runs
    int out_arg;                     ///< the position of `out` in the call; `in` follows the communicator
    int to, from, send_tag, recv_tag, root, id;
    lad_group *async;
    lad_plan *plan;
    const struct lad_halo_opts *halo;
    lad_status *status;
    bool *arrived;
    const MPI_Status *replay; ///< of a receive that the short path made, and found wrong
    lad_resize_policy resize;
    bool partial, synchronous, plain, counts_known, large, sparse;
    lad_any_vec *recv_counts, *recv_displs;
    lad_pattern pattern;
    lad_reduce_kind kind;
    const lad_op *op;
    MPI_Win *win;
} lad_call;

/// A buffer, and where MPI finds its packed bytes.
typedef struct {
    bool used, is_object;
    bool staged; ///< `wire` is a temporary, not the user's memory
    bool wire_on_device;
    char *wire;
    lad_blocks blocks;   ///< none if the buffer travels whole
    size_t *wire_offset; ///< of each block
    lad_data data;
} lad_side;

/// What all ranks of a collective must agree on, besides the call, its options and its type.
typedef struct {
    bool in_place, has_block;
    size_t block;
    uint64_t shares, balance; ///< see lad_intent
} lad_terms;

/// A task's state under LADING_CHECK.
typedef struct {
    bool agreed, is_secondary, watches_input;
    struct lad_check_state *state;
    struct lad_agreement *agreement;           ///< while it is under way in the background
    struct lad_unexpected_message *unexpected; ///< a background receive's message, if that was there already
    uint64_t input_hash;
    lad_open_entry entry;
} lad_task_checks;

typedef struct lad_task {
    lad_call call;
    lad_posts posts;
    bool inter; ///< the communicator is an intercommunicator, and posts.size is the remote group's

    size_t completed;  ///< of the requests, in order
    bool awaits_match; ///< the last request is a receive, and `received` will say what it got
    MPI_Status received;
    int failure; ///< MPI's code for the first request that failed
    bool failure_handled, cancelled;
    size_t arrived; ///< bytes of output; with blocks, up to the end of the last
    lad_status status;
    lad_err deferred; ///< a failure that is reported once the task has done its part for the other ranks

    bool collective;
    bool host_only; ///< MPI gets no device pointer, whatever it says of itself
    bool abandoned; ///< it was given up with requests under way
    lad_terms terms;
    lad_task_checks checks;

    struct lad_incoming *incoming; ///< if the output is an object
    struct lad_task *next;         ///< in a group's queue
    lad_side in, out;
    lad_arena arena;
} lad_task;

typedef lad_err lad_describer(lad_task *task);

/// Runs a call, and hands any failure to the communicator's error handler.
lad_err lad_run(const lad_call *call, lad_describer *describe);

/// The task's next request has completed with this result.
void lad_task_advance(lad_task *task, int mpi_code, const MPI_Status *status);

/// Delivers the output of a task whose requests are complete, releases what it holds, and raises its error.
lad_err lad_task_finish(lad_task *task);

/// Frees a finished task that is on the heap.
void lad_task_free(lad_task *task);

/// Marks the task as collective, and refuses an intercommunicator, or a root or a policy that does not exist.
lad_err lad_check_collective(lad_task *task);

/// Refuses a rank that the communicator lacks. `role` is "destination" or the like.
lad_err lad_check_rank(const lad_task *task, int rank, const char *role);

/// Has MPI_Finalize look for leftovers, if lad_finalize has not.
void lad_watch_finalize(void);

/// Refuses MPI_COMM_NULL.
lad_err lad_check_comm(MPI_Comm comm);

#endif
