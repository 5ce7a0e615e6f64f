/* Setting up the shared-memory transport. */
#ifndef LAD_TRANSPORT_CHANNEL_H
#define LAD_TRANSPORT_CHANNEL_H

#include "transport/shared.h"
#include "transport/transfer.h"

/// A send does not if its peer is elsewhere, or its data is on a device.
bool lad_suits_channel(const lad_transfer *send);

/// Tries to reserve a channel for a send that suits one.
void lad_channel_offer(const lad_transfer *send, lad_shared_block *block, lad_shared_address *address);

/// Has a transfer that is not yet prepared use the channel in a block.
void lad_channel_use(lad_transfer *t, bool receive, const lad_shared_block *block);

#endif
