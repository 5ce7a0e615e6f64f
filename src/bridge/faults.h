/* Faults of MPI libraries that are found by trying, so that libraries derived from the known ones are covered too.
 * docs/mpi-libraries.md lists them all. */
#ifndef LAD_BRIDGE_FAULTS_H
#define LAD_BRIDGE_FAULTS_H

#include "bridge/guard.h"

/// Whether MPI_Pack gives the fields' bytes one after another, as Lading's packing does.
extern bool lad_packs_plainly;

/// Whether MPI rounds the distance between complex numbers down to a multiple of their size, as Open MPI 5.0 does.
extern bool lad_misplaces_complex;

lad_err lad_faults_probe(void);

/// How a neighbourhood exchange pairs the blocks between two ranks that are neighbours several times over.
typedef enum {
    LAD_PAIRS_BY_DIRECTION, ///< as the standard has it for a Cartesian grid
    LAD_PAIRS_IN_ORDER,     ///< the first that is sent with the first that is received, which is right for a graph
    LAD_PAIRS_IN_REVERSE,   ///< the first with the last
} lad_pairing;

lad_err lad_neighbor_pairing(bool cartesian, bool background, lad_pairing *out);

#endif
