/* Starting and ending, and questions about the job. */
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for on_exit

#include "base/settings.h"
#include "bridge/lifetime.h"
#include "check/tally.h"
#include "context/private.h"
#include "exec/checks.h"
#include "exec/leftovers.h"
#include "exec/run.h"
#include "profile/report.h"

#include <stdlib.h>

static unsigned depth;    ///< calls of lad_init that no lad_finalize has answered
static bool initialized;  ///< lad_init was called, and so on all ranks
static lad_err leftovers; ///< what the checks found in MPI_Finalize

static lad_err agree_on_leftovers(lad_operation *op) {
    LAD_TRY(lad_check_leftovers());
    return lad_agree(op);
}

/// The first meeting lets messages arrive, and finds ranks that are still in some other collective.
static void check_leftovers_together(void) {
    static const lad_kind meeting = {sizeof(lad_operation), .start = lad_agree, .collective = true},
                          search = {sizeof(lad_operation), .start = agree_on_leftovers, .collective = true};
    const lad_call call = {.name = "lad_finalize", .comm = MPI_COMM_WORLD};
    lad_operation op;
    if (lad_library.fault_tolerant) return; // some ranks may be gone, and their messages with them
    leftovers = lad_run(&meeting, &call, &op);
    if (leftovers) return;
    leftovers = lad_run(&search, &call, &op);
    const lad_err err = leftovers == LAD_ERR_TIMEOUT ? LAD_OK : lad_tally_end(!leftovers);
    if (err) leftovers = lad_raise(err, MPI_COMM_WORLD, NULL, call.name);
}

static lad_err begin_checks(void) {
    lad_context *world;
    lad_watch_leftovers_with(check_leftovers_together);
    LAD_TRY(lad_context_of(MPI_COMM_WORLD, &world));
    LAD_TRY(lad_make_private(world));
    return lad_tally_begin(world->private_comm, LAD_TALLY_TAG);
}

/// These settings change what ranks send each other.
static lad_err compare_settings(void) {
    enum { N = 5 };
    static const char *const names[N] = {"LADING_CHECK", "LADING_COUNT_LIMIT", "LADING_SHARED_RANKS", "LADING_PROFILE",
                                         "LADING_TRACE"};
    const int mine[N] = {lad_settings.check, (int)lad_settings.count_limit, (int)lad_settings.shared_ranks,
                         lad_settings.profile, *lad_settings.trace_path != 0};
    struct {
        int value, rank;
    } most[2 * N];
    int rank;
    LAD_TRY_MPI(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
    for (int i = 0; i < 2 * N; i++) {
        most[i].value = i < N ? mine[i] : -mine[i - N];
        most[i].rank = rank;
    }
    LAD_TRY_MPI(MPI_Allreduce(MPI_IN_PLACE, most, 2 * N, MPI_2INT, MPI_MAXLOC, MPI_COMM_WORLD));
    for (int i = 0; i < N; i++) {
        if (most[i].value == -most[N + i].value) continue;
        lad_set_error(LAD_ERR_SETTING, "%s is %d on rank %d but %d on rank %d: start all ranks with the same", names[i],
                      most[i].value, most[i].rank, -most[N + i].value, most[N + i].rank);
        if (rank) lad_mark_secondary();
        return LAD_ERR_SETTING;
    }
    return LAD_OK;
}

/// NULL for a number that is no level.
static const char *level_name(int level) {
    if (level == MPI_THREAD_SINGLE) return "SINGLE";
    if (level == MPI_THREAD_FUNNELED) return "FUNNELED";
    if (level == MPI_THREAD_SERIALIZED) return "SERIALIZED";
    return level == MPI_THREAD_MULTIPLE ? "MULTIPLE" : NULL;
}

static lad_err init(int *argc, char ***argv, int threads) {
    int started = 0, ended = 0, provided = MPI_THREAD_SINGLE;
    LAD_REQUIRE(level_name(threads), LAD_ERR_ARG, ".threads is %d, which is no MPI_THREAD_ level", threads);
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started && !ended) LAD_TRY(lad_start_mpi(argc, argv, threads));
    LAD_TRY(lad_library_ready());
    LAD_TRY(lad_check_world());
    if (!initialized) LAD_TRY(compare_settings());
    if (!initialized && lad_settings.check) LAD_TRY(begin_checks());
    if (lad_is_profiling()) lad_report_with(MPI_COMM_WORLD);
    initialized = true;
    depth++;
    LAD_TRY_MPI(MPI_Query_thread(&provided));
    LAD_REQUIRE(provided >= threads, LAD_ERR_UNSUPPORTED,
                "the thread level MPI_THREAD_%s was asked for, but MPI runs with MPI_THREAD_%s", level_name(threads),
                level_name(provided));
    return LAD_OK;
}

