/* Reading the tokens of a Python literal. */
#ifndef LAD_IO_LITERAL_H
#define LAD_IO_LITERAL_H

#include "base/memory.h"

typedef struct {
    const char *start, *at, *end;
    bool is_utf8; ///< or else Latin-1
    lad_arena *arena;
} lad_literal;

/// The next character that is no space, or 0 at the end.
char lad_peek(lad_literal *in);

/// Moves past the token if it comes next.
bool lad_accept(lad_literal *in, const char *token);

/// The error for a place where `wanted` should come.
lad_err lad_unexpected(const lad_literal *in, const char *wanted);

static inline lad_err lad_expect(lad_literal *in, const char *token) {
    return lad_accept(in, token) ? LAD_OK : lad_unexpected(in, token);
}

/// After an item of a list that ends in `close`: moves past the comma, or finds that end next.
lad_err lad_end_item(lad_literal *in, const char *close);

lad_err lad_read_size(lad_literal *in, size_t *value);

/// As UTF-8, held by the arena.
lad_err lad_read_string(lad_literal *in, const char **text);

#endif
