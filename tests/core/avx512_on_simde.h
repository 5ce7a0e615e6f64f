/* Included before the library's files that use AVX-512, so that any CPU can run them. LAD_EMULATED_VBMI is 0 or 1. */
#ifndef TESTS_CORE_AVX512_ON_SIMDE_H
#define TESTS_CORE_AVX512_ON_SIMDE_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/permutexvar.h>

#include <string.h>

#define LAD_EMULATED_AVX512
#define FOR_CPUS_WITH(features)
#define lad_cpu_has(feature) (LAD_EMULATED_VBMI || strcmp(feature, "avx512vbmi") != 0)

/* SIMDe 0.7 lacks these. Like the instructions, they touch no byte outside the mask. */

static inline simde__m512i load_masked(uint64_t mask, const char *from) {
    char bytes[64] = {0};
    for (size_t i = 0; i < sizeof bytes; i++)
        if (mask >> i & 1) bytes[i] = from[i];
    return simde_mm512_loadu_si512(bytes);
}

static inline void store_masked(char *to, uint64_t mask, simde__m512i bytes) {
    for (size_t i = 0; i < sizeof bytes; i++)
        if (mask >> i & 1) to[i] = ((const char *)&bytes)[i];
}

#undef _mm512_maskz_loadu_epi8
#undef _mm512_mask_storeu_epi8
#undef _mm512_storeu_si512
#undef _mm512_castsi512_si256
#undef _mm256_mask_storeu_epi8
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the intrinsics' names
#define _mm512_maskz_loadu_epi8 load_masked
#define _mm512_mask_storeu_epi8 store_masked
#define _mm512_storeu_si512(to, bytes) store_masked(to, UINT64_MAX, bytes)
#define _mm512_castsi512_si256(bytes) (bytes)
#define _mm256_mask_storeu_epi8 store_masked
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#endif
