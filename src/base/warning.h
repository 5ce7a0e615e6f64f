/* What LADING_CHECK says of code that is legal, but probably a slip. */
#ifndef LAD_BASE_WARNING_H
#define LAD_BASE_WARNING_H

#include "base/error.h"

/// Whether LADING_CHECK is on. It leaves the last error alone.
bool lad_warns(void);

/// Prints "heat.c:41: lad_send on rank 0: warning: ..." on stderr. `site` and `call` may be NULL, and `rank` negative.
void lad_print_warning(const char *site, const char *call, int rank, const char *text);

/// The same, but once for each line and format.
void lad_warn(const char *site, const char *call, int rank, const char *format, ...)
    __attribute__((format(printf, 4, 5), cold));

/// lad_report for a call that has no communicator, and so no error handler. LADING_CHECK warns of its failure.
lad_err lad_report_local(lad_err code, const char *site, const char *call);

#endif
