/* The kernels for any CPU. */
#include "pack/kernels/fixed.h"

const lad_isa lad_isa_generic = {
    .fixed_name = "generic fixed", .transpose_name = "generic transpose", .fixed = fixed_kernel, .small = small_loop};
