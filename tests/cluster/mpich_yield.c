/* Preloaded by the launcher under MPICH_YIELD=1. MPICH spins while it waits, so where ranks outnumber the cores every
 * message costs a time slice. Its progress loop polls UCX, and this gives up the core when that has nothing to do. */
#include "hidden.h"

#include <sched.h>

unsigned ucp_worker_progress(void *worker) {
    static unsigned (*_Atomic progress)(void *worker);
    static _Thread_local unsigned idle;
    if (!progress) progress = HIDDEN(ucp_worker_progress);
    const unsigned events = progress(worker);
    if (!events && ++idle % 16 == 0) sched_yield();
    return events;
}
