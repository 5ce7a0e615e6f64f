#include "context/private.h"

#include "base/settings.h"

#include <stdlib.h>
#include <unistd.h>

lad_err lad_share_error(MPI_Comm comm, lad_err err) {
    enum { OWN, REPEATED, NONE };
    struct {
        int kind, rank;
    } first = {!err ? NONE : lad_is_secondary() ? REPEATED : OWN, 0};
    int rank;
    LAD_TRY_MPI(MPI_Comm_rank(comm, &rank));
    first.rank = rank;
    LAD_TRY_MPI(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_2INT, MPI_MINLOC, comm));
    if (first.kind == NONE) return err;

    struct {
        lad_err code;
        char cause[512];
    } shared = {err, ""};
    lad_text text = lad_text_in(shared.cause, sizeof shared.cause);
    if (err) lad_print(&text, "%s", lad_last_error()->message);
    LAD_TRY_MPI(MPI_Bcast(&shared, sizeof shared, MPI_BYTE, first.rank, comm));
    lad_set_error(shared.code, "%s%s", shared.cause,
                  first.rank == rank ? "" : lad_phrase_of(" (found on rank %d)", first.rank).text);
    if (first.rank != rank) lad_mark_secondary();
    return shared.code;
}

lad_err lad_make_private(lad_context *context) {
    if (context->private_comm != MPI_COMM_NULL) return LAD_OK;
    MPI_Comm copy = MPI_COMM_NULL;
    LAD_TRY(lad_share_error(context->comm, LAD_OK));
    // A split, unlike MPI_Comm_dup, does not run the copy callbacks of the program's attributes.
    LAD_TRY_MPI(MPI_Comm_split(context->comm, 0, 0, &copy));
    LAD_REQUIRE(copy != MPI_COMM_NULL, LAD_ERR_MPI, "MPI could not copy the communicator");
    context->private_comm = copy;
    return lad_guard_comm(copy);
}

/// The ranks of `whole` that have this rank's place among those of the machine, by LADING_SHARED_RANKS.
static void list_machine(MPI_Group local, MPI_Group whole, lad_machine *machine) {
    int place, size;
    MPI_Group_rank(local, &place);
    MPI_Group_size(local, &size);
    machine->population = size;
    machine->crowded = size > sysconf(_SC_NPROCESSORS_ONLN);
    const int most = (int)lad_settings.shared_ranks, first = place - place % most;
    const int n = size - first < most ? size - first : most;
    machine->ranks = calloc((size_t)n, 2 * sizeof *machine->ranks);
    if (!machine->ranks) return;
    int *places = machine->ranks + n;
    for (int i = 0; i < n; i++) places[i] = first + i;
    MPI_Group_translate_ranks(local, n, places, whole, machine->ranks);
    machine->size = n;
}

void lad_find_machine(lad_context *context) {
    if (context->machine.known || !lad_settings.shared_ranks) return;
    context->machine.known = true;
    MPI_Comm comm;
    MPI_Group local, whole;
    if (LAD_MPI(MPI_Comm_split_type(context->private_comm, MPI_COMM_TYPE_SHARED, context->rank, MPI_INFO_NULL, &comm)))
        return;
    MPI_Comm_group(comm, &local);
    MPI_Comm_group(context->private_comm, &whole);
    list_machine(local, whole, &context->machine);
    MPI_Group_free(&whole);
    MPI_Group_free(&local);
    MPI_Comm_free(&comm);
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

bool lad_is_on_machine(const lad_machine *machine, int rank) {
    return machine->size && bsearch(&rank, machine->ranks, (size_t)machine->size, sizeof rank, ascending);
}

static lad_err take_tag(lad_context *context, int *tag) {
    const int tags = lad_library.largest_tag - LAD_FIRST_PLAN_TAG + 1;
    LAD_REQUIRE(context->plan_tags.len < (size_t)tags, LAD_ERR_LIMIT,
                "this MPI has tags for only %d committed plans on a communicator", tags);
    do context->last_plan_tag = (context->last_plan_tag + 1) % tags;
    while (lad_map_get(&context->plan_tags, (uint64_t)context->last_plan_tag));
    LAD_TRY(lad_map_put(&context->plan_tags, (uint64_t)context->last_plan_tag, true));
    *tag = LAD_FIRST_PLAN_TAG + context->last_plan_tag;
    return LAD_OK;
}

lad_err lad_take_plan_tag(lad_context *context, int *tag) {
    pthread_mutex_lock(&context->lock);
    const lad_err err = take_tag(context, tag);
    pthread_mutex_unlock(&context->lock);
    return err;
}

void lad_return_plan_tag(lad_context *context, int tag) {
    pthread_mutex_lock(&context->lock);
    lad_map_remove(&context->plan_tags, (uint64_t)(tag - LAD_FIRST_PLAN_TAG));
    pthread_mutex_unlock(&context->lock);
}
