/* This rank's figures: a row for each call on a source line, and for each timer. Any thread may add to them. */
#ifndef LAD_PROFILE_ROWS_H
#define LAD_PROFILE_ROWS_H

#include "base/text.h"
#include "base/usage.h"

/// It is zeroed past the ends of its texts, so memcmp compares two.
typedef struct {
    char place[128]; ///< "heat.c:41", or a timer's name
    char call[32];   ///< empty for a timer
} lad_row_name;

/// It lasts for good. Times are in nanoseconds.
typedef struct lad_row {
    struct lad_row *next_in_bucket, *older;
    lad_row_name name;
    _Atomic uint64_t calls, bytes, time, packing;
    _Atomic uint64_t last_bytes;
    atomic_uint facts;
} lad_row;

/* These add a row that is missing. They give NULL if there is no memory for it, and leave the last error alone. */
lad_row *lad_row_named(const char *place, const char *call);
lad_row *lad_row_at(const char *site, const char *call); ///< quicker: it goes by the addresses

void lad_add_to_row(lad_row *row, const lad_usage *usage, uint64_t end);

/// The others follow through `older`.
const lad_row *lad_newest_row(void);

#endif
