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

/// Whether a neighbourhood exchange swaps the two blocks of a periodic axis on which both neighbours are one rank.
lad_err lad_swaps_same_neighbors(bool background, bool *swaps);

#endif
