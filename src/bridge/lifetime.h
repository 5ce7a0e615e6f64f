/* Starting on MPI at the first call, and clearing up when MPI ends. */
#ifndef LAD_BRIDGE_LIFETIME_H
#define LAD_BRIDGE_LIFETIME_H

#include "bridge/guard.h"

/// Starts Lading unless it runs. `comm` is the call's communicator, or MPI_COMM_NULL. One that exists without
/// MPI_Init shows that the program uses MPI Sessions.
lad_err lad_library_start(MPI_Comm comm);

/// Every call that needs MPI, and has no communicator, starts with this.
static inline lad_err lad_library_ready(void) {
    const bool running = atomic_load_explicit(&lad_library.stage, memory_order_acquire) == LAD_RUNNING;
    return running ? LAD_OK : lad_library_start(MPI_COMM_NULL);
}

/// Calls MPI_Init_thread and starts Lading.
lad_err lad_start_mpi(int *argc, char ***argv, int threads);

/// Whether that was done. Lading's clean-up hook then runs after all of the program's.
bool lad_started_mpi(void);

/// Refuses a call on MPI_COMM_WORLD or MPI_COMM_SELF while they do not exist.
lad_err lad_check_world(void);

/// What a higher layer does when MPI ends. Either function may be NULL.
typedef struct lad_end_hook {
    void (*finalizing)(void); ///< when MPI_Finalize reaches Lading; more calls may follow
    void (*ending)(void);     ///< when none can; it never runs where MPI gives no such moment
    struct lad_end_hook *next;
    atomic_bool added;
} lad_end_hook;

/// Adds a static hook, once. The latest runs first.
void lad_at_end(lad_end_hook *hook);

#endif
