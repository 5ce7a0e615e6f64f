/* The program's own timers. Their nesting is checked whether or not a profile is taken. */
#include "base/options.h"
#include "base/site.h"
#include "base/warning.h"
#include "bridge/lifetime.h"
#include "profile/calls.h"
#include "profile/report.h"

#include <lading/runtime.h>

#include <string.h>

enum { MOST_TIMERS = 32, LONGEST_NAME = 63 };

typedef struct {
    char name[LONGEST_NAME + 1];
    const char *site;
    uint64_t start;
} timer;

static _Thread_local struct {
    int depth;
    timer stack[MOST_TIMERS];
} running;

static void warn_of_running_timers(void) {
    for (const timer *t = running.stack; t < running.stack + running.depth; t++)
        lad_print_warning(t->site, "lad_timer_start", -1,
                          lad_phrase_of("the timer '%s' is still running as MPI ends", t->name).text);
}

/// A timer needs no MPI, and may start before it. Once MPI runs, Lading must learn of its end.
static lad_err begin(const char *name) {
    static lad_end_hook hook = {.finalizing = warn_of_running_timers};
    LAD_TRY(lad_library.stage != LAD_RUNNING && lad_world_is_running() ? lad_library_ready() : lad_settings_load());
    lad_at_end(&hook);
    LAD_REQUIRE(name && *name, LAD_ERR_ARG, "the timer's name is %s", name ? "empty" : "NULL");
    return LAD_OK;
}

static const timer *find(const char *name) {
    for (int i = running.depth; i--;)
        if (strcmp(running.stack[i].name, name) == 0) return &running.stack[i];
    return NULL;
}

static lad_err start(const char *name, const char *site) {
    LAD_TRY(begin(name));
    const size_t length = strlen(name);
    const timer *same = find(name);
    LAD_REQUIRE(length <= LONGEST_NAME, LAD_ERR_LIMIT, "the timer's name has %zu bytes, but the most is %d", length,
                LONGEST_NAME);
    LAD_REQUIRE(!same, LAD_ERR_STATE, "the timer '%s' is still running since %s", name,
                lad_site_place(same->site).text);
    LAD_REQUIRE(running.depth < MOST_TIMERS, LAD_ERR_LIMIT, "%d timers are running, which is the most", MOST_TIMERS);
    timer *t = &running.stack[running.depth++];
    memcpy(t->name, name, length + 1);
    t->site = site;
    if (!lad_is_profiling()) return LAD_OK;
    t->start = lad_clock();
    lad_report_at_end(t->start);
    return LAD_OK;
}

static lad_err stop(const char *name) {
    LAD_TRY(begin(name));
    const timer *t = find(name);
    LAD_REQUIRE(t, LAD_ERR_STATE, "no timer '%.200s' is running in this thread", name);
    const timer *latest = &running.stack[running.depth - 1];
    LAD_REQUIRE(t == latest, LAD_ERR_STATE, "stop the timer '%s' first: it was started within '%s', at %s",
                latest->name, name, lad_site_place(latest->site).text);
    running.depth--;
    if (lad_is_profiling()) lad_count_call(lad_row_named(name, ""), &(lad_usage){.start = t->start});
    return LAD_OK;
}

static lad_err raise_locally(lad_err err, const char *site, const char *call) {
    return err ? lad_raise(err, MPI_COMM_NULL, site, call) : LAD_OK;
}

lad_err lad_timer_start(const char *name, const lad_timer_opts *opts) {
    LAD_OPTIONS(lad_timer_opts, o, opts);
    return raise_locally(o_error ? o_error : start(name, o.site), o.site, __func__);
}

lad_err lad_timer_stop(const char *name, const lad_timer_opts *opts) {
    LAD_OPTIONS(lad_timer_opts, o, opts);
    return raise_locally(o_error ? o_error : stop(name), o.site, __func__);
}
