#include "base/error.h"

#include "base/site.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local bool secondary;

static _Thread_local char message[LAD_MESSAGE_SIZE];
static _Thread_local lad_error last = {.file = "", .message = ""};

static const char *const descriptions[] = {
    [LAD_OK] = "success",
    [LAD_ERR_ARG] = "invalid argument",
    [LAD_ERR_BUFFER] = "unsuitable buffer",
    [LAD_ERR_SIZE] = "sizes do not agree",
    [LAD_ERR_TRUNCATE] = "message longer than its buffer",
    [LAD_ERR_TYPE] = "types do not agree",
    [LAD_ERR_INDEX] = "index out of range",
    [LAD_ERR_OVERFLOW] = "size overflows",
    [LAD_ERR_OVERLAP] = "buffers overlap",
    [LAD_ERR_RANGE] = "value does not fit",
    [LAD_ERR_LIMIT] = "limit exceeded",
    [LAD_ERR_NO_MEMORY] = "out of memory",
    [LAD_ERR_COMM] = "unsuitable communicator or window",
    [LAD_ERR_RANK] = "no such rank",
    [LAD_ERR_TAG] = "tag out of range",
    [LAD_ERR_OP] = "operation does not suit the type",
    [LAD_ERR_STATE] = "call at the wrong time",
    [LAD_ERR_SETTING] = "malformed setting",
    [LAD_ERR_UNSUPPORTED] = "not supported",
    [LAD_ERR_CANCELLED] = "cancelled",
    [LAD_ERR_MPI] = "MPI failed",
    [LAD_ERR_MISMATCH] = "the ranks' calls do not match",
    [LAD_ERR_FORMAT] = "malformed object or file",
    [LAD_ERR_TIMEOUT] = "waited too long",
    [LAD_ERR_DEVICE] = "the device failed",
    [LAD_ERR_FILE] = "a file cannot be read or written",
    [LAD_ERR_PEER_FAILED] = "a rank has failed",
    [LAD_ERR_REVOKED] = "the communicator is revoked",
};

const char *lad_strerror(lad_err code) {
    const bool known = code >= 0 && (size_t)code < sizeof descriptions / sizeof *descriptions;
    return known ? descriptions[code] : "unknown error code";
}

const lad_error *lad_last_error(void) { return &last; }

__attribute__((format(printf, 3, 0))) static void set_error(lad_err code, int mpi_code, const char *format,
                                                            va_list args) {
    char cause[LAD_MESSAGE_SIZE]; // the arguments may point into the last message
    (void)vsnprintf(cause, sizeof cause, format, args);
    memcpy(message, cause, strlen(cause) + 1);
    secondary = false;
    last = (lad_error){.code = code, .mpi_code = mpi_code, .file = "", .message = message};
}

void lad_set_error(lad_err code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    set_error(code, 0, format, args);
    va_end(args);
}

lad_err lad_reword_error(lad_err code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    set_error(code, last.mpi_code, format, args);
    va_end(args);
    return code;
}

void lad_mark_secondary(void) { secondary = true; }

bool lad_is_secondary(void) { return secondary; }

void lad_set_mpi_code(int mpi_code) { last.mpi_code = mpi_code; }

void lad_save_error(lad_saved_error *saved) {
    saved->error = last;
    memcpy(saved->message, message, sizeof message);
}

lad_err lad_restore_error(const lad_saved_error *saved) {
    last = saved->error;
    memcpy(message, saved->message, sizeof message);
    return last.code;
}

/// Finishes a message whose prefix is in `line`.
static void append_cause(lad_text *line) {
    lad_print(line, "%s", message);
    memcpy(message, line->data, line->len + 1);
}

lad_err lad_blame(lad_err code, const char *name) {
    if (code == LAD_OK) return code;
    char buffer[LAD_MESSAGE_SIZE];
    lad_text line = lad_text_in(buffer, sizeof buffer);
    lad_print(&line, "%s: ", name);
    append_cause(&line);
    return code;
}

lad_err lad_report(lad_err code, const char *site, const char *call, int rank) {
    if (code == LAD_OK) return code;
    char buffer[LAD_MESSAGE_SIZE];
    lad_text line = lad_text_in(buffer, sizeof buffer);
    if (site) {
        last.file = site;
        last.line = lad_site_line(site);
    }
    lad_print_caller(&line, site, call, rank);
    append_cause(&line);
    return code;
}
