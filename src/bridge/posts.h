/* The MPI calls of one operation, made either at once or as requests. */
#ifndef LAD_BRIDGE_POSTS_H
#define LAD_BRIDGE_POSTS_H

#include "base/memory.h"
#include "bridge/guard.h"

typedef struct {
    lad_arena *arena; ///< lives until the requests complete
    MPI_Comm comm;
    int rank, size, root;
    bool background;
    size_t count;
    MPI_Request *requests; ///< `pair`, unless more were reserved
    MPI_Request pair[2];
} lad_posts;

/// Makes room for n requests, before any is posted.
static inline lad_err lad_posts_reserve(lad_posts *posts, size_t n) {
    if (posts->background && n > 2) LAD_GOT(posts->requests = lad_arena_alloc(posts->arena, n, sizeof(MPI_Request)));
    return LAD_OK;
}

static inline MPI_Request *lad_next_request(lad_posts *posts) {
    posts->requests[posts->count] = MPI_REQUEST_NULL;
    return &posts->requests[posts->count++];
}

/// Makes the blocking or the non-blocking form of a call, whose last argument is the communicator.
#define LAD_POST(posts, blocking, nonblocking, ...)                                                \
    LAD_MPI((posts)->background ? nonblocking(__VA_ARGS__, (posts)->comm, lad_next_request(posts)) \
                                : blocking(__VA_ARGS__, (posts)->comm))

#endif
