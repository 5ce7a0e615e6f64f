/* How a receive on a short path ends. */
#ifndef LAD_EXEC_EXPECTED_H
#define LAD_EXEC_EXPECTED_H

#include "bridge/match.h"

#include <lading/group.h>

/// What it knows of its buffer.
typedef struct {
    lad_arg arg;
    lad_node *element; ///< NULL for a join of different types
    size_t size;
} lad_expected;

/// Checks the message's size, and fills in `status`, but for its id. `failure` is MPI's, or LAD_OK.
lad_err lad_check_expected(const lad_expected *expected, lad_err failure, const MPI_Status *arrived,
                           lad_status *status);

#endif
