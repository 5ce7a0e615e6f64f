#include "bridge/match.h"

lad_err lad_read_envelope(const MPI_Status *status, lad_envelope *out) {
    int small;
    LAD_TRY_MPI(MPI_Get_count(status, MPI_BYTE, &small));
    MPI_Count bytes = small;
    if (small < 0) LAD_TRY_MPI(MPI_Get_elements_x(status, MPI_BYTE, &bytes));
    *out = (lad_envelope){true, status->MPI_SOURCE, status->MPI_TAG, (size_t)bytes};
    return LAD_OK;
}

lad_err lad_probe_message(MPI_Comm comm, int source, int tag, bool wait, lad_envelope *out) {
    MPI_Status status;
    int found = wait;
    out->found = false;
    LAD_TRY_MPI(wait ? MPI_Probe(source, tag, comm, &status) : MPI_Iprobe(source, tag, comm, &found, &status));
    return found ? lad_read_envelope(&status, out) : LAD_OK;
}

lad_err lad_match_message(MPI_Comm comm, int source, int tag, bool wait, lad_match *out) {
    MPI_Status status;
    int found = wait;
    out->envelope.found = false;
    LAD_TRY_MPI(wait ? MPI_Mprobe(source, tag, comm, &out->handle, &status)
                     : MPI_Improbe(source, tag, comm, &found, &out->handle, &status));
    return found ? lad_read_envelope(&status, &out->envelope) : LAD_OK;
}

static void drop(lad_match *match) {
    // Every chunk lands on the same bytes. MPI forbids that, but only because it leaves their values open.
    static char sink[1 << 16];
    MPI_Datatype chunk, all;
    MPI_Type_contiguous(sizeof sink, MPI_BYTE, &chunk);
    MPI_Type_create_hvector((int)(match->envelope.size / sizeof sink + 1), 1, 0, chunk, &all);
    MPI_Type_commit(&all);
    MPI_Mrecv(sink, 1, all, &match->handle, MPI_STATUS_IGNORE);
    MPI_Type_free(&all);
    MPI_Type_free(&chunk);
}

lad_err lad_receive_or_drop(lad_match *match, lad_err refusal, const lad_wire *wire) {
    if (!refusal) return LAD_MPI(MPI_Mrecv(wire->address, wire->count, wire->type, &match->handle, MPI_STATUS_IGNORE));
    drop(match);
    return refusal;
}
