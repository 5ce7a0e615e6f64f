/* Every request is completed by MPI_Waitsome, MPI_Testsome or MPI_Waitall. Unlike MPI_Wait, they put each request's
 * code in its status, where it is found even if the library hides the failure from the caller. */
#include "bridge/posts.h"

#include "bridge/ulfm.h"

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

void lad_note_completion(lad_request *request, const MPI_Status *status, lad_handling handled) {
    if (status->MPI_ERROR) lad_withdraw_stranded(&request->handle, status->MPI_ERROR);
    request->handle = MPI_REQUEST_NULL;
    request->status = *status;
    request->code = status->MPI_ERROR;
    request->handled = handled;
}

int lad_complete_some(lad_request_set set, int n, bool wait) {
    int done = 0;
    lad_begin_completion(set, n);
    const int code = lad_mpi_code(wait ? MPI_Waitsome(n, set.handles, &done, set.indices, set.statuses)
                                       : MPI_Testsome(n, set.handles, &done, set.indices, set.statuses));
    const lad_handling handled = lad_end_completion();
    if (!names_requests(code)) done = blame_oldest(set, code);
    for (int k = 0; k < done; k++) {
        set.handles[set.indices[k]] = MPI_REQUEST_NULL;
        lad_note_completion(set.requests[set.indices[k]], &set.statuses[k], handled);
    }
    return done;
}

void lad_explain_wait_for_all(lad_request_set set, int n, int code) {
    for (int i = 0; i < n && !names_requests(code); i++)
        set.statuses[i].MPI_ERROR = !i ? code : set.handles[i] == MPI_REQUEST_NULL ? MPI_SUCCESS : MPI_ERR_PENDING;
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

lad_err lad_check_not_withdrawn(const lad_request *request) {
    int cancelled = 0;
    if (request->cancelled && !request->code) LAD_TRY_MPI(MPI_Test_cancelled(&request->status, &cancelled));
    return cancelled ? LAD_ERR_CANCELLED : LAD_OK;
}
