/* The default floating-point environment, for a while. A program may have changed the rounding, or may flush subnormals
 * to zero, as one that is linked with -ffast-math does. */
#ifndef LAD_ALGO_ENVIRONMENT_H
#define LAD_ALGO_ENVIRONMENT_H

#ifdef __x86_64__
#include <xmmintrin.h>

/// fesetenv would also set the x87's, which takes as long as a whole allreduce.
typedef unsigned lad_environment;

static inline void lad_use_default_arithmetic(lad_environment *saved) {
    *saved = _mm_getcsr();
    const unsigned wanted = _MM_MASK_MASK | (*saved & _MM_EXCEPT_MASK);
    if (*saved != wanted) _mm_setcsr(wanted);
}

static inline void lad_restore_arithmetic(const lad_environment *saved) {
    if (_mm_getcsr() != *saved) _mm_setcsr(*saved);
}
#else
#include <fenv.h>

typedef fenv_t lad_environment;

static inline void lad_use_default_arithmetic(lad_environment *saved) {
    fegetenv(saved);
    fesetenv(FE_DFL_ENV);
}

static inline void lad_restore_arithmetic(const lad_environment *saved) { fesetenv(saved); }
#endif

#endif
