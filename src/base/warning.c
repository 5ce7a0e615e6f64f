#include "base/warning.h"

#include "base/map.h"
#include "base/settings.h"
#include "base/site.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

void lad_print_warning(const char *site, const char *call, int rank, const char *text) {
    char buffer[LAD_MESSAGE_SIZE];
    lad_text line = lad_text_in(buffer, sizeof buffer);
    lad_print_caller(&line, site, call, rank);
    (void)fprintf(stderr, "%swarning: %s\n", buffer, text);
}

/// Without memory to remember a warning, it is repeated.
static bool is_new(const char *site, const char *format) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static lad_map given;
    const uint64_t key = (site ? lad_line_key(site, lad_site_line(site)) : 0) ^ (uintptr_t)format;
    lad_saved_error before;
    lad_save_error(&before);
    pthread_mutex_lock(&lock);
    const bool first = !lad_map_get(&given, key);
    if (first && lad_map_put(&given, key, 1)) lad_restore_error(&before);
    pthread_mutex_unlock(&lock);
    return first;
}

bool lad_warns(void) {
    if (!atomic_load_explicit(&lad_settings_loaded, memory_order_acquire)) {
        lad_saved_error before;
        lad_save_error(&before);
        if (lad_settings_read()) lad_restore_error(&before); // a call that can fail will report it
    }
    return lad_settings.check;
}

void lad_warn(const char *site, const char *call, int rank, const char *format, ...) {
    if (!is_new(site, format)) return;
    char text[LAD_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(text, sizeof text, format, args);
    va_end(args);
    lad_print_warning(site, call, rank, text);
}

lad_err lad_report_local(lad_err code, const char *site, const char *call) {
    if (code && site && lad_warns())
        lad_warn(site, call, -1, "this call has failed, and only returns its error: %s", lad_last_error()->message);
    return lad_report(code, site, call, -1);
}

lad_err lad_locate(lad_err code, const char *site) { return lad_report_local(code, site, NULL); }
