/* The MPI calls of one operation, made either at once or as requests; and the completion of requests. */
#ifndef LAD_BRIDGE_POSTS_H
#define LAD_BRIDGE_POSTS_H

#include "base/memory.h"
#include "bridge/guard.h"

/// A failure is kept as MPI's code, and becomes a message only when its operation finishes: by then other
/// operations may have failed too.
typedef struct lad_request {
    MPI_Request handle; ///< MPI_REQUEST_NULL once it is complete
    int code;
    lad_handling handled;
    bool may_cancel, cancelled;
    struct lad_request *next;
    MPI_Status status;
} lad_request;

typedef struct {
    lad_arena *arena; ///< lives until the requests complete
    MPI_Comm comm;
    int rank, size;
    bool background;           ///< collectives are posted as requests
    bool inter;                ///< `size` is then the remote group's
    lad_request *first, *last; ///< in the order of posting
    lad_request *pending;      ///< all before this one are complete
} lad_posts;

/// Adds a request to the list, and returns the place for its handle.
static inline MPI_Request *lad_add_request(lad_posts *posts, lad_request *request) {
    request->handle = MPI_REQUEST_NULL;
    request->code = MPI_SUCCESS;
    request->may_cancel = request->cancelled = false;
    request->next = NULL;
    *(posts->first ? &posts->last->next : &posts->first) = request;
    posts->last = request;
    if (!posts->pending) posts->pending = request;
    return &request->handle;
}

/// Empties a list whose requests are complete.
static inline void lad_posts_restart(lad_posts *posts) { posts->first = posts->pending = NULL; }

/// Makes the blocking or the non-blocking form of a collective, whose last argument is the communicator.
#define LAD_POST(posts, request, blocking, nonblocking, ...)                                               \
    LAD_MPI((posts)->background ? nonblocking(__VA_ARGS__, (posts)->comm, lad_add_request(posts, request)) \
                                : blocking(__VA_ARGS__, (posts)->comm))

/// The same where `posts` and `request` are the variables' names: LAD_POST_NAMED(Bcast, bcast, ...).
#define LAD_POST_NAMED(Name, name, ...) LAD_POST(posts, request, MPI_##Name, MPI_I##name, __VA_ARGS__)

/// Adds all requests of `more`, none of which is complete.
static inline void lad_append_posts(lad_posts *posts, const lad_posts *more) {
    if (!more->first) return;
    *(posts->first ? &posts->last->next : &posts->first) = more->first;
    posts->last = more->last;
    if (!posts->pending) posts->pending = more->first;
}

/// The first request that is not complete, or NULL.
static inline lad_request *lad_pending_request(lad_posts *posts) {
    while (posts->pending && posts->pending->handle == MPI_REQUEST_NULL) posts->pending = posts->pending->next;
    return posts->pending;
}

/// Arrays as MPI_Waitsome wants them. A handle is a copy of its request's, or MPI_REQUEST_NULL.
typedef struct {
    lad_request **requests;
    MPI_Request *handles;
    MPI_Status *statuses;
    int *indices;
} lad_request_set;

/// Completes those of n requests that are ready; with `wait`, at least one. Returns their number, and leaves their
/// positions in set.indices. At least one of the n must be active.
int lad_complete_some(lad_request_set set, int n, bool wait);

static inline void lad_begin_completion(lad_request_set set, int n) {
    for (int i = 0; i < n; i++) set.statuses[i].MPI_ERROR = MPI_SUCCESS;
    lad_guard = LAD_INSIDE;
}

/// MPICH raises the errors of these calls on MPI_COMM_WORLD, whatever the request's communicator.
static inline lad_handling lad_end_completion(void) {
    const bool caught = lad_guard == LAD_CAUGHT;
    lad_guard = LAD_OUTSIDE;
    return caught ? LAD_UNHANDLED : LAD_ON_OPEN_MPI ? LAD_HANDLED : LAD_HANDLED_ON_WORLD;
}

/// Under MPI_THREAD_MULTIPLE, Open MPI's MPI_Waitall never returns if a request has failed before the call.
static inline bool lad_may_wait_for_all(void) { return !(LAD_ON_OPEN_MPI && lad_library.threaded); }

/// MPI_Waitall on the handles alone. Returns MPI's code.
static inline int lad_wait_for_all(lad_request_set set, int n, lad_handling *handled) {
    lad_begin_completion(set, n);
    const int code = lad_mpi_code(MPI_Waitall(n, set.handles, set.statuses));
    *handled = lad_end_completion();
    return code;
}

/// Puts each request's result in its status, whatever the code was. It is MPI_ERR_PENDING for one that is still active.
void lad_explain_wait_for_all(lad_request_set set, int n, int code);

void lad_note_completion(lad_request *request, const MPI_Status *status, lad_handling handled);

/// Returns whether the request is complete.
bool lad_complete_request(lad_request *request, bool wait);

/// Returns whether all are.
static inline bool lad_complete_posts(lad_posts *posts, bool wait) {
    for (lad_request *request; (request = lad_pending_request(posts));)
        if (!lad_complete_request(request, wait)) return false;
    return true;
}

/// For a complete request. Sets the last error if it failed.
static inline lad_err lad_request_result(const lad_request *request) {
    return request->code == MPI_SUCCESS ? LAD_OK : lad_mpi_failure(request->code, request->handled);
}

/// The first failure among complete requests.
static inline lad_err lad_posts_result(const lad_posts *posts) {
    for (const lad_request *request = posts->first; request; request = request->next)
        LAD_TRY(lad_request_result(request));
    return LAD_OK;
}

/// Withdraws the receives that are not complete. They must still be completed.
lad_err lad_cancel_posts(lad_posts *posts);

/// LAD_ERR_CANCELLED, without a message, for a complete receive that was withdrawn.
lad_err lad_check_not_withdrawn(const lad_request *request);

#endif
