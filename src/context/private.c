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

uint64_t lad_hash_words(size_t n, const size_t *words) {
    uint64_t hash = n;
    for (size_t i = 0; i < n; i++) hash = (hash ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15) + words[i];
    return hash;
}

lad_err lad_compare_ranks(MPI_Comm comm, lad_err err, const lad_claim *claims, size_t n) {
    struct {
        lad_err err;
        lad_claim claims[LAD_MOST_CLAIMS];
    } first = {.err = err};
    int rank;
    memcpy(first.claims, claims, n * sizeof *claims);
    LAD_TRY_MPI(MPI_Comm_rank(comm, &rank));
    LAD_TRY_MPI(MPI_Bcast(&first, sizeof first, MPI_BYTE, 0, comm));
    for (size_t i = 0; i < n && !err && !first.err; i++)
        if (claims[i].key != first.claims[i].key)
            err = LAD_FAIL(claims[i].code, "rank %d %s, but rank 0 %s", rank, claims[i].text.text,
                           first.claims[i].text.text);
    return lad_share_error(comm, err);
}

static lad_err merge_groups(lad_context *context, MPI_Comm copy) {
    context->merged_comm = context->inter ? MPI_COMM_NULL : copy;
    if (!context->inter) return LAD_OK;
    LAD_TRY_MPI(MPI_Intercomm_merge(copy, 0, &context->merged_comm));
    LAD_TRY(lad_guard_comm(context->merged_comm));
    return LAD_MPI(MPI_Comm_rank(context->merged_comm, &context->merged_rank));
}

lad_err lad_make_private(lad_context *context) {
    if (context->private_comm != MPI_COMM_NULL) return LAD_OK;
    MPI_Comm copy = MPI_COMM_NULL;
    if (!context->inter) LAD_TRY(lad_share_error(context->comm, LAD_OK));
    // A split, unlike MPI_Comm_dup, does not run the copy callbacks of the program's attributes.
    LAD_TRY_MPI(MPI_Comm_split(context->comm, 0, 0, &copy));
    LAD_REQUIRE(copy != MPI_COMM_NULL, LAD_ERR_MPI, "MPI could not copy the communicator");
    LAD_TRY(lad_guard_comm(copy));
    const lad_err err = merge_groups(context, copy);
    if (err) MPI_Comm_free(&copy);
    context->private_comm = copy;
    return err;
}

lad_err lad_enter_private(lad_context *context) {
    if (lad_library.fault_tolerant) LAD_TRY_MPI(MPI_Barrier(context->comm));
    return lad_make_private(context);
}

lad_err lad_make_plan_comm(lad_context *context, lad_plan_comm *made) {
    LAD_TRY_MPI(MPI_Comm_dup(context->comm, &made->comm));
    LAD_TRY(lad_guard_comm(made->comm));
    pthread_mutex_lock(&context->lock);
    made->next = context->plan_comms;
    context->plan_comms = made;
    pthread_mutex_unlock(&context->lock);
    return LAD_OK;
}

void lad_free_plan_comm(lad_context *context, lad_plan_comm *made) {
    pthread_mutex_lock(&context->lock);
    lad_plan_comm **link = &context->plan_comms;
    while (*link != made) link = &(*link)->next;
    *link = made->next;
    pthread_mutex_unlock(&context->lock);
    if (lad_mpi_is_running()) MPI_Comm_free(&made->comm);
}

void lad_revoke_private(lad_context *context) {
    lad_revoke_comm(context->private_comm);
    if (context->inter) lad_revoke_comm(context->merged_comm);
    pthread_mutex_lock(&context->lock);
    for (const lad_plan_comm *made = context->plan_comms; made; made = made->next) lad_revoke_comm(made->comm);
    pthread_mutex_unlock(&context->lock);
}

bool lad_follow_revocation(lad_context *context) {
    const bool revoked = lad_is_revoked(context->comm) || lad_is_revoked(context->private_comm);
    if (revoked) lad_revoke_private(context);
    return revoked;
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
    for (int i = 0; i < n; i++)
        if (machine->ranks[i] != MPI_UNDEFINED) machine->ranks[machine->size++] = machine->ranks[i];
}

void lad_find_machine(lad_context *context) {
    if (context->machine.known || !lad_settings.shared_ranks) return;
    context->machine.known = true;
    MPI_Comm comm;
    MPI_Group local, whole;
    if (LAD_MPI(MPI_Comm_split_type(context->merged_comm, MPI_COMM_TYPE_SHARED, context->merged_rank, MPI_INFO_NULL,
                                    &comm)))
        return;
    MPI_Comm_group(comm, &local);
    (context->inter ? MPI_Comm_remote_group : MPI_Comm_group)(context->private_comm, &whole);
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
