/* Finds checked messages that a plain MPI call has received, record and all, because their send lacks .plain.
 * Each rank counts by the sender's line what it has sent and opened, and the counts are added up at the end. */
#ifndef LAD_CHECK_TALLY_H
#define LAD_CHECK_TALLY_H

#include "bridge/guard.h"
#include "check/label.h"

/// `world` is a private copy of MPI_COMM_WORLD, on which all ranks call this. Until then nothing is counted.
lad_err lad_tally_begin(MPI_Comm world, int tag);

/// Without lad_tally_begin, it warns that it cannot tell.
lad_err lad_tally_sent(const lad_label *label, const char *site, MPI_Comm comm, int rank, int peer);
lad_err lad_tally_opened(const lad_label *label);

/// A receive has truncated its message. The counts then prove nothing, and are not compared.
lad_err lad_tally_lost(void);

/// Collective. With `compare`, rank 0 warns of each line that has sent more than was opened.
lad_err lad_tally_end(bool compare);

#endif
