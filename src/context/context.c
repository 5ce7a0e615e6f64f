/* A context is an attribute of its communicator, and goes with it. Those of MPI_COMM_WORLD and MPI_COMM_SELF are
 * static instead, because MPI_Finalize deletes attributes while the program's clean-up hooks may still need them. */
#include "context/context.h"

#include "base/settings.h"
#include "bridge/lifetime.h"

#include <stdlib.h>

lad_context_slot lad_context_slots[1 << LAD_CONTEXT_BITS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; ///< for making contexts; MPI's callback never takes it
static lad_context predefined[2];
static int key = MPI_KEYVAL_INVALID;

static void fill_slot(lad_context *context) {
    lad_context_slot *slot = lad_slot_for(context->comm);
    if (lad_library.stage != LAD_RUNNING || slot->context) return;
    slot->context = context;
    slot->short_peers = lad_settings.check ? 0 : (unsigned)context->size;
    slot->flat_peers = lad_settings.profiling ? 0 : slot->short_peers;
    slot->flat_context = slot->flat_peers && !lad_library.threaded && !context->inter ? context : NULL;
    slot->comm = context->comm;
}

static void empty_slot(lad_context_slot *slot) {
    slot->short_peers = slot->flat_peers = 0;
    slot->flat_context = NULL;
    slot->comm = (MPI_Comm)0;
    slot->context = NULL;
}

static void clear(lad_context *context, bool with_mpi) {
    if (with_mpi && context->inter && context->merged_comm != MPI_COMM_NULL) MPI_Comm_free(&context->merged_comm);
    if (with_mpi && context->private_comm != MPI_COMM_NULL) MPI_Comm_free(&context->private_comm);
    if (with_mpi && context->last_handler != MPI_ERRHANDLER_NULL) MPI_Errhandler_free(&context->last_handler);
    free(context->machine.ranks);
    context->machine = (lad_machine){0};
    lad_map_free(&context->plan_tags);
}

void lad_context_destroy(lad_context *context) {
    clear(context, context->private_comm != MPI_COMM_NULL && lad_mpi_is_running());
    free(context);
}

static int on_comm_free(MPI_Comm comm, int unused_key, void *value, void *unused) {
    (void)unused_key, (void)unused;
    lad_context *context = value;
    if (lad_slot_for(comm)->context == context) empty_slot(lad_slot_for(comm));
    if (lad_settings.check) lad_check_state_close(&context->check);
    if (context->users > 1 && context->private_comm != MPI_COMM_NULL)
        MPI_Comm_get_errhandler(comm, &context->last_handler);
    context->comm = MPI_COMM_NULL;
    lad_context_release(context);
    return MPI_SUCCESS;
}

/// Every later call then finds out whether MPI still runs.
static void empty_table(void) {
    for (size_t i = 0; i < 1 << LAD_CONTEXT_BITS; i++)
        if (lad_context_slots[i].context) empty_slot(&lad_context_slots[i]);
}

static void end_contexts(void) {
    for (lad_context *context = predefined; context < predefined + 2; context++) {
        if (!context->users) continue;
        const bool with_mpi = !lad_library.in_session || lad_world_is_running();
        context->check.comm = MPI_COMM_NULL; // what is left over has been looked for
        if (lad_settings.check) lad_check_state_close(&context->check);
        clear(context, with_mpi);
    }
    if (key != MPI_KEYVAL_INVALID) MPI_Comm_free_keyval(&key);
}

static lad_err describe(MPI_Comm comm, lad_context *context) {
    int inter, rank, size, local_size;
    LAD_TRY_MPI(MPI_Comm_test_inter(comm, &inter));
    LAD_TRY_MPI(MPI_Comm_rank(comm, &rank));
    LAD_TRY_MPI(MPI_Comm_size(comm, &local_size));
    LAD_TRY_MPI(inter ? MPI_Comm_remote_size(comm, &size) : MPI_Comm_size(comm, &size));
    *context = (lad_context){.comm = comm,
                             .rank = rank,
                             .size = size,
                             .local_size = local_size,
                             .inter = inter,
                             .is_counted = !lad_is_predefined(comm),
                             .users = 1,
                             .last_handler = MPI_ERRHANDLER_NULL,
                             .private_comm = MPI_COMM_NULL,
                             .merged_comm = MPI_COMM_NULL,
                             .merged_rank = rank,
                             .lock = PTHREAD_MUTEX_INITIALIZER};
    if (context->is_counted) LAD_TRY_MPI(MPI_Comm_set_attr(comm, key, context));
    if (lad_settings.check) lad_check_state_open(&context->check, comm, rank);
    return LAD_OK;
}

static lad_err find_attached(MPI_Comm comm, lad_context **out) {
    int found = -1;
    if (key == MPI_KEYVAL_INVALID) LAD_TRY_MPI(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_comm_free, &key, NULL));
    LAD_TRY_MPI(MPI_Comm_get_attr(comm, key, out, &found));
    if (found < 0) return lad_mpi_failure(MPI_ERR_COMM, LAD_HANDLED); // the program's handler took the failure
    if (found) return LAD_OK;
    LAD_GOT(*out = lad_allocate(1, sizeof **out));
    const lad_err err = describe(comm, *out);
    if (err) free(*out);
    return err;
}

static lad_err find_predefined(MPI_Comm comm, lad_context **out) {
    *out = &predefined[comm == MPI_COMM_SELF];
    if (lad_library.in_session) LAD_TRY(lad_check_world());
    return (*out)->users ? LAD_OK : describe(comm, *out);
}

lad_err lad_find_context(MPI_Comm comm, lad_context **out) {
    static lad_end_hook hook = {.finalizing = empty_table, .ending = end_contexts};
    LAD_TRY(lad_library_start(comm));
    LAD_TRY(lad_check_comm(comm));
    lad_at_end(&hook);
    pthread_mutex_lock(&lock);
    const lad_err err = lad_is_predefined(comm) ? find_predefined(comm, out) : find_attached(comm, out);
    if (!err) fill_slot(*out);
    pthread_mutex_unlock(&lock);
    return err;
}

lad_err lad_raise_on_context(lad_err code, const lad_context *context, const char *site, const char *call) {
    if (context->last_handler == MPI_ERRHANDLER_NULL || !lad_mpi_is_running())
        return lad_raise(code, context->comm, site, call);
    MPI_Comm_set_errhandler(context->private_comm, context->last_handler);
    lad_raise(code, context->private_comm, site, call);
    lad_guard_comm(context->private_comm);
    return code;
}
