/* The ranks that report together. */
#ifndef LAD_PROFILE_TEAM_H
#define LAD_PROFILE_TEAM_H

#include "bridge/guard.h"

/// Its rank 0 does the writing.
typedef struct {
    MPI_Comm comm; ///< not used if the size is 1
    int rank, size;
    int own_number; ///< that the output gives this rank: its rank in the job, or else its process id
    bool is_whole_job;
} lad_team;

#endif
