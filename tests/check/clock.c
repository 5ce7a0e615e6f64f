#include "clock.h"

#include "support/check.h"

static const double timeout = 0.3, tick = 1.0 / 32;

static double now, started;
static bool runs, (*awaited)(void);

/// Each reading is one tick later than the last.
double MPI_Wtime(void) {
    if (awaited && awaited()) awaited = NULL;
    if (runs && !awaited) now += tick;
    return now;
}

void clock_start(bool (*is_ready)(void)) {
    runs = true;
    awaited = is_ready;
    started = now;
}

lad_err clock_stop(lad_err err) {
    runs = false;
    awaited = NULL;
    if (err == LAD_ERR_TIMEOUT) CHECK(now - started >= timeout && now - started < 2 * timeout);
    return err;
}
