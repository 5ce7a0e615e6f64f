/* Whether MPI is given device pointers. */
#ifndef LAD_BRIDGE_GPU_H
#define LAD_BRIDGE_GPU_H

#include "view/data.h"

/// Whether the data is all on one device, and MPI says, or LADING_GPU_AWARE does, that it can use that memory.
bool lad_mpi_takes_device(const lad_data *data);

bool lad_mpi_takes_space(const lad_space *space);

#endif
