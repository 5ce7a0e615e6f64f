/* Calling MPI, and handing failures to the right error handler exactly once.
 *
 * MPI's fatal handler would end the job before Lading could name the line. So Lading stands in for it on
 * MPI_COMM_WORLD, from which other communicators inherit it. The stand-in lets a failure inside LAD_MPI
 * return, and ends the job on any other, as MPI's own would. */
#ifndef LAD_BRIDGE_GUARD_H
#define LAD_BRIDGE_GUARD_H

#include "bridge/library.h"

typedef enum { LAD_OUTSIDE, LAD_INSIDE, LAD_CAUGHT } lad_guard_state;

/* A shared library pays a call for a thread-local variable, so the guard is one only where threads may call MPI at
 * once. */
extern lad_guard_state lad_serial_guard __attribute__((visibility("hidden")));
lad_guard_state *lad_thread_guard(void) __attribute__((const, visibility("hidden")));
#define lad_guard (*(__builtin_expect(lad_library.threaded, 0) ? lad_thread_guard() : &lad_serial_guard))

/// Which of the program's error handlers MPI has called for a failure.
typedef enum { LAD_UNHANDLED, LAD_HANDLED, LAD_HANDLED_ON_WORLD } lad_handling;

/// Sets the last error from an MPI code, and returns Lading's, which is never LAD_OK.
lad_err lad_mpi_failure(int mpi_code, lad_handling handled);

/// What the stand-in was last called with.
extern _Thread_local int lad_caught_code;

/// Whether the MPI call just made inside the guard has failed, whatever it returned: see lad_library.hides_errors.
static inline bool lad_was_caught(const lad_guard_state *guard) {
    return LAD_MAY_HIDE_ERRORS && __builtin_expect(*guard == LAD_CAUGHT, 0);
}

/// That call's true result.
static inline int lad_mpi_code(int returned) {
    return lad_was_caught(&lad_guard) && returned == MPI_SUCCESS ? lad_caught_code : returned;
}

/// For a call that has failed, whatever it returned.
lad_err lad_mpi_failed(int returned);

static inline lad_err lad_mpi_result(lad_guard_state *guard, int returned) {
    if (__builtin_expect(returned != MPI_SUCCESS, 0) || lad_was_caught(guard)) {
        const lad_err err = lad_mpi_failed(returned);
        return err ? err : LAD_ERR_MPI;
    }
    *guard = LAD_OUTSIDE;
    return LAD_OK;
}

/// Makes an MPI call, and gives a lad_err. `serial` is a constant, for paths that threads never take.
#define LAD_MPI_AS(serial, call) (*LAD_GUARD_AS(serial) = LAD_INSIDE, lad_mpi_result(LAD_GUARD_AS(serial), call))
#define LAD_GUARD_AS(serial) ((serial) ? &lad_serial_guard : &lad_guard)
#define LAD_MPI(call) LAD_MPI_AS(false, call)
#define LAD_TRY_MPI(call) LAD_TRY(LAD_MPI(call))

/// NULL, or what has more to say when a message too long for one of the program's own MPI calls ends the job.
extern void (*lad_on_plain_truncation)(void);

lad_err lad_guard_install(void);
void lad_guard_remove(void);

/// Makes failures on a private communicator come back unhandled.
lad_err lad_guard_comm(MPI_Comm comm);

bool lad_has_own_handler(MPI_Comm comm);

/// Whether a failure on this communicator would reach the program's handler, but not Lading.
static inline bool lad_hides_errors(MPI_Comm comm) {
    return LAD_MAY_HIDE_ERRORS && __builtin_expect(lad_library.hides_errors, 0) && lad_has_own_handler(comm);
}

/// Puts the stand-in on such a communicator, until lad_restore_handler gets what this returns. Among threads it
/// does nothing, since the others' calls must find the program's handler.
MPI_Errhandler lad_suspend_handler(MPI_Comm comm);
void lad_restore_handler(MPI_Comm comm, MPI_Errhandler handler);

/// The same for a window. The first tests for itself whether errors would be hidden.
MPI_Errhandler lad_suspend_window_handler(MPI_Win win);
void lad_restore_window_handler(MPI_Win win, MPI_Errhandler handler);

/// Whether an error that is raised on the communicator ends the job.
bool lad_errors_are_fatal(MPI_Comm comm);

/// Adds the call to the last error's message, and follows the communicator's or the window's error handler.
/// Where there is none, because MPI is not running, it prints the message and exits.
lad_err lad_raise(lad_err code, MPI_Comm comm, const char *site, const char *call);
lad_err lad_raise_on_window(lad_err code, MPI_Win win, const char *site, const char *call);

#endif
