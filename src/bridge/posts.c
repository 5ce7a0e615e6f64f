/* Every request is completed by MPI_Waitsome or MPI_Testsome. Unlike MPI_Wait, they put each request's code in its
 * status, where it is found even if the library hides the failure from the caller. */
#include "bridge/posts.h"

/// MPICH raises the errors of these calls on MPI_COMM_WORLD, whatever the request's communicator.
static lad_handling completion_handling(void) {
    if (lad_guard == LAD_CAUGHT) return LAD_UNHANDLED;
    return LAD_ON_OPEN_MPI ? LAD_HANDLED : LAD_HANDLED_ON_WORLD;
}

static bool names_requests(int code) {
    int error_class = MPI_ERR_IN_STATUS;
    if (code != MPI_SUCCESS) MPI_Error_class(code, &error_class);
    return error_class == MPI_ERR_IN_STATUS;
}

/// For a failure that names no request.
static int blame_oldest(lad_request_set set, int code) {
    int oldest = 0;
    while (!set.requests[oldest]) oldest++;
    set.indices[0] = oldest;
    set.statuses[0].MPI_ERROR = code;
    return 1;
}

int lad_complete_some(lad_request_set set, int n, bool wait) {
    int done = 0;
    for (int i = 0; i < n; i++) set.statuses[i].MPI_ERROR = MPI_SUCCESS;
    lad_guard = LAD_INSIDE;
    const int code = lad_mpi_code(wait ? MPI_Waitsome(n, set.handles, &done, set.indices, set.statuses)
                                       : MPI_Testsome(n, set.handles, &done, set.indices, set.statuses));
    const lad_handling handled = completion_handling();
    lad_guard = LAD_OUTSIDE;
    if (!names_requests(code)) done = blame_oldest(set, code);
    for (int k = 0; k < done; k++) {
        lad_request *request = set.requests[set.indices[k]];
        request->handle = set.handles[set.indices[k]] = MPI_REQUEST_NULL;
        request->status = set.statuses[k];
        request->code = set.statuses[k].MPI_ERROR;
        request->handled = handled;
    }
    return done;
}

bool lad_complete_request(lad_request *request, bool wait) {
    int index;
    return request->handle == MPI_REQUEST_NULL ||
           lad_complete_some((lad_request_set){&request, &request->handle, &request->status, &index}, 1, wait) > 0;
}

lad_err lad_cancel_posts(lad_posts *posts) {
    for (lad_request *request = posts->pending; request; request = request->next) {
        if (request->handle == MPI_REQUEST_NULL || !request->may_cancel || request->cancelled) continue;
        request->cancelled = true;
        LAD_TRY_MPI(MPI_Cancel(&request->handle));
    }
    return LAD_OK;
}
