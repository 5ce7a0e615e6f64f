/* Reading a call site, "file\0line\0arguments", as the macros write it.  */
#ifndef LAD_BASE_SITE_H
#define LAD_BASE_SITE_H

#include "base/text.h"

#include <stdint.h>

/// One argument of a call.
typedef struct {
    const char *site; ///< or NULL
    int index;
} lad_arg;

/// Without its folders.
const char *lad_site_file(const char *site);
int lad_site_line(const char *site);

/// A hash of a file's name and a line.
uint64_t lad_line_key(const char *file, int line);

/// The text of the value that the call gives this option, or NULL if it has none. `name` is like ".width".
const char *lad_site_option(const char *site, const char *name);

/// "heat.c:41"
lad_phrase lad_site_place(const char *site);

/// "heat.c:41: lad_send on rank 0: ", without the parts that are NULL or negative.
void lad_print_caller(lad_text *text, const char *site, const char *call, int rank);

/// The argument as the user wrote it, in quotes; or "argument 2" where that is not known.
lad_phrase lad_arg_name(lad_arg arg);

#endif
