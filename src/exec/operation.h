/* An operation is prepared once, and then started, progressed and finished. Its kind supplies those steps. */
#ifndef LAD_EXEC_OPERATION_H
#define LAD_EXEC_OPERATION_H

#include "check/agreement.h"
#include "transport/transfer.h"

#include <lading/group.h>

/// What all calls have. It is the first member of a call's arguments, which last only while it is prepared.
typedef struct {
    const char *name, *site;
    MPI_Comm comm;
    lad_err refusal; ///< of the options
    int id;
    lad_group *async;
    lad_status *status;
} lad_call;

typedef struct lad_operation lad_operation;

/// Any step may be NULL.
typedef struct {
    size_t size; ///< of the kind's own struct, whose first member is the lad_operation

    /// Does all that can be refused or that allocates. A collective exchanges its sizes here.
    lad_err (*prepare)(lad_operation *op, const lad_call *call);
    /// Packs the input, and posts MPI's calls. What it leaves to a group must need only its requests completed.
    lad_err (*start)(lad_operation *op);
    /// Whatever must be done besides completing those. It is called until it sets *done, or fails.
    lad_err (*progress)(lad_operation *op, bool may_block, bool *done);
    /// Looks at the results of the requests, and delivers the output.
    lad_err (*finish)(lad_operation *op);

    /* For a collective in a plan, at the commit. Both are collective. */
    lad_err (*settle)(lad_operation *op);  ///< exchanges its sizes, and does the rest of `prepare`
    lad_err (*persist)(lad_operation *op); ///< makes a persistent request, where that is quicker

    /* For LADING_CHECK, and for the commit. */
    lad_phrase (*awaited)(const lad_operation *op);               ///< "tag 7 from rank 0"
    void (*declare)(const lad_operation *op, lad_intent *intent); ///< what all ranks must pass alike

    bool collective;
    /// The call fails on all ranks or on none. `prepare` must first reach lad_share_error, with the call's refusal.
    bool all_or_none;
} lad_kind;

struct lad_operation {
    const lad_kind *kind;
    const char *name, *site;
    lad_context *context;
    const lad_transport *transport;
    struct lad_checks *checks;    ///< NULL unless LADING_CHECK is on
    struct lad_operand *in, *out; ///< those that are open
    lad_posts posts;

    lad_err error;  ///< it is reported once the operation has done its part for the other ranks
    bool abandoned; ///< it was given up with requests under way, so its memory is never freed
    bool planned; ///< it is a collective in a plan: prepared when it is added, and started in the background each round
    bool unsettled; ///< such a one needs its kind's `settle`
    bool borrowed;  ///< its memory is its group's
    lad_status status, *status_out;
    lad_operation *next; ///< in a group's queue
    lad_arena arena;
};

/// Refuses a root or a policy that does not exist.
lad_err lad_check_root(const lad_operation *op, int root, lad_resize_policy resize);

/// The same for a call that takes no intercommunicator.
lad_err lad_check_collective(const lad_operation *op, int root, lad_resize_policy resize);

#define LAD_NO_RESIZE_IN_PLANS "a plan fixes its vectors' lengths once, so it takes no .resize"
#define LAD_NO_IN_PLACE_BETWEEN_GROUPS "MPI does not define LAD_IN_PLACE on an intercommunicator"

#endif
