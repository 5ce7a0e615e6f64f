/* Whether Lading packs a message, or gives MPI a datatype for it. */
#ifndef LAD_BRIDGE_ROUTE_H
#define LAD_BRIDGE_ROUTE_H

#include "bridge/fragments.h"

/// Whether MPI would misread the data as Lading packs it.
bool lad_needs_datatype(const lad_data *data);

/// Whether a message is better, or only, sent with a datatype than packed by Lading.
/// `one_way` says that this rank is not moving another meanwhile.
bool lad_prefers_datatype(const lad_data *data, bool one_way);

#endif
