/* Writing the profile and the trace when MPI ends. */
#ifndef LAD_PROFILE_REPORT_H
#define LAD_PROFILE_REPORT_H

#include <mpi.h>
#include <stdint.h>

/// Arranges it. The first call says when the run began.
void lad_report_at_end(uint64_t now);

/// All ranks of `comm` say this. If they are the whole job, they will report together. Until then each reports alone,
/// since a rank that has never called Lading would not come.
void lad_report_with(MPI_Comm comm);

#endif
