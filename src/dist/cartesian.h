/* Halos of a plain array on a Cartesian communicator, where a rank knows nothing of its neighbours' blocks. */
#ifndef LAD_DIST_CARTESIAN_H
#define LAD_DIST_CARTESIAN_H

#include "exec/operation.h"

#include <lading/plan.h>

/// The whole of lad_halo; or with an operation, of lad_halo_reduce.
lad_err lad_cartesian_halo(const lad_call *call, const lad_buf *b, const lad_op *op, const lad_halo_opts *o);

#endif
