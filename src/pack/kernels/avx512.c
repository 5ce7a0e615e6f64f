/* The permutation for x86-64 with AVX-512. Its other kernels are those for AVX2. */
#include "pack/kernels/runs.h"

/* The tests bring their own intrinsics, for CPUs that lack these. */
#ifndef LAD_EMULATED_AVX512
#include <immintrin.h>
#define FOR_CPUS_WITH(features) __attribute__((target(features)))
#endif

/// Out of the cache, masked loads and stores run at half speed on Zen 5 unless their lines are fetched first.
enum { AHEAD = 32 };

/* A store that straddles two cache lines is slow even if its mask leaves one out, so a narrow one gets a narrow
 * register. */
#define STORE_64(at, mask, v) _mm512_mask_storeu_epi8(at, mask, v)
#define STORE_32(at, mask, v) _mm256_mask_storeu_epi8(at, (uint32_t)(mask), _mm512_castsi512_si256(v))

#define MASKED_STEPS(permutation, STORE)                                                          \
    _Pragma("GCC unroll 4") for (; steps; steps--) {                                              \
        __builtin_prefetch(lad_address(reading, AHEAD *in.step));                                 \
        __builtin_prefetch(lad_address(writing, AHEAD *out.step));                                \
        STORE(writing, out.mask, permutation(places, _mm512_maskz_loadu_epi8(in.mask, reading))); \
        writing = lad_address(writing, out.step);                                                 \
        reading = lad_address(reading, in.step);                                                  \
    }

#define WHOLE_STEPS(permutation)                                                        \
    _Pragma("GCC unroll 4") for (; steps; steps--) {                                    \
        _mm512_storeu_si512(writing, permutation(places, _mm512_loadu_si512(reading))); \
        writing = lad_address(writing, out.step);                                       \
        reading = lad_address(reading, in.step);                                        \
    }

#define PERMUTE_STEPS(name, features, permutation)                                                                 \
    FOR_CPUS_WITH(features)                                                                                        \
    static void name(const lad_permute_plan *plan, const lad_permute_side *to, const lad_permute_side *from,       \
                     size_t steps) {                                                                               \
        const __m512i places = _mm512_loadu_si512(plan->places);                                                   \
        const lad_permute_side out = *to, in = *from;                                                              \
        char *writing = out.at, *reading = in.at;                                                                  \
        if ((in.mask & out.mask) == UINT64_MAX) {                                                                  \
            WHOLE_STEPS(permutation)                                                                               \
        } else if (out.mask <= UINT32_MAX) {                                                                       \
            MASKED_STEPS(permutation, STORE_32)                                                                    \
        } else {                                                                                                   \
            MASKED_STEPS(permutation, STORE_64)                                                                    \
        }                                                                                                          \
        if (in.last_mask)                                                                                          \
            STORE_64(writing, out.last_mask, permutation(places, _mm512_maskz_loadu_epi8(in.last_mask, reading))); \
    }

PERMUTE_STEPS(permute_words, "avx512f,avx512bw,avx512vl", _mm512_permutexvar_epi32)
PERMUTE_STEPS(permute_bytes, "avx512f,avx512bw,avx512vl,avx512vbmi", _mm512_permutexvar_epi8)

void lad_avx512_permute(const lad_permute_plan *plan, const lad_permute_side *to, const lad_permute_side *from,
                        size_t steps) {
    (plan->lane == 1 ? permute_bytes : permute_words)(plan, to, from, steps);
}
