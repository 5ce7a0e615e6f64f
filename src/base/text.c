#include "base/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

void lad_copy_text(char *to, size_t size, const char *from) { memcpy(to, from, strnlen(from, size - 1)); }

lad_text lad_text_in(char *data, size_t size) {
    data[0] = '\0';
    return (lad_text){.data = data, .size = size};
}

static bool continues_character(char c) { return ((unsigned char)c & 0xC0) == 0x80; }

__attribute__((format(printf, 2, 0))) static void print_list(lad_text *text, const char *format, va_list args) {
    if (text->full) return;
    const size_t room = text->size - text->len;
    const int wanted = vsnprintf(text->data + text->len, room, format, args);
    if (wanted >= 0 && (size_t)wanted < room) {
        text->len += (size_t)wanted;
        return;
    }
    text->full = true;
    text->len = text->size - 1;
    if (text->size < sizeof "...") return;
    size_t cut = text->size - sizeof "...";
    while (cut > 0 && continues_character(text->data[cut])) cut--;
    memcpy(text->data + cut, "...", sizeof "...");
    text->len = cut + 3;
}

void lad_print(lad_text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_list(text, format, args);
    va_end(args);
}

lad_phrase lad_phrase_of(const char *format, ...) {
    lad_phrase phrase;
    lad_text text = lad_text_in(phrase.text, sizeof phrase.text);
    va_list args;
    va_start(args, format);
    print_list(&text, format, args);
    va_end(args);
    return phrase;
}

lad_phrase lad_bad_count(const char *what, ptrdiff_t n) {
    if (n == PTRDIFF_MIN) return lad_phrase_of("a %s does not fit in ptrdiff_t", what);
    return lad_phrase_of("a %s of %td is negative", what, n);
}

size_t lad_utf8_prefix(const char *text, size_t size) {
    const unsigned char *s = (const unsigned char *)text;
    size_t i = 0;
    while (i < size && s[i]) {
        const size_t length = s[i] < 0x80   ? 1
                              : s[i] < 0xC2 ? 0
                              : s[i] < 0xE0 ? 2
                              : s[i] < 0xF0 ? 3
                              : s[i] < 0xF5 ? 4
                                            : 0;
        bool valid = length && length <= size - i;
        for (size_t k = 1; valid && k < length; k++) valid = (s[i + k] & 0xC0) == 0x80;
        const unsigned start = valid && length > 2 ? (unsigned)s[i] << 8 | s[i + 1] : 0xE100;
        if (!valid || start < 0xE0A0 || (start >= 0xEDA0 && start < 0xEE00) || (start >= 0xF000 && start < 0xF090) ||
            start >= 0xF490)
            break;
        i += length;
    }
    return i;
}
