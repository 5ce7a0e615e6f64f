/* Preloaded by the launcher, so that MPICH before 4.2 does not hang in MPI_Finalize over UCX's TCP.
 *
 * There a rank closes its connections, which takes an answer from each peer, and then waits in read() for mpiexec's
 * barrier. It answers nobody while it waits, so a slower rank never gets that far. This makes it go on answering. */
#include "hidden.h"

#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static void *worker;
static unsigned (*progress)(void *worker);
static _Thread_local bool closing;

int ucp_worker_create(void *context, const void *parameters, void **made) {
    const int status = HIDDEN(ucp_worker_create)(context, parameters, made);
    if (status == 0 && !worker) worker = *made;
    progress = __extension__(unsigned (*)(void *)) dlsym(RTLD_NEXT, "ucp_worker_progress");
    return status;
}

void *ucp_disconnect_nb(void *endpoint) {
    closing = true;
    return HIDDEN(ucp_disconnect_nb)(endpoint);
}

void ucp_worker_destroy(void *destroyed) {
    closing = false;
    HIDDEN(ucp_worker_destroy)(destroyed);
}

static bool leads_to_mpiexec(int fd) {
    const char *number = getenv("PMI_FD");
    return number && strtol(number, NULL, 10) == fd;
}

ssize_t read(int fd, void *buf, size_t nbytes) {
    if (closing && leads_to_mpiexec(fd)) {
        while (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 1) == 0) progress(worker);
    }
    return HIDDEN(read)(fd, buf, nbytes);
}
