/* Fitting what a receive finds to its buffer. */
#ifndef LAD_TRANSPORT_ARRIVAL_H
#define LAD_TRANSPORT_ARRIVAL_H

#include "transport/transfer.h"

/// Refuses a message that is longer than the buffer; or shorter, unless that is `partial`. It is `typed` if the
/// sender's type is known to match, and otherwise the error speaks of bytes.
lad_err lad_check_arrival(const lad_data *out, const lad_envelope *arrival, bool partial, bool typed);

/// If MPI's failure was a message too long for the buffer, says that in the user's words. Returns `err`.
lad_err lad_explain_truncation(const lad_data *out, lad_err err);

/// For a background receive, which must say where the bytes go before it knows their number: a vector offers the room
/// that it has reserved. Sets the payload to all of the output.
lad_err lad_offer_room(lad_transfer *t);

/// Checks t->arrival against the output. A vector is resized for it, unless it has offered its room.
/// `typed` is as above.
lad_err lad_accept_arrival(lad_transfer *t, bool typed);

#endif
