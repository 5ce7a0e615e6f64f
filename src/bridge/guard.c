#include "bridge/guard.h"

#include "bridge/ulfm.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

lad_guard_state lad_serial_guard;
_Thread_local int lad_caught_code;
void (*lad_on_plain_truncation)(void);

static _Thread_local lad_handling last_handled; ///< of the last error that has an MPI code

static MPI_Errhandler stand_in = MPI_ERRHANDLER_NULL;

static const struct {
    lad_err code;
    int mpi_class;
} classes[] = {
    {LAD_OK, MPI_SUCCESS},
    {LAD_ERR_ARG, MPI_ERR_ARG},
    {LAD_ERR_BUFFER, MPI_ERR_BUFFER},
    {LAD_ERR_SIZE, MPI_ERR_COUNT},
    {LAD_ERR_TRUNCATE, MPI_ERR_TRUNCATE},
    {LAD_ERR_TYPE, MPI_ERR_TYPE},
    {LAD_ERR_INDEX, MPI_ERR_ARG},
    {LAD_ERR_OVERFLOW, MPI_ERR_COUNT},
    {LAD_ERR_OVERLAP, MPI_ERR_BUFFER},
    {LAD_ERR_RANGE, MPI_ERR_CONVERSION},
    {LAD_ERR_LIMIT, MPI_ERR_ARG},
    {LAD_ERR_NO_MEMORY, MPI_ERR_NO_MEM},
    {LAD_ERR_COMM, MPI_ERR_COMM},
    {LAD_ERR_RANK, MPI_ERR_RANK},
    {LAD_ERR_TAG, MPI_ERR_TAG},
    {LAD_ERR_OP, MPI_ERR_OP},
    {LAD_ERR_FILE, MPI_ERR_IO},
    {LAD_ERR_UNSUPPORTED, MPI_ERR_UNSUPPORTED_OPERATION},
#if LAD_HAVE_ULFM
    {LAD_ERR_PEER_FAILED, MPIX_ERR_PROC_FAILED},
    {LAD_ERR_PEER_FAILED, MPIX_ERR_PROC_FAILED_PENDING},
    {LAD_ERR_REVOKED, MPIX_ERR_REVOKED},
#endif
};
enum { CLASSES = sizeof classes / sizeof *classes };

lad_guard_state *lad_thread_guard(void) {
    static _Thread_local lad_guard_state own;
    return &own;
}

int lad_error_class(lad_err code) {
    for (int i = 0; i < CLASSES; i++)
        if (classes[i].code == code) return classes[i].mpi_class;
    return MPI_ERR_OTHER;
}

lad_err lad_mpi_failure(int mpi_code, lad_handling handled) {
    last_handled = handled;
    lad_guard = LAD_OUTSIDE;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length, mpi_class = MPI_ERR_OTHER;
    MPI_Error_class(mpi_code, &mpi_class);
    MPI_Error_string(mpi_code, text, &length);
    for (char *newline = text; (newline = strchr(newline, '\n'));) *newline = ' ';

    lad_err code = LAD_ERR_MPI;
    for (int i = CLASSES - 1; i > 0; i--)
        if (classes[i].mpi_class == mpi_class) code = classes[i].code;
    lad_set_error(code, "MPI says: %s", text);
    lad_set_mpi_code(mpi_code);
    return code;
}

lad_err lad_mpi_failed(int returned) {
    return lad_mpi_failure(lad_mpi_code(returned), lad_guard == LAD_CAUGHT ? LAD_UNHANDLED : LAD_HANDLED);
}

static _Noreturn void end_job(void) {
    (void)fflush(stdout);
    if (lad_is_secondary()) nanosleep(&(struct timespec){.tv_sec = 5}, NULL); // the other rank ends the job meanwhile
    (void)fprintf(stderr, "%s\n", lad_last_error()->message);
    if (lad_world_is_running()) {
        // Launchers drop output that they have not yet read when the job is aborted.
        // After a timeout, the other waiting ranks get time to say where they are.
        nanosleep(&(struct timespec){.tv_sec = lad_last_error()->code == LAD_ERR_TIMEOUT, .tv_nsec = 100000000}, NULL);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE); // on any other, MPICH spares the ranks that are outside MPI
    }
    exit(EXIT_FAILURE); // NOLINT(concurrency-mt-unsafe)
}

static bool is_in_status(int mpi_code) {
    int mpi_class;
    return MPI_Error_class(mpi_code, &mpi_class) == MPI_SUCCESS && mpi_class == MPI_ERR_IN_STATUS;
}

static void on_mpi_error(MPI_Comm *comm, int *mpi_code, ...) { // NOLINT(readability-non-const-parameter): MPI's type
    (void)comm;
    if (lad_guard != LAD_OUTSIDE) {
        lad_guard = LAD_CAUGHT;
        lad_caught_code = *mpi_code;
        return;
    }
    const lad_err err = lad_mpi_failure(*mpi_code, LAD_UNHANDLED);
    lad_report(err, NULL, "an MPI call outside Lading", -1);
    // A call that completes several requests does not say what was wrong.
    if (lad_on_plain_truncation && (err == LAD_ERR_TRUNCATE || is_in_status(*mpi_code))) lad_on_plain_truncation();
    end_job();
}

