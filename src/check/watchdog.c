#include "check/watchdog.h"

#include "base/warning.h"

#include <sched.h>

/// A look yields the core, which takes longer than a message does.
enum { POLLS_PER_LOOK = 1024, SECONDS_TO_WARNING = 60 };

static double limit(void) { return lad_may_give_up() ? lad_settings.timeout : (double)SECONDS_TO_WARNING; }

bool lad_watchdog_expired(lad_watchdog *watchdog) {
    if (++watchdog->polls % POLLS_PER_LOOK) return false;
    sched_yield();
    const double now = MPI_Wtime();
    if (watchdog->polls == POLLS_PER_LOOK) watchdog->since = now;
    if (watchdog->warned || now - watchdog->since < limit()) return false;
    return watchdog->warned = true;
}

lad_err lad_watchdog_report(lad_check_state *state, const char *site, const char *call, const char *waiting_for) {
    const lad_phrase instead = lad_describe_waiting_message(state);
    char problem[384];
    lad_text text = lad_text_in(problem, sizeof problem);
    lad_print(&text, "after %g s, still waiting for %s%s%s", limit(), waiting_for, *instead.text ? "; " : "",
              instead.text);
    LAD_REQUIRE(!lad_may_give_up(), LAD_ERR_TIMEOUT, "%s", problem);
    lad_print_warning(site, call, state->rank, problem);
    return LAD_OK;
}
