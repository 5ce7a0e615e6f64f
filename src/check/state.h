/* What the checks keep on each communicator. */
#ifndef LAD_CHECK_STATE_H
#define LAD_CHECK_STATE_H

#include "bridge/library.h"
#include "check/record.h"

#include <pthread.h>

/// A message that has been taken from MPI.
typedef struct lad_unexpected_message {
    struct lad_unexpected_message *next;
    int source, tag;
    size_t size;
    _Alignas(16) char bytes[];
} lad_unexpected_message;

typedef struct lad_check_state {
    lad_attachment attachment;
    struct lad_check_state *next;
    MPI_Comm comm;
    MPI_Comm private_comm; ///< for agreeing by direct messages, or MPI_COMM_NULL

    /// A probe must read a message to learn its payload's size. It then waits here, ahead of those still in MPI.
    pthread_mutex_t lock;
    lad_unexpected_message *unexpected_queue;
} lad_check_state;

lad_err lad_check_state_of(MPI_Comm comm, lad_check_state **out);

/// Takes the first matching message, which the caller frees; or gives NULL. With `from_mpi` false, only from the
/// unexpected_queue.
lad_err lad_take_message(lad_check_state *state, int source, int tag, bool from_mpi, lad_unexpected_message **out);

/// Looks for a matching message, and gives the size of its payload.
lad_err lad_peek_message(lad_check_state *state, int source, int tag, bool *found, MPI_Status *status, size_t *size);

/// "a message with tag 8 from rank 0 is there, sent at main.c:30"; or "" if there is none at all.
lad_phrase lad_describe_waiting_message(lad_check_state *state);

/// Fails if any communicator has a message that nobody received, or had one when it was freed.
lad_err lad_check_all_received(void);

#endif
