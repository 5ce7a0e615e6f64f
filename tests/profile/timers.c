#include "support/job.h"

#include <string.h>

TEST(timers_must_nest) {
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    CHECK_FAILS(lad_timer_stop("outer"), LAD_ERR_STATE, "no timer 'outer' is running");
    CHECK_OK(lad_timer_start("outer"));
    CHECK_FAILS(lad_timer_start("outer"), LAD_ERR_STATE, "'outer' is still running since timers.c:");
    CHECK_OK((lad_timer_start)("inner", NULL));
    CHECK_FAILS(lad_timer_stop("outer"), LAD_ERR_STATE, "stop the timer 'inner' first");
    CHECK_OK(lad_timer_stop("inner"));
    CHECK_OK(lad_timer_stop("outer"));
}

TEST(timers_have_limits) {
    char name[65] = {0};
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    CHECK_FAILS(lad_timer_start(NULL), LAD_ERR_ARG, "name is NULL");
    CHECK_FAILS(lad_timer_stop(""), LAD_ERR_ARG, "name is empty");
    memset(name, 'x', 64);
    CHECK_FAILS(lad_timer_start(name), LAD_ERR_LIMIT, "64 bytes, but the most is 63");
    for (int i = 0; i < 32; i++) CHECK_OK(lad_timer_start(name + 1 + i));
    CHECK_FAILS(lad_timer_start("y"), LAD_ERR_LIMIT, "32 timers are running");
    for (int i = 32; i--;) CHECK_OK(lad_timer_stop(name + 1 + i));
}
