#include <lading/core.h>

/* Described first, so that the shared structs come in another order here. */
typedef struct {
    float weight;
} local;
LAD_STRUCT(local, weight);

#include "elsewhere.h"

const lad_type *particle_type_elsewhere(void) { return lad_type_of(particle); }

lad_err append_elsewhere(lad_buf one, lad_vec(particle) *all) { return lad_copy(one, all, .resize = LAD_APPEND); }
