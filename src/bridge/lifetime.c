/* MPI_Finalize first deletes the attributes of MPI_COMM_SELF, latest first, and programs clean up in their callbacks.
 * Those that were set before Lading started run after Lading's own, and may still call it. So Lading frees its
 * handles in its callback only if it started MPI itself. Otherwise it does so when MPICH deletes the attributes of
 * MPI_COMM_WORLD, which comes later. Open MPI has no such moment, and frees the handles itself. */
#include "bridge/lifetime.h"

#include "base/settings.h"
#include "bridge/bounded.h"
#include "bridge/datatype.h"
#include "bridge/family.h"
#include "bridge/faults.h"
#include "bridge/op.h"
#include "bridge/pin.h"
#include "bridge/recent.h"
#include "bridge/session.h"
#include "bridge/ulfm.h"

#include <lading/pack.h>

#include <pthread.h>
#include <stdlib.h>

static bool started_mpi;
static _Atomic(lad_end_hook *) hooks;

void lad_at_end(lad_end_hook *hook) {
    if (atomic_load(&hook->added) || atomic_exchange(&hook->added, true)) return;
    hook->next = atomic_load(&hooks);
    while (!atomic_compare_exchange_weak(&hooks, &hook->next, hook)) continue;
}

static void begin_finalizing(void) {
    lad_library.stage = LAD_FINALIZING;
    for (const lad_end_hook *hook = hooks; hook; hook = hook->next)
        if (hook->finalizing) hook->finalizing();
    lad_free_staging();
}

static void end(void) {
    for (const lad_end_hook *hook = hooks; hook; hook = hook->next)
        if (hook->ending) hook->ending();
    lad_recent_trees_end();
    lad_bounded_layouts_end();
    lad_ops_end();
    lad_datatypes_end();
    lad_guard_remove();
    lad_free_staging();
    lad_library.stage = LAD_ENDED;
}

static int on_delete(MPI_Comm comm, int key, void *value, void *unused) {
    (void)key, (void)value, (void)unused;
    if (comm == MPI_COMM_SELF) begin_finalizing();
    if (comm == MPI_COMM_WORLD || started_mpi) end();
    return MPI_SUCCESS;
}

static lad_err hook_into_finalize(void) {
    int key;
    LAD_TRY_MPI(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL));
    LAD_TRY_MPI(MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL));
#ifdef MPICH
    if (!started_mpi) LAD_TRY_MPI(MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL));
#endif
    return LAD_MPI(MPI_Comm_free_keyval(&key));
}

static lad_err join_world(void) {
    int size, threads;
    lad_library.self = MPI_COMM_SELF;
    LAD_TRY(lad_guard_install());
    LAD_TRY_MPI(MPI_Comm_size(MPI_COMM_WORLD, &size));
    LAD_TRY_MPI(MPI_Query_thread(&threads));
    lad_library.threaded = threads == MPI_THREAD_MULTIPLE;
    lad_library.fault_tolerant = lad_ulfm_is_on();
    lad_check_launcher(size);
    return hook_into_finalize();
}

static void leave_session(void) {
    if (lad_library.stage != LAD_RUNNING) return;
    begin_finalizing();
    end();
    lad_session_close(&lad_library.self);
}

/// Nothing tells Lading when the program's sessions end, so it keeps one of its own until the process exits.
static lad_err join_sessions(void) {
    LAD_TRY(lad_session_open(&lad_library.self));
    lad_library.in_session = lad_library.threaded = true;
    LAD_REQUIRE(atexit(leave_session) == 0, LAD_ERR_NO_MEMORY, "atexit failed");
    return lad_guard_install();
}

static lad_err ask_about_job(void) {
    int length, found = 0;
    const int *largest_tag = NULL;
    const MPI_Comm comm = lad_library.in_session ? lad_library.self : MPI_COMM_WORLD;
    LAD_TRY_MPI(MPI_Comm_get_attr(comm, MPI_TAG_UB, &largest_tag, &found));
    lad_library.largest_tag = found ? *largest_tag : 32767;
    lad_library.count_limit = lad_settings.count_limit;
    return LAD_MPI(MPI_Get_processor_name(lad_library.processor_name, &length));
}

lad_err lad_check_world(void) {
    int started = 0, ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    LAD_REQUIRE(!ended, LAD_ERR_STATE, "MPI has been finalized");
    LAD_REQUIRE(started, LAD_ERR_STATE, "MPI has not been started: call lad_init or MPI_Init first");
    return LAD_OK;
}

static bool is_from_session(MPI_Comm comm) {
    int started = 0;
    MPI_Initialized(&started);
    return LAD_HAVE_SESSIONS && !started && !lad_is_no_comm(comm) && !lad_is_predefined(comm);
}

static lad_err start(MPI_Comm comm) {
    static bool tried;
    if (lad_library.stage == LAD_RUNNING) return LAD_OK;
    const bool in_session = lad_library.in_session || is_from_session(comm);
    if (!in_session) LAD_TRY(lad_check_world());
    if (lad_library.stage == LAD_FINALIZING) return LAD_OK;
    LAD_TRY(lad_settings_load());
    LAD_REQUIRE(!tried, LAD_ERR_STATE, "MPI is being finalized, or Lading failed to start on it");
    tried = true;

    lad_pin_code(); // MPI is about to get callbacks that must outlive a dlclose
    LAD_TRY(in_session ? join_sessions() : join_world());
    LAD_TRY(ask_about_job());
    lad_basics_begin();
    LAD_TRY(lad_ops_begin());
    LAD_TRY(lad_faults_probe());
    lad_small_wires_begin();
    lad_library.stage = LAD_RUNNING;
    return LAD_OK;
}

lad_err lad_library_start(MPI_Comm comm) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (lad_library.stage == LAD_RUNNING) return LAD_OK;
    pthread_mutex_lock(&lock);
    const lad_err err = start(comm);
    pthread_mutex_unlock(&lock);
    return err;
}

lad_err lad_start_mpi(int *argc, char ***argv, int threads) {
    int provided;
    LAD_TRY_MPI(MPI_Init_thread(argc, argv, threads, &provided));
    started_mpi = true;
    return lad_library_ready();
}

bool lad_started_mpi(void) { return started_mpi; }
