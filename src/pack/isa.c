/* Which instruction set the kernels use. */
#include "pack/kernel.h"

#ifndef LAD_EMULATED_AVX512
#define lad_cpu_has __builtin_cpu_supports
#endif

_Atomic(const lad_isa *) lad_chosen_isa;

static const lad_isa *best_up_to(lad_isa_choice most) {
    if (most == LAD_ISA_GENERIC) return &lad_isa_generic;
#if defined(LAD_HAVE_AVX2)
    const bool avx512 = lad_cpu_has("avx512f") && lad_cpu_has("avx512bw") && lad_cpu_has("avx512vl");
    if (!__builtin_cpu_supports("avx2") || most == LAD_ISA_NEON) return &lad_isa_generic;
    if (!avx512 || most == LAD_ISA_AVX2) return &lad_isa_avx2;
    return lad_cpu_has("avx512vbmi") && most != LAD_ISA_AVX512 ? &lad_isa_avx512vbmi : &lad_isa_avx512;
#elif defined(LAD_HAVE_NEON)
    return most == LAD_ISA_AUTO || most == LAD_ISA_NEON ? &lad_isa_neon : &lad_isa_generic;
#else
    return &lad_isa_generic;
#endif
}

const lad_isa *lad_choose_isa(void) {
    const lad_isa *isa = best_up_to(lad_settings.isa);
    atomic_store_explicit(&lad_chosen_isa, isa, memory_order_relaxed);
    return isa;
}
