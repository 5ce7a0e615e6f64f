/* The kernels for x86-64 with AVX2. Only this file is compiled with -mavx2. */
#include "pack/kernels/fixed.h"

#include <immintrin.h>

typedef __m256i vec;
enum { LANES = 2 };

LAD_ALWAYS_INLINE vec load_lanes(const char *p, ptrdiff_t step) {
    const __m128i low = _mm_loadu_si128((const void *)p), high = _mm_loadu_si128((const void *)(p + step));
    return _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
}

LAD_ALWAYS_INLINE void store_lanes(char *p, ptrdiff_t step, vec v) {
    _mm_storeu_si128((void *)p, _mm256_castsi256_si128(v));
    _mm_storeu_si128((void *)(p + step), _mm256_extracti128_si256(v, 1));
}

LAD_ALWAYS_INLINE void store(char *p, vec v) { _mm256_storeu_si256((void *)p, v); }

LAD_ALWAYS_INLINE vec lookup(vec v, vec mask) { return _mm256_shuffle_epi8(v, mask); }

LAD_ALWAYS_INLINE vec zip(vec a, vec b, size_t width, bool high) {
    switch (width) {
    case 1: return high ? _mm256_unpackhi_epi8(a, b) : _mm256_unpacklo_epi8(a, b);
    case 2: return high ? _mm256_unpackhi_epi16(a, b) : _mm256_unpacklo_epi16(a, b);
    case 4: return high ? _mm256_unpackhi_epi32(a, b) : _mm256_unpacklo_epi32(a, b);
    default: return high ? _mm256_unpackhi_epi64(a, b) : _mm256_unpacklo_epi64(a, b);
    }
}

#include "pack/kernels/vector.h"

#define AVX2_KERNELS VECTOR_KERNELS("avx2")

const lad_isa lad_isa_avx2 = {AVX2_KERNELS};
const lad_isa lad_isa_avx512 = {AVX2_KERNELS, .permute_name = "avx512 permute", .narrowest_lane = 4,
                                .permute = lad_avx512_permute};
const lad_isa lad_isa_avx512vbmi = {AVX2_KERNELS, .permute_name = "avx512vbmi permute", .narrowest_lane = 1,
                                    .permute = lad_avx512_permute};
