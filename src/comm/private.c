#include "comm/private.h"

#include "base/memory.h"

#include <stdlib.h>

static void destroy_private(lad_attachment *attachment) {
    lad_private *p = (lad_private *)attachment;
    if (p->twin != MPI_COMM_NULL) MPI_Comm_free(&p->twin);
    free(p);
}

/// A split, unlike MPI_Comm_dup, does not run the copy callbacks of the user's attributes.
static lad_err attach(MPI_Comm comm, lad_private *p) {
    LAD_TRY_MPI(MPI_Comm_split(comm, 0, 0, &p->twin));
    LAD_TRY(lad_guard_comm(p->twin));
    return LAD_MPI(MPI_Comm_set_attr(comm, lad_library.comm_key, p));
}

lad_err lad_private_of(MPI_Comm comm, lad_private **out) {
    int found = 0;
    LAD_TRY_MPI(MPI_Comm_get_attr(comm, lad_library.comm_key, out, &found));
    if (found) return LAD_OK;
    LAD_GOT(*out = lad_allocate(1, sizeof **out));
    **out = (lad_private){{destroy_private}, MPI_COMM_NULL, 0};
    const lad_err err = attach(comm, *out);
    if (err) destroy_private(&(*out)->attachment);
    return err;
}
