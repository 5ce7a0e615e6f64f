#include "exec/operation.h"

#include "view/fit.h"

lad_err lad_check_root(const lad_operation *op, int root, lad_resize_policy resize) {
    LAD_TRY(lad_check_policy(resize));
    if (op->context->inter && (root == MPI_ROOT || root == MPI_PROC_NULL)) return LAD_OK;
    return lad_check_rank(op->context, root, "root");
}

lad_err lad_check_collective(const lad_operation *op, int root, lad_resize_policy resize) {
    LAD_REQUIRE(!op->context->inter, LAD_ERR_COMM,
                "%s does not take an intercommunicator: join its groups with MPI_Intercomm_merge", op->name);
    return lad_check_root(op, root, resize);
}
