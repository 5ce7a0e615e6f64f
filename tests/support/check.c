#include "support/check.h"

#include <stdarg.h>

enum { MOST_PRINTED = 20 };

_Atomic int check_failures;
char check_case[128] = "main", check_rank[32];
static char context[256];

void check_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

void check_failed(const char *file, int line, const char *what, const char *detail) {
    if (++check_failures > MOST_PRINTED) return;
    (void)fprintf(stderr, "%s:%d: FAILED %s\n    in %s%s%s%s%s%s\n", file, line, what, check_case, check_rank,
                  *context ? ", " : "", context, *detail ? ": " : "", detail);
}

bool check_code(lad_err got, lad_err expected, const char *words, const char *file, int line, const char *what) {
    const char *message = got ? lad_last_error()->message : "it succeeded";
    return check_that(got == expected && strstr(message, words), file, line, what, message);
}
