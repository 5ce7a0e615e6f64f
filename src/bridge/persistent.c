#include "bridge/persistent.h"

static void free_request(void *handle) {
    if (*(MPI_Request *)handle != MPI_REQUEST_NULL && lad_mpi_is_running()) MPI_Request_free(handle);
}

lad_err lad_renew_persistent(const lad_posts *posts, MPI_Request **handle) {
    if (*handle) {
        free_request(*handle);
        return LAD_OK;
    }
    MPI_Request *made = lad_arena_alloc(posts->arena, 1, sizeof(MPI_Request));
    LAD_GOT(made);
    *made = MPI_REQUEST_NULL;
    LAD_TRY(lad_arena_defer(posts->arena, free_request, made));
    *handle = made;
    return LAD_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI 4 writes it
lad_err lad_persist_barrier(const lad_posts *posts, MPI_Request *handle) {
#if LAD_HAVE_PERSISTENT
    return LAD_MPI(MPI_Barrier_init(posts->comm, MPI_INFO_NULL, handle));
#else
    return (void)posts, (void)handle, LAD_ERR_UNSUPPORTED;
#endif
}
