#include "comm/private.h"

#include "base/memory.h"
#include "base/settings.h"

#include <stdlib.h>

static void destroy_private(lad_attachment *attachment) {
    lad_private *p = (lad_private *)attachment;
    if (p->twin != MPI_COMM_NULL) MPI_Comm_free(&p->twin);
    if (p->machine.comm != MPI_COMM_NULL) MPI_Comm_free(&p->machine.comm);
    free(p->machine.ranks);
    free(p);
}

static lad_err attach(MPI_Comm comm, lad_private *p) {
    LAD_TRY(lad_private_copy(comm, &p->twin));
    return LAD_MPI(MPI_Comm_set_attr(comm, lad_library.comm_key, p));
}

lad_err lad_private_of(MPI_Comm comm, lad_private **out) {
    int found = 0;
    LAD_TRY_MPI(MPI_Comm_get_attr(comm, lad_library.comm_key, out, &found));
    if (found) return LAD_OK;
    LAD_GOT(*out = lad_allocate(1, sizeof **out));
    **out = (lad_private){{destroy_private}, MPI_COMM_NULL, .machine.comm = MPI_COMM_NULL};
    const lad_err err = attach(comm, *out);
    if (err) destroy_private(&(*out)->attachment);
    return err;
}

static lad_err split_machine(lad_private *p) {
    lad_machine *machine = &p->machine;
    MPI_Comm whole;
    int rank, place;
    LAD_TRY_MPI(MPI_Comm_rank(p->twin, &rank));
    LAD_TRY_MPI(MPI_Comm_split_type(p->twin, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &whole));
    lad_err err = LAD_MPI(MPI_Comm_rank(whole, &place));
    if (!err) err = LAD_MPI(MPI_Comm_split(whole, place / (int)lad_settings.shared_ranks, rank, &machine->comm));
    MPI_Comm_free(&whole);
    LAD_TRY(err);
    LAD_TRY_MPI(MPI_Comm_size(machine->comm, &machine->size));
    LAD_GOT(machine->ranks = lad_allocate((size_t)machine->size, sizeof *machine->ranks));
    return LAD_MPI(MPI_Allgather(&rank, 1, MPI_INT, machine->ranks, 1, MPI_INT, machine->comm));
}

lad_err lad_find_machine(lad_private *p) {
    if (!p->machine.known && lad_settings.shared_ranks) LAD_TRY(split_machine(p));
    p->machine.known = true;
    return LAD_OK;
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int lad_machine_rank(const lad_machine *machine, int rank) {
    const int *found =
        machine->ranks ? bsearch(&rank, machine->ranks, (size_t)machine->size, sizeof rank, ascending) : NULL;
    return found ? (int)(found - machine->ranks) : -1;
}
