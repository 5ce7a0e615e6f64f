#include "exec/leftovers.h"

#include "bridge/lifetime.h"
#include "check/open.h"
#include "check/state.h"

#include <stdio.h>
#include <stdlib.h>

static int world_rank = -1;

static void check_at_exit(void) {
    const lad_err err = lad_check_nothing_open();
    if (!err) return;
    lad_report(err, NULL, "lad_finalize", world_rank);
    (void)fprintf(stderr, "%s\n", lad_last_error()->message);
    (void)fflush(NULL);
    _Exit(EXIT_FAILURE);
}

/// If the program started MPI, its clean-up hooks may yet close what is open. A handler that returns can only be
/// called now, but ending the job can wait.
static bool waits_for_exit(void) {
    if (lad_started_mpi() || !lad_world_is_running() || !lad_errors_are_fatal(MPI_COMM_WORLD)) return false;
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    return atexit(check_at_exit) == 0;
}

lad_err lad_check_leftovers(void) {
    const lad_err open = lad_check_nothing_open();
    if (open && !waits_for_exit()) return open;
    return open ? LAD_OK : lad_check_all_received(); // what is open may be about to take a message
}

static void check_alone(void) {
    const lad_err err = lad_check_leftovers();
    if (err) lad_raise(err, MPI_COMM_WORLD, NULL, "lad_finalize");
}

static lad_end_hook hook = {.finalizing = check_alone};

void lad_watch_leftovers(void) { lad_at_end(&hook); }

void lad_watch_leftovers_with(void (*instead)(void)) {
    hook.finalizing = instead;
    lad_watch_leftovers();
}
