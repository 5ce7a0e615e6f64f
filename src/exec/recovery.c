/* lad_revoke and lad_shrink. */
#include "context/private.h"
#include "exec/run.h"

typedef struct {
    lad_call call;
    MPI_Comm *survivors;
} shrink_call;

static lad_err check_ulfm(void) {
    LAD_REQUIRE(lad_library.fault_tolerant, LAD_ERR_UNSUPPORTED,
                "this job cannot outlive a rank: that takes Open MPI 5 or later, and mpiexec --with-ft ulfm");
    return LAD_OK;
}

static lad_err revoke_all(lad_operation *op, const lad_call *call) {
    LAD_TRY(check_ulfm());
    LAD_TRY_MPI(lad_revoke_comm(call->comm));
    lad_revoke_private(op->context);
    return LAD_OK;
}

static lad_err shrink(lad_operation *op, const lad_call *call) {
    MPI_Comm *survivors = ((const shrink_call *)call)->survivors;
    (void)op;
    LAD_REQUIRE(survivors, LAD_ERR_ARG, "there is nowhere to put the communicator");
    LAD_TRY(check_ulfm());
    return LAD_MPI(lad_shrink_comm(call->comm, survivors));
}

lad_err lad_revoke(MPI_Comm comm, const lad_recovery_opts *opts) {
    static const lad_kind revoking = {sizeof(lad_operation), .prepare = revoke_all};
    LAD_OPTIONS(lad_recovery_opts, o, opts);
    lad_operation room;
    return lad_run(&revoking, &(lad_call){LAD_CALL(comm)}, &room);
}

/// To the checks it is no collective, since they could not reach all ranks.
lad_err lad_shrink(MPI_Comm comm, MPI_Comm *survivors, const lad_recovery_opts *opts) {
    static const lad_kind shrinking = {sizeof(lad_operation), .prepare = shrink};
    LAD_OPTIONS(lad_recovery_opts, o, opts);
    const shrink_call c = {{LAD_CALL(comm)}, survivors};
    lad_operation room;
    return lad_run(&shrinking, &c.call, &room);
}
