/* MPI 4's persistent collectives. A small one takes about half the time of the same as a new request. */
#ifndef LAD_BRIDGE_PERSISTENT_H
#define LAD_BRIDGE_PERSISTENT_H

#include "bridge/posts.h"

/* They are used only in the libraries where the tests have found them right. */
#if (defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5) || (defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 40300000)
#define LAD_HAVE_PERSISTENT 1
#define LAD_INIT_NAMED(Name, name, ...) LAD_MPI(MPI_##Name##_init(__VA_ARGS__, posts->comm, MPI_INFO_NULL, handle))
#else
#define LAD_HAVE_PERSISTENT 0
#define LAD_INIT_NAMED(Name, name, ...) ((void)posts, (void)handle, (lad_err)LAD_ERR_UNSUPPORTED)
#endif

/// A persistent request is tied to its addresses, and lad_rebind is local. So its data is always staged, which pays
/// only for a small block. All ranks must give the same size.
static inline bool lad_should_persist(const lad_posts *posts, size_t block) {
    enum { LARGEST = 1024 };
    return LAD_HAVE_PERSISTENT && !posts->inter && block && block <= LARGEST && block <= lad_library.count_limit;
}

/// Local. Makes room for a request, or frees what an earlier commit has left there. The request is freed with the
/// arena.
lad_err lad_renew_persistent(const lad_posts *posts, MPI_Request **handle);

/// Collective.
lad_err lad_persist_barrier(const lad_posts *posts, MPI_Request *handle);

static inline lad_err lad_start_persistent(lad_posts *posts, lad_request *request, MPI_Request *handle) {
    LAD_TRY_MPI(MPI_Start(handle));
    *lad_add_request(posts, request) = *handle;
    return LAD_OK;
}

#endif
