#include "exec/operation.h"

#include "view/fit.h"

lad_err lad_check_collective(const lad_operation *op, int root, lad_resize_policy resize) {
    LAD_REQUIRE(!op->context->inter, LAD_ERR_COMM,
                "this collective does not take an intercommunicator: join its groups with MPI_Intercomm_merge");
    LAD_TRY(lad_check_policy(resize));
    return lad_check_rank(op->context, root, "root");
}
