/* Reading a UTF-8 text file, for the examples that take one. */
#ifndef TEXT_H
#define TEXT_H

#include "example.h"

#include <errno.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

/// Makes the wide-character functions speak UTF-8, whatever the user's locale.
static inline bool use_utf8(void) {
    return setlocale(LC_CTYPE, "C.UTF-8") || complain("the C.UTF-8 locale is missing");
}

static inline bool read_bytes(const char *path, lad_vec(char) *bytes) {
    FILE *file = fopen(path, "rb");
    if (!file) return complain("%s: %s", path, strerror(errno));
    char chunk[1 << 16];
    for (size_t n; (n = fread(chunk, 1, sizeof chunk, file));) {
        if (lad_copy(lad_span(chunk, n), bytes, .resize = LAD_APPEND)) break;
    }
    const bool ok = feof(file) || complain("%s: %s", path, strerror(errno));
    fclose(file);
    return ok;
}

/// Appends the file's characters to `text`, without a byte-order mark, and with every line ended by one '\n'.
static inline bool read_text(const char *path, lad_vec(wchar_t) *text) {
    lad_vec(char) bytes = {0};
    mbstate_t state = {0};
    wchar_t c = 0, before = 0;
    bool ok = read_bytes(path, &bytes);
    for (size_t at = 0, line = 1, n; ok && at < bytes.len; at += n, before = c) {
        n = mbrtowc(&c, bytes.data + at, bytes.len - at, &state);
        if (n == 0 || n > bytes.len - at) {
            ok = complain("%s:%zu: this is not UTF-8 text; save it as UTF-8, or convert it with iconv", path, line);
        } else if (c != 0xFEFF && !(before == '\r' && c == '\n')) {
            ok = !lad_push(text, c == '\r' ? '\n' : c) || complain("%s: out of memory", path);
            line += c == '\r' || c == '\n';
        }
    }
    lad_vec_free(&bytes);
    return ok && !lad_push(text, '\n');
}

#endif
