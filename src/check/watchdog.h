/* Telling a hang from a wait. */
#ifndef LAD_CHECK_WATCHDOG_H
#define LAD_CHECK_WATCHDOG_H

#include "base/settings.h"
#include "check/state.h"

/// Zero it when a call starts to wait.
typedef struct {
    unsigned polls;
    bool warned;
    double since;
} lad_watchdog;

/// Call it after each poll that found nothing. It is true once, when the call has waited too long.
bool lad_watchdog_expired(lad_watchdog *watchdog);

/// Whether a wait can end in an error, with MPI still at work on its memory.
static inline bool lad_may_give_up(void) { return lad_settings.check && lad_settings.timeout > 0; }

/// Says what an overdue call is waiting for: as an error if LADING_TIMEOUT is set, and otherwise as a warning.
lad_err lad_watchdog_report(lad_check_state *state, const char *site, const char *call, const char *waiting_for);

#endif
