/* What LADING_CHECK looks for when MPI ends: operations and plans that are open, and messages that nobody received.
 * Each rank names one. A message is found only if it has arrived, on MPI_COMM_WORLD or on a communicator where the
 * receiver has used Lading. Under ULFM nothing is looked for. */
#ifndef LAD_EXEC_LEFTOVERS_H
#define LAD_EXEC_LEFTOVERS_H

#include "base/error.h"

/// Local, for when MPI_Finalize has reached Lading.
lad_err lad_check_leftovers(void);

/// Has MPI_Finalize call that, and raise its error.
void lad_watch_leftovers(void);

/// The same, but MPI_Finalize calls `instead`.
void lad_watch_leftovers_with(void (*instead)(void));

#endif
