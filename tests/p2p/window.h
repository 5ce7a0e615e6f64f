/* The window of the running case. */
#ifndef TESTS_P2P_WINDOW_H
#define TESTS_P2P_WINDOW_H

#include "ring.h"

static MPI_Win win;

static void open_window(lad_buf b) {
    CHECK_OK(lad_win_create(comm, b, &win));
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, win);
}

static void close_window(void) {
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    CHECK_OK(lad_win_free(&win));
    CHECK(win == MPI_WIN_NULL);
}

#endif
