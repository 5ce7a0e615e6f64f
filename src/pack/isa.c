/* Which instruction set the kernels use. */
#include "pack/kernel.h"

const lad_isa *lad_isa_now(void) {
    if (lad_settings.isa == LAD_ISA_GENERIC) return &lad_isa_generic;
#if defined(LAD_HAVE_AVX2)
    return __builtin_cpu_supports("avx2") ? &lad_isa_avx2 : &lad_isa_generic;
#elif defined(LAD_HAVE_NEON)
    return &lad_isa_neon;
#else
    return &lad_isa_generic;
#endif
}
