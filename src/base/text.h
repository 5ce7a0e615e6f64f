/* Bounded text for messages. */
#ifndef LAD_BASE_TEXT_H
#define LAD_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/// A few words, returned by value so that they can be used inside the expression that asks for them.
typedef struct {
    char text[128];
} lad_phrase;

lad_phrase lad_phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/// Why a count below zero is refused: "a length of -3 is negative". LAD_INT_ gives PTRDIFF_MIN for one that does not
/// fit.
lad_phrase lad_bad_count(const char *what, ptrdiff_t n);

/// Copies as much of `from` as fits before a NUL, into an array that is zeroed.
void lad_copy_text(char *to, size_t size, const char *from);

/// The length of the longest start of the text that is UTF-8 without a NUL.
size_t lad_utf8_prefix(const char *text, size_t size);

/// A writer into a fixed array. What does not fit is dropped, and the text then ends in "...".
typedef struct {
    char *data;
    size_t size, len;
    bool full;
} lad_text;

/// `size` is at least 1.
lad_text lad_text_in(char *data, size_t size);
void lad_print(lad_text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
