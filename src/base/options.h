/* Reading option structs that may come from an older or a newer header. */
#ifndef LAD_BASE_OPTIONS_H
#define LAD_BASE_OPTIONS_H

#include "base/error.h"

#include <string.h>

/// Copies what the caller's struct has, and leaves the rest of `ours`, which is zeroed, alone. `given` may be NULL.
static inline void lad_read_options(void *ours, size_t our_size, const void *given) {
    if (!given) return;
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size >= our_size)
        memcpy(ours, given, our_size);
    else
        memcpy(ours, given, given_size);
}

/// Declares `name`, a complete T with the options in `given`.
#define LAD_OPTIONS(T, name, given) \
    T name = {0};                   \
    lad_read_options(&(name), sizeof(name), given)

#endif
