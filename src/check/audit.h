/* What the checks keep on each communicator. */
#ifndef LAD_CHECK_AUDIT_H
#define LAD_CHECK_AUDIT_H

#include "bridge/library.h"
#include "check/envelope.h"

#include <pthread.h>

/// A message that has been taken from MPI.
typedef struct lad_letter {
    struct lad_letter *next;
    int source, tag;
    size_t size;
    _Alignas(16) char bytes[];
} lad_letter;

typedef struct lad_audit {
    lad_attachment attachment;
    struct lad_audit *next;
    MPI_Comm comm;
    MPI_Comm twin; ///< for agreeing by direct messages, or MPI_COMM_NULL

    /// A probe must read a message to learn its payload's size. It then waits here, ahead of those still in MPI.
    pthread_mutex_t lock;
    lad_letter *inbox;
} lad_audit;

lad_err lad_audit_of(MPI_Comm comm, lad_audit **out);

/// Takes the first matching message, which the caller frees; or gives NULL. With `from_mpi` false, only from the inbox.
lad_err lad_take_letter(lad_audit *audit, int source, int tag, bool from_mpi, lad_letter **out);

/// Looks for a matching message, and gives the size of its payload.
lad_err lad_peek_letter(lad_audit *audit, int source, int tag, bool *found, MPI_Status *status, size_t *size);

/// "a message with tag 8 from rank 0 is there, sent at main.c:30"; or "" if there is none at all.
lad_phrase lad_describe_waiting_letter(lad_audit *audit);

/// Fails if any communicator has a message that nobody received, or had one when it was freed.
lad_err lad_check_all_received(void);

#endif
