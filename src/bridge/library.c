#include "bridge/library.h"

#include "base/settings.h"
#include "bridge/datatype.h"
#include "bridge/family.h"
#include "bridge/faults.h"
#include "bridge/operation.h"
#include "bridge/recent.h"

#include <lading/pack.h>

#include <pthread.h>

lad_library_state lad_library;

static int on_comm_free(MPI_Comm comm, int key, void *value, void *unused) {
    (void)comm, (void)key, (void)unused;
    ((lad_attachment *)value)->destroy(value);
    return MPI_SUCCESS;
}

static int on_window_free(MPI_Win win, int key, void *value, void *unused) {
    (void)win;
    return on_comm_free(MPI_COMM_NULL, key, value, unused);
}

/// A split, unlike MPI_Comm_dup, does not run the copy callbacks of the user's attributes.
lad_err lad_private_copy(MPI_Comm comm, MPI_Comm *out) {
    LAD_TRY_MPI(MPI_Comm_split(comm, 0, 0, out));
    return lad_guard_comm(*out);
}

static void release_key(int *key) {
    void *value;
    int attached = 0;
    MPI_Comm_get_attr(MPI_COMM_WORLD, *key, &value, &attached);
    if (attached) MPI_Comm_delete_attr(MPI_COMM_WORLD, *key);
    MPI_Comm_free_keyval(key);
}

/// MPI_Finalize deletes MPI_COMM_SELF's attributes first, while MPI still works.
static int on_finalize(MPI_Comm comm, int key, void *value, void *unused) {
    (void)comm, (void)key, (void)unused;
    (void)value;
    if (lad_library.before_end) lad_library.before_end();
    release_key(&lad_library.comm_key);
    release_key(&lad_library.check_key);
    atomic_store(&lad_library.flat_tags, 0);
    atomic_store(&lad_library.running, false);
    lad_recent_trees_end();
    lad_operations_end();
    lad_datatypes_end();
    MPI_Win_free_keyval(&lad_library.window_key);
    lad_guard_remove();
    lad_free_staging();
    return MPI_SUCCESS;
}

static lad_err ask_about_job(void) {
    int size, length, found = 0;
    const int *largest_tag = NULL;
    LAD_TRY_MPI(MPI_Comm_size(MPI_COMM_WORLD, &size));
    LAD_TRY_MPI(MPI_Comm_rank(MPI_COMM_WORLD, &lad_library.world_rank));
    LAD_TRY_MPI(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &largest_tag, &found));
    LAD_TRY_MPI(MPI_Get_processor_name(lad_library.processor_name, &length));
    lad_check_launcher(size);
    lad_library.world_size = (unsigned)size;
    lad_library.largest_tag = found ? *largest_tag : 32767;
    lad_library.count_limit = lad_settings.count_limit;
    lad_library.checking = lad_settings.check;
    return LAD_OK;
}

static lad_err start(void) {
    static bool tried;
    int started = 0, ended = 0, key;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    LAD_REQUIRE(started, LAD_ERR_STATE, "MPI has not been started: call lad_init or MPI_Init first");
    LAD_REQUIRE(!ended, LAD_ERR_STATE, "MPI has been finalized");
    LAD_TRY(lad_settings_load());
    LAD_REQUIRE(!tried, LAD_ERR_STATE, "MPI is being finalized, or Lading failed to start on it");
    tried = true;

    LAD_TRY(lad_guard_install());
    LAD_TRY(ask_about_job());
    LAD_TRY_MPI(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_comm_free, &lad_library.comm_key, NULL));
    LAD_TRY_MPI(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_comm_free, &lad_library.check_key, NULL));
    LAD_TRY_MPI(MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, on_window_free, &lad_library.window_key, NULL));
    LAD_TRY_MPI(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, NULL));
    LAD_TRY_MPI(MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL));
    LAD_TRY_MPI(MPI_Comm_free_keyval(&key));
    lad_datatypes_begin();
    LAD_TRY(lad_operations_begin());
    LAD_TRY(lad_faults_probe());
    atomic_store(&lad_library.running, true);
    atomic_store(&lad_library.flat_tags, lad_checking() ? 0 : (unsigned)lad_library.largest_tag + 1);
    return LAD_OK;
}

lad_err lad_library_start(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const lad_err err = atomic_load(&lad_library.running) ? LAD_OK : start();
    pthread_mutex_unlock(&lock);
    return err;
}
