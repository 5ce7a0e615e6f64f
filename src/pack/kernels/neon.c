/* The kernels for little-endian AArch64. */
#include "pack/kernels/fixed.h"

#include <arm_neon.h>

typedef uint8x16_t vec;
enum { LANES = 1 };

LAD_ALWAYS_INLINE vec load_lanes(const char *p, ptrdiff_t step) {
    (void)step;
    return vld1q_u8((const uint8_t *)p);
}

LAD_ALWAYS_INLINE void store(char *p, vec v) { vst1q_u8((uint8_t *)p, v); }

LAD_ALWAYS_INLINE void store_lanes(char *p, ptrdiff_t step, vec v) {
    (void)step;
    store(p, v);
}

LAD_ALWAYS_INLINE vec lookup(vec v, vec mask) { return vqtbl1q_u8(v, mask); }

#define ZIP(bits, T) (vec)(high ? vzip2q_u##bits((T)a, (T)b) : vzip1q_u##bits((T)a, (T)b))

LAD_ALWAYS_INLINE vec zip(vec a, vec b, size_t width, bool high) {
    switch (width) {
    case 1: return ZIP(8, uint8x16_t);
    case 2: return ZIP(16, uint16x8_t);
    case 4: return ZIP(32, uint32x4_t);
    default: return ZIP(64, uint64x2_t);
    }
}

#include "pack/kernels/vector.h"

const lad_isa lad_isa_neon = {VECTOR_KERNELS("neon")};
