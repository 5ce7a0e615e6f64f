#include "profile/report.h"

#include "base/warning.h"
#include "bridge/lifetime.h"
#include "profile/json.h"
#include "profile/table.h"
#include "profile/trace.h"

#include <stdlib.h>
#include <unistd.h>

static _Atomic uint64_t began;
static atomic_bool together;

static lad_err form_team(lad_team *team) {
    int size = 0;
    *team = (lad_team){MPI_COMM_NULL, 0, 1, (int)getpid(), false};
    if (lad_library.in_session) return LAD_OK;
    LAD_TRY_MPI(MPI_Comm_rank(MPI_COMM_WORLD, &team->own_number));
    LAD_TRY_MPI(MPI_Comm_size(MPI_COMM_WORLD, &size));
    team->is_whole_job = size == 1 || (together && !lad_library.fault_tolerant);
    if (size == 1 || !team->is_whole_job) return LAD_OK;
    team->rank = team->own_number;
    team->size = size;
    return LAD_MPI(MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &team->comm));
}

static lad_err write_profile(const lad_team *team, uint64_t run) {
    lad_profile profile;
    lad_err err = lad_merge_profile(team, run, &profile);
    if (!err && team->rank == 0 && *lad_settings.profile_path)
        err = lad_store_profile(team, &profile);
    else if (!err && team->rank == 0)
        lad_print_profile(team, &profile);
    free(profile.rows.data);
    return err;
}

/// The job has its result by now, so nothing here is an error.
static void warn_of(lad_err err, const char *setting) {
    if (err) lad_print_warning(NULL, setting, -1, lad_last_error()->message);
}

static void report(void) {
    const uint64_t run = lad_clock() - began;
    lad_team team;
    const lad_err err = form_team(&team);
    warn_of(err, "LADING_PROFILE");
    if (err) return;
    if (lad_settings.profile) warn_of(write_profile(&team, run), "LADING_PROFILE");
    if (*lad_settings.trace_path) warn_of(lad_write_trace(&team), "LADING_TRACE");
    if (team.size > 1) MPI_Comm_free(&team.comm);
}

void lad_report_at_end(uint64_t now) {
    static lad_end_hook hook = {.finalizing = report};
    if (began) return;
    began = now;
    lad_at_end(&hook);
}

void lad_report_with(MPI_Comm comm) {
    int relation = MPI_UNEQUAL;
    if (together || lad_library.in_session) return;
    lad_report_at_end(lad_clock());
    if (!LAD_MPI(MPI_Comm_compare(comm, MPI_COMM_WORLD, &relation)) && relation != MPI_UNEQUAL) together = true;
}
