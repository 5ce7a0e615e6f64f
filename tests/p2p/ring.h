/* What the topics share. The ranks form a ring, in which each sends to the next; a single rank sends to itself.
 * No case relies on MPI to buffer a send. */
#ifndef TESTS_P2P_RING_H
#define TESTS_P2P_RING_H

#include "support/job.h"
#include "support/mixed.h"

static int next, prev;
static lad_group sends; ///< completed at the end of each case, so what is sent through it must outlive the case

/// lad_send without waiting.
#define POST(...) CHECK_OK(lad_send(comm, __VA_ARGS__, .async = &sends))

/// MPICH spins while it waits, so each message takes milliseconds once there are more ranks than cores.
__attribute__((unused)) static bool messages_are_slow(void) {
#ifdef MPICH
    return size > 2;
#else
    return false;
#endif
}

__attribute__((unused)) static void fill(int *p, size_t n, int first) {
    for (size_t i = 0; i < n; i++) p[i] = first + (int)i;
}

__attribute__((unused)) static bool counts_up(const int *p, size_t n, int first) {
    for (size_t i = 0; i < n; i++)
        if (p[i] != first + (int)i) return false;
    return true;
}

enum { UNTOUCHED = 0x5A };

__attribute__((unused)) static bool untouched(const void *p, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        if (((const unsigned char *)p)[i] != UNTOUCHED) return false;
    return true;
}

BEFORE_EACH(find_the_neighbors) {
    next = (rank + 1) % size;
    prev = (rank + size - 1) % size;
}

/// The barrier keeps one case's wildcards from matching the next one's messages.
AFTER_EACH(complete_the_sends) {
    CHECK_OK(lad_wait(&sends));
    MPI_Barrier(comm);
}

#endif
