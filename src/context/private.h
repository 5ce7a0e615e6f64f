/* A communicator's one private copy, whose messages the program's can never match, and what uses it. */
#ifndef LAD_CONTEXT_PRIVATE_H
#define LAD_CONTEXT_PRIVATE_H

#include "context/context.h"

/// Collective. Makes the failure of the lowest rank that has one the failure of all; one that only repeats another
/// rank's comes last. It allocates nothing.
lad_err lad_share_error(MPI_Comm comm, lad_err err);

/// Collective the first time. It begins with lad_share_error, which a rank that has no memory for a context can join.
/// Failures on the copy come back unhandled.
lad_err lad_make_private(lad_context *context);

/// Collective the first time, and needs the private copy. Where it cannot find out, the machine is empty.
void lad_find_machine(lad_context *context);

bool lad_is_on_machine(const lad_machine *machine, int rank);

/// Local. A tag that none of this rank's live plans sends with. Tags are taken in turn, so one is not soon reused.
lad_err lad_take_plan_tag(lad_context *context, int *tag);
void lad_return_plan_tag(lad_context *context, int tag);

#endif
