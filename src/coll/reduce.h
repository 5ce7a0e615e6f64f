/* The general path of the reductions. */
#ifndef LAD_COLL_REDUCE_H
#define LAD_COLL_REDUCE_H

#include "bridge/reduce.h"

/// Any but lad_reduce, under the name that errors give it.
lad_err lad_run_rootless(const char *name, lad_reduce_kind kind, MPI_Comm comm, const lad_buf *in, const lad_buf *out,
                         const lad_op *op, const lad_allreduce_opts *opts);

#endif
