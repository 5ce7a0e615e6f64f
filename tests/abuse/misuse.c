/* Makes every call where it cannot work. */
#include "calls.h"

#include "support/test.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void check_message(const call *c, const char *message, const char *cause) {
    char name[64];
    (void)snprintf(name, sizeof name, "%s%s", c->name, strstr(message, " on rank 0: ") ? " on rank 0: " : ": ");
    check_that(strstr(message, cause) && (c->kind == NO_HANDLER || strstr(message, name)), __FILE__, __LINE__, c->name,
               message);
}

static void must_return(const call *c, lad_err code, const char *cause) {
    check_that(c->fails() && lad_last_error()->code == code && outputs_are_intact(), __FILE__, __LINE__, c->name,
               cause);
    check_message(c, lad_last_error()->message, cause);
}

/// MPICH 5 takes leave of its launcher at exit, which a forked child must not do in its parent's name.
static void skip_other_exit_handlers(int status, void *unused) { (void)unused, _exit(status); }

/// While MPI is not running, there is no error handler to follow.
static void must_exit(const call *c, const char *cause) {
    int ends[2], status = 0;
    char message[512] = "";
    if (!CHECK(pipe(ends) == 0)) return;
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        alarm(10);
        on_exit(skip_other_exit_handlers, NULL);
        c->fails();
        _exit(0);
    }
    close(ends[1]);
    CHECK(waitpid(child, &status, 0) == child && read(ends[0], message, sizeof message - 1) >= 0);
    close(ends[0]);
    check_that(WIFEXITED(status) && WEXITSTATUS(status) == 1, __FILE__, __LINE__, c->name, "must exit with status 1");
    check_message(c, message, cause);
}

static void without_mpi(bool has_ended, const char *cause) {
    for (const call *c = calls; c->name; c++) {
        if (c->kind == NO_HANDLER)
            must_return(c, LAD_ERR_STATE, cause);
        else if (has_ended || (c->kind != OPEN_WORK && c->kind != START))
            must_exit(c, cause);
    }
}

static void with_null_handles(void) {
    given_comm = MPI_COMM_NULL;
    for (const call *c = calls; c->name; c++) {
        if (c->kind == COMMUNICATOR) must_return(c, LAD_ERR_COMM, "the communicator is MPI_COMM_NULL");
        if (c->kind == WINDOW) must_return(c, LAD_ERR_COMM, "the window is MPI_WIN_NULL");
    }
    given_comm = MPI_COMM_WORLD;
    int cell;
    CHECK_FAILS(lad_win_adopt(given_comm, &cell, MPI_WIN_NULL), LAD_ERR_COMM, "the window is MPI_WIN_NULL");
}

/// Leaves a group and two plans open, and keeps the handle of a window, for the time after MPI.
static void forget_to_finish(void) {
    static int cells[4];
    CHECK_OK(lad_sendrecv(given_comm, lad_span(cells, 1), 0, lad_span(cells + 1, 1), 0, .async = &busy_group));
    CHECK_OK(lad_commit(given_comm, &idle_plan));
    CHECK_OK(lad_sendrecv(given_comm, lad_span(cells + 2, 1), 0, lad_span(cells + 3, 1), 0, .plan = &running_plan));
    CHECK_OK(lad_commit(given_comm, &running_plan));
    CHECK_OK(lad_start(&running_plan));

    void *memory;
    MPI_Win_allocate(sizeof cells, 1, MPI_INFO_NULL, given_comm, &memory, &given_win);
    MPI_Win win = given_win;
    MPI_Win_free(&win);
}

static void start_mpi(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
}

BEFORE_EACH(set_the_handles) {
    given_comm = MPI_COMM_WORLD;
    given_win = MPI_WIN_NULL;
}

TEST_ALONE(before_during_and_after_mpi) {
    without_mpi(false, "MPI has not been started: call lad_init or MPI_Init first");
    start_mpi();
    with_null_handles();
    forget_to_finish();
    MPI_Finalize();
    without_mpi(true, "MPI has been finalized");
}

/// With LADING_CHECK=yes.
TEST_ALONE(with_a_malformed_setting) {
    start_mpi();
    for (const call *c = calls; c->name; c++)
        if (c->kind != OPEN_WORK) must_return(c, LAD_ERR_SETTING, "LADING_CHECK is 'yes'");
    MPI_Finalize();
}
