#include "io/literal.h"

#include "base/arith.h"

char lad_peek(lad_literal *in) {
    while (in->at < in->end && *in->at && strchr(" \t\r\n", *in->at)) in->at++;
    return (char)(in->at < in->end ? *in->at : 0);
}

bool lad_accept(lad_literal *in, const char *token) {
    const size_t length = strlen(token);
    if (!lad_peek(in) || (size_t)(in->end - in->at) < length || memcmp(in->at, token, length) != 0) return false;
    in->at += length;
    return true;
}

lad_err lad_unexpected(const lad_literal *in, const char *wanted) {
    return LAD_FAIL(LAD_ERR_FORMAT, "its header is malformed: at byte %td there should be %s", in->at - in->start,
                    wanted);
}

lad_err lad_end_item(lad_literal *in, const char *close) {
    return lad_accept(in, ",") || lad_peek(in) == *close ? LAD_OK : lad_unexpected(in, close);
}

static int digit_at(const lad_literal *in, int base) {
    const char *const digits = "0123456789abcdef",
                      *found = in->at < in->end ? memchr(digits, *in->at | 0x20, (size_t)base) : NULL;
    return found && *in->at >= '0' ? (int)(found - digits) : -1;
}

lad_err lad_read_size(lad_literal *in, size_t *value) {
    bool overflow = false;
    if (!lad_peek(in) || digit_at(in, 10) < 0) return lad_unexpected(in, "a length");
    for (*value = 0; digit_at(in, 10) >= 0; in->at++)
        *value = lad_size_add(lad_size_mul(*value, 10, &overflow), (size_t)digit_at(in, 10), &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "a length in its header overflows");
    (void)lad_accept(in, "L"); // as Python 2 wrote it
    return LAD_OK;
}

/// After the backslash.
static lad_err read_escape(lad_literal *in, uint32_t *code) {
    const char letter = *in->at++;
    int digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    *code = digits ? 0 : letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : (unsigned char)letter;
    for (; digits; digits--, in->at++) {
        if (digit_at(in, 16) < 0) return lad_unexpected(in, "a hexadecimal digit");
        *code = 16 * *code + (uint32_t)digit_at(in, 16);
    }
    return *code <= 0x10FFFF ? LAD_OK : lad_unexpected(in, "a character");
}

static char *put_utf8(char *to, uint32_t code) {
    int more = (code > 0x7F) + (code > 0x7FF) + (code > 0xFFFF);
    *to++ = (char)(more ? 0xFF80U >> more | code >> 6 * more : code);
    while (more--) *to++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return to;
}

lad_err lad_read_string(lad_literal *in, const char **text) {
    (void)lad_accept(in, "u");
    const char quote = lad_peek(in), *close = in->at;
    if (quote != '\'' && quote != '"') return lad_unexpected(in, "a string");
    while (++close < in->end && *close != quote) close += *close == '\\' && close + 1 < in->end;
    if (close >= in->end) return lad_unexpected(in, "a whole string");
    char *to = lad_arena_alloc(in->arena, (size_t)(close - in->at), 2);
    LAD_GOT(*text = to);
    for (in->at++; in->at < close;) {
        uint32_t code = (unsigned char)*in->at++;
        const bool is_escape = code == '\\';
        if (is_escape) LAD_TRY(read_escape(in, &code));
        if (!code) return lad_unexpected(in, "no NUL");
        if (in->is_utf8 && !is_escape)
            *to++ = (char)code;
        else
            to = put_utf8(to, code);
    }
    *to = '\0';
    in->at++;
    return LAD_OK;
}