static lad_err raise_on_world(lad_err err, const char *site, const char *call) {
    return err ? lad_raise(err, MPI_COMM_WORLD, site, call) : LAD_OK;
}

lad_err lad_init(int *argc, char ***argv, const lad_init_opts *opts) {
    LAD_OPTIONS(lad_init_opts, o, opts);
    return raise_on_world(o_error ? o_error : init(argc, argv, o.threads ? o.threads : MPI_THREAD_SINGLE), o.site,
                          __func__);
}

static void finalize_if_running(void) {
    if (lad_library.stage == LAD_RUNNING) MPI_Finalize();
}

#ifdef __GLIBC__
/// A rank that fails must not wait for the others.
static void finalize_after_success(int status, void *unused) {
    (void)unused;
    if (status == EXIT_SUCCESS) finalize_if_running();
}
#endif

/// For a program that calls lad_init twice and lad_finalize once.
static void finalize_at_exit(void) {
    static bool arranged;
#ifdef __GLIBC__
    arranged = arranged || on_exit(finalize_after_success, NULL) == 0;
#else
    arranged = arranged || atexit(finalize_if_running) == 0;
#endif
}

static int sentinel = MPI_KEYVAL_INVALID;
static bool in_mpi_finalize;

static int on_sentinel(MPI_Comm self, int key, void *value, void *unused) {
    (void)self, (void)key, (void)value, (void)unused;
    in_mpi_finalize = true;
    return MPI_Comm_free_keyval(&sentinel);
}

/// A clean-up hook may call lad_finalize, which must not enter MPI_Finalize again. MPI runs the latest hook first, so
/// the sentinel is set anew, after all that the program has set so far.
static lad_err renew_sentinel(void) {
    if (sentinel != MPI_KEYVAL_INVALID) LAD_TRY_MPI(MPI_Comm_delete_attr(MPI_COMM_SELF, sentinel));
    in_mpi_finalize = false;
    LAD_TRY_MPI(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_sentinel, &sentinel, NULL));
    return LAD_MPI(MPI_Comm_set_attr(MPI_COMM_SELF, sentinel, NULL));
}

lad_err lad_finalize(void) {
    LAD_TRY(raise_on_world(lad_library_ready(), NULL, __func__));
    if (depth) depth--;
    if (!lad_started_mpi() || in_mpi_finalize) return LAD_OK;
    LAD_TRY(raise_on_world(renew_sentinel(), NULL, __func__));
    if (depth) {
        finalize_at_exit();
        return LAD_OK;
    }
    if (MPI_Finalize() == MPI_SUCCESS) return leftovers;
    return raise_on_world(LAD_FAIL(LAD_ERR_MPI, "MPI_Finalize failed"), NULL, __func__);
}

static int ask(MPI_Comm comm, int (*question)(MPI_Comm, int *), const char *site, const char *call) {
    int answer;
    lad_err err = lad_library_start(comm);
    if (!err) err = lad_check_comm(comm);
    if (!err) err = LAD_MPI(question(comm, &answer));
    if (!err) return answer;
    lad_raise(err, comm, site, call);
    return -1;
}

int lad_rank_at(MPI_Comm comm, const char *site) { return ask(comm, MPI_Comm_rank, site, "lad_rank"); }

int lad_size_at(MPI_Comm comm, const char *site) { return ask(comm, MPI_Comm_size, site, "lad_size"); }

int lad_rank(MPI_Comm comm) { return lad_rank_at(comm, NULL); }

int lad_size(MPI_Comm comm) { return lad_size_at(comm, NULL); }

const char *lad_processor_name(void) {
    return raise_on_world(lad_library_ready(), NULL, __func__) ? "" : lad_library.processor_name;
}

double lad_wtime(void) { return raise_on_world(lad_library_ready(), NULL, __func__) ? 0 : MPI_Wtime(); }
