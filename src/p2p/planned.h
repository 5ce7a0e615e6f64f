/* Sends and receives with .plan, which are only recorded. */
#ifndef LAD_P2P_PLANNED_H
#define LAD_P2P_PLANNED_H

#include "p2p/half.h"

/// Takes a lad_p2p_call.
extern const lad_kind lad_recording;

#endif
