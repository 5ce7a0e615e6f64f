#include "profile/calls.h"

#include "profile/report.h"
#include "profile/trace.h"

void lad_count_call(lad_row *row, const lad_usage *usage) {
    const uint64_t end = lad_clock();
    lad_report_at_end(usage->start);
    if (!row) return;
    lad_add_to_row(row, usage, end);
    if (*lad_settings.trace_path) lad_add_event(row, usage, end);
}

void lad_enter_call(void) {
    lad_usage *usage = lad_thread_usage();
    if (!usage->depth++) *usage = (lad_usage){.depth = 1, .start = lad_clock()};
}

lad_err lad_leave_call(lad_err outcome, const char *site, const char *name) {
    lad_usage *usage = lad_thread_usage();
    if (!--usage->depth && outcome != LAD_DECLINED) lad_count_call(lad_row_at(site, name), usage);
    return outcome;
}

lad_err lad_leave_collective(lad_err outcome, MPI_Comm comm, const char *site, const char *name) {
    lad_leave_call(outcome, site, name);
    if (outcome != LAD_DECLINED) lad_report_with(comm);
    return outcome;
}
