/* What the tests of the border between Lading's types and MPI's datatypes share. */
#ifndef TESTS_TREES_INTEROP_H
#define TESTS_TREES_INTEROP_H

#include <lading.h>

#include <string.h>

/// Whether MPI_Pack gives exactly these bytes.
static inline bool mpi_packs_to(const void *data, int count, MPI_Datatype datatype, const void *expected, size_t size) {
    static char packed[1 << 16];
    int position = 0;
    MPI_Pack(data, count, datatype, packed, sizeof packed, &position, MPI_COMM_SELF);
    return (size_t)position == size && memcmp(packed, expected, size) == 0;
}

#endif
