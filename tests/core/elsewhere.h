/* Functions in a second file, which has its own descriptions of the shared structs. */
#ifndef TESTS_CORE_ELSEWHERE_H
#define TESTS_CORE_ELSEWHERE_H

#include "expect.h"

const lad_type *particle_type_elsewhere(void);

/// Appends the particle through a view that the other file made.
lad_err append_elsewhere(lad_buf one, lad_vec(particle) *all);

#endif
