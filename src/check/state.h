/* What the checks keep for each communicator: the messages that they have taken from MPI. */
#ifndef LAD_CHECK_STATE_H
#define LAD_CHECK_STATE_H

#include "bridge/match.h"
#include "check/record.h"

#include <pthread.h>

typedef struct lad_unexpected_message {
    struct lad_unexpected_message *next;
    lad_envelope envelope;
    _Alignas(16) char bytes[];
} lad_unexpected_message;

typedef struct lad_check_state {
    struct lad_check_state *next;
    MPI_Comm comm; ///< MPI_COMM_NULL once it is closed
    int rank;

    /// A probe must read a message to learn its payload's size. It then waits here, ahead of those still in MPI.
    pthread_mutex_t lock;
    lad_unexpected_message *unexpected_queue;
} lad_check_state;

void lad_check_state_open(lad_check_state *state, MPI_Comm comm, int rank);

/// For when the communicator is freed. A message that is still waiting is remembered for lad_check_all_received.
void lad_check_state_close(lad_check_state *state);

/// Takes the first matching message, which the caller frees; or gives NULL. With `from_mpi` false, only from the
/// queue.
lad_err lad_take_message(lad_check_state *state, int source, int tag, bool from_mpi, lad_unexpected_message **out);

/// Looks for a matching message. The size is that of its payload.
lad_err lad_peek_message(lad_check_state *state, int source, int tag, lad_envelope *out);

/// "a message with tag 8 from rank 0 is there, sent at main.c:30"; or "" if there is none at all.
lad_phrase lad_describe_waiting_message(lad_check_state *state);

/// Fails if any communicator has a message that nobody received, or had one when it was freed.
lad_err lad_check_all_received(void);

#endif
