#include "comm/private.h"

#include "base/memory.h"
#include "base/settings.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>

lad_err lad_share_error(MPI_Comm comm, lad_err err) {
    struct {
        lad_err code;
        char cause[512];
    } shared = {err, ""};
    int rank;
    LAD_TRY_MPI(MPI_Comm_rank(comm, &rank));
    int first = err ? rank : INT_MAX;
    lad_text text = lad_text_in(shared.cause, sizeof shared.cause);
    if (err) lad_print(&text, "%s", lad_last_error()->message);
    LAD_TRY_MPI(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm));
    if (first == INT_MAX) return err;
    LAD_TRY_MPI(MPI_Bcast(&shared, sizeof shared, MPI_BYTE, first, comm));
    lad_set_error(shared.code, "%s%s", shared.cause,
                  first == rank ? "" : lad_phrase_of(" (found on rank %d)", first).text);
    if (first != rank) lad_mark_secondary();
    return shared.code;
}

static void forget_machine(lad_machine *machine) {
    if (machine->comm != MPI_COMM_NULL) MPI_Comm_free(&machine->comm);
    free(machine->ranks);
    machine->ranks = NULL;
}

static void destroy_private(lad_attachment *attachment) {
    lad_private *p = (lad_private *)attachment;
    if (p->private_comm != MPI_COMM_NULL) MPI_Comm_free(&p->private_comm);
    forget_machine(&p->machine);
    free(p);
}

static lad_err attach(MPI_Comm comm, lad_private *p) {
    LAD_TRY(lad_private_copy(comm, &p->private_comm));
    return LAD_MPI(MPI_Comm_set_attr(comm, lad_library.comm_key, p));
}

lad_err lad_private_of(MPI_Comm comm, lad_private **out) {
    int found = 0;
    LAD_TRY_MPI(MPI_Comm_get_attr(comm, lad_library.comm_key, out, &found));
    if (found) return LAD_OK;
    lad_private *p = *out = lad_allocate(1, sizeof *p);
    lad_err err = lad_share_error(comm, p ? LAD_OK : LAD_ERR_NO_MEMORY);
    LAD_GOT(p);
    *p = (lad_private){{destroy_private}, MPI_COMM_NULL, .machine.comm = MPI_COMM_NULL};
    if (!err) err = attach(comm, p);
    if (err) destroy_private(&p->attachment);
    return err;
}

static lad_err split_machine(lad_private *p) {
    lad_machine *machine = &p->machine;
    MPI_Comm whole;
    int rank, place;
    LAD_TRY_MPI(MPI_Comm_rank(p->private_comm, &rank));
    LAD_TRY_MPI(MPI_Comm_split_type(p->private_comm, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &whole));
    lad_err err = LAD_MPI(MPI_Comm_rank(whole, &place));
    if (!err) err = LAD_MPI(MPI_Comm_split(whole, place / (int)lad_settings.shared_ranks, rank, &machine->comm));
    MPI_Comm_free(&whole);
    LAD_TRY(err);
    LAD_TRY_MPI(MPI_Comm_size(machine->comm, &machine->size));
    machine->ranks = lad_allocate((size_t)machine->size, sizeof *machine->ranks);
    LAD_TRY(lad_share_error(p->private_comm, machine->ranks ? LAD_OK : LAD_ERR_NO_MEMORY));
    return LAD_MPI(MPI_Allgather(&rank, 1, MPI_INT, machine->ranks, 1, MPI_INT, machine->comm));
}

lad_err lad_find_machine(lad_private *p) {
    const lad_err err = !p->machine.known && lad_settings.shared_ranks ? split_machine(p) : LAD_OK;
    if (err) forget_machine(&p->machine);
    p->machine.known = !err;
    return err;
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int lad_machine_rank(const lad_machine *machine, int rank) {
    const int *found =
        machine->ranks ? bsearch(&rank, machine->ranks, (size_t)machine->size, sizeof rank, ascending) : NULL;
    return found ? (int)(found - machine->ranks) : -1;
}
