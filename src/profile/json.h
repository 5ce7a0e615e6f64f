/* The profile as a JSON file, and what the trace shares with that. json-c is optional, so it is not used. */
#ifndef LAD_PROFILE_JSON_H
#define LAD_PROFILE_JSON_H

#include "profile/summary.h"

#include <limits.h>
#include <stdio.h>

enum { LAD_MOST_JSON = 2048 }; ///< bytes of a row or an event

/// The inside of a string. A byte that is not UTF-8 becomes U+FFFD.
void lad_print_escaped(lad_text *out, const char *text);

typedef struct {
    FILE *file;
    char path[PATH_MAX + 16];
} lad_json_file;

/// A team that is not the whole job puts its number before the path's ".json".
lad_err lad_json_file_open(const lad_team *team, const char *path, lad_json_file *out);

/// Fails if any write has.
lad_err lad_json_file_close(lad_json_file *f);

/// {"ranks", "seconds", "rows"}. A row has "line" and "call", or "timer"; then "ranks", "calls", "bytes", "least",
/// "mean", "most", "packing", "slowest", "path" and "hint". Times are in seconds.
lad_err lad_store_profile(const lad_team *team, const lad_profile *profile);

#endif