static bool is_fatal(MPI_Errhandler handler) {
#if MPI_VERSION >= 4
    if (handler == MPI_ERRORS_ABORT) return true;
#endif
    return handler == MPI_ERRORS_ARE_FATAL || handler == stand_in;
}

lad_err lad_guard_comm(MPI_Comm comm) { return LAD_MPI(MPI_Comm_set_errhandler(comm, stand_in)); }

/// Whether MPI_COMM_WORLD has this handler.
static bool world_has(MPI_Errhandler handler) {
    MPI_Errhandler present;
    if (lad_library.in_session) return false;
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &present);
    const bool same = present == handler;
    MPI_Errhandler_free(&present);
    return same;
}

lad_err lad_guard_install(void) {
    LAD_TRY_MPI(MPI_Comm_create_errhandler(on_mpi_error, &stand_in));
    return world_has(MPI_ERRORS_ARE_FATAL) ? lad_guard_comm(MPI_COMM_WORLD) : LAD_OK;
}

void lad_guard_remove(void) {
    if (world_has(stand_in)) MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&stand_in);
}

static bool is_own(MPI_Errhandler handler) { return !is_fatal(handler) && handler != MPI_ERRORS_RETURN; }

static bool handler_is(bool (*test)(MPI_Errhandler), MPI_Comm comm) {
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(comm, &handler);
    const bool passes = test(handler);
    MPI_Errhandler_free(&handler);
    return passes;
}

bool lad_has_own_handler(MPI_Comm comm) { return handler_is(is_own, comm); }

bool lad_errors_are_fatal(MPI_Comm comm) { return handler_is(is_fatal, comm); }

MPI_Errhandler lad_suspend_handler(MPI_Comm comm) {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    if (lad_library.threaded) return handler;
    MPI_Comm_get_errhandler(comm, &handler);
    MPI_Comm_set_errhandler(comm, stand_in);
    return handler;
}

void lad_restore_handler(MPI_Comm comm, MPI_Errhandler handler) {
    if (handler == MPI_ERRHANDLER_NULL) return;
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
}

MPI_Errhandler lad_suspend_window_handler(MPI_Win win) {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    if (!lad_library.hides_errors || lad_library.threaded) return handler;
    MPI_Win_get_errhandler(win, &handler);
    if (is_own(handler))
        MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    else
        MPI_Errhandler_free(&handler);
    return handler;
}

void lad_restore_window_handler(MPI_Win win, MPI_Errhandler handler) {
    if (handler == MPI_ERRHANDLER_NULL) return;
    if (win != MPI_WIN_NULL) MPI_Win_set_errhandler(win, handler);
    MPI_Errhandler_free(&handler);
    last_handled = LAD_UNHANDLED;
}

/// Ends the job if `handler` says so. Otherwise returns whether it has yet to be called.
static bool must_call(MPI_Errhandler handler) {
    if (is_fatal(handler)) end_job();
    const lad_handling handled = lad_last_error()->mpi_code ? last_handled : LAD_UNHANDLED;
    const bool called = handled == LAD_HANDLED || (handled == LAD_HANDLED_ON_WORLD && world_has(handler));
    MPI_Errhandler_free(&handler);
    return !called;
}

/// A failure that MPI found reaches the handler with MPI's own code.
static int code_for_handler(lad_err code) {
    return lad_last_error()->mpi_code ? lad_last_error()->mpi_code : lad_error_class(code);
}

lad_err lad_raise(lad_err code, MPI_Comm comm, const char *site, const char *call) {
    if (lad_is_no_comm(comm)) comm = MPI_COMM_WORLD;
    if (lad_is_predefined(comm) ? !lad_world_is_running() : !lad_mpi_is_running()) {
        lad_report(code, site, call, -1);
        end_job();
    }
    int rank = -1;
    MPI_Errhandler handler = MPI_ERRORS_ARE_FATAL;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_get_errhandler(comm, &handler);
    lad_report(code, site, call, rank);
    if (must_call(handler)) MPI_Comm_call_errhandler(comm, code_for_handler(code));
    return code;
}

lad_err lad_raise_on_window(lad_err code, MPI_Win win, const char *site, const char *call) {
    if (lad_is_no_window(win) || !lad_mpi_is_running()) return lad_raise(code, MPI_COMM_NULL, site, call);
    int rank = -1;
    MPI_Group group;
    MPI_Errhandler handler = MPI_ERRORS_ARE_FATAL;
    MPI_Win_get_group(win, &group);
    MPI_Group_rank(group, &rank);
    MPI_Group_free(&group);
    MPI_Win_get_errhandler(win, &handler);
    lad_report(code, site, call, rank);
    if (must_call(handler)) MPI_Win_call_errhandler(win, code_for_handler(code));
    return code;
}
