/* Reading option structs that may come from an older or a newer header. */
#ifndef LAD_BASE_OPTIONS_H
#define LAD_BASE_OPTIONS_H

#include "base/error.h"

#include <string.h>

lad_err lad_read_other_options(void *ours, size_t our_size, const void *given, size_t given_size);

/// Copies what the caller's struct has, and leaves the rest of `ours`, which is zeroed, alone. `given` may be NULL.
/// It fails, after copying, if the caller has set an option that this release lacks.
static inline lad_err lad_read_options(void *ours, size_t our_size, const void *given) {
    if (!given) return LAD_OK;
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (__builtin_expect(given_size != our_size, 0)) return lad_read_other_options(ours, our_size, given, given_size);
    memcpy(ours, given, our_size);
    return LAD_OK;
}

/// Declares `name`, a complete T with the options in `given`; and `name_error`, which the caller must pass on.
#define LAD_OPTIONS(T, name, given) \
    T name = {0};                   \
    const lad_err name##_error = lad_read_options(&(name), sizeof(name), given)

#endif
