/* Reading a square sparse matrix from a Matrix Market file. */
#ifndef MATRIX_MARKET_H
#define MATRIX_MARKET_H

#include "text.h"

#include <math.h>

/// Entries at the same place add up.
typedef struct {
    int64_t row, column;
    double value;
} entry;
LAD_STRUCT(entry, row, column, value);

typedef struct {
    const char *path;
    size_t line;
    bool symmetric, lower, upper; ///< the last two say which triangles have been seen
    int64_t n, expected, seen;    ///< n is 0 before the size line
    lad_vec(entry) *entries;
} reader;

static bool fault(const reader *r, const char *cause) { return complain("%s:%zu: %s", r->path, r->line, cause); }

/// Moves past the next word if it is this one, in any case.
static bool skip_word(const wchar_t **at, const wchar_t *word) {
    const wchar_t *start = *at + wcsspn(*at, L" \t");
    const size_t n = wcscspn(start, L" \t");
    if (n != wcslen(word) || wcsncasecmp(start, word, n) != 0) return false;
    *at = start + n;
    return true;
}

static bool read_banner(reader *r, const wchar_t *at) {
    if (!skip_word(&at, L"%%MatrixMarket")) return fault(r, "a Matrix Market file begins with %%MatrixMarket");
    if (!skip_word(&at, L"matrix") || !skip_word(&at, L"coordinate"))
        return fault(r, "only 'matrix coordinate' is read");
    if (!skip_word(&at, L"real") && !skip_word(&at, L"integer")) return fault(r, "the values must be real or integer");
    r->symmetric = skip_word(&at, L"symmetric");
    return r->symmetric || skip_word(&at, L"general") || fault(r, "the storage must be general or symmetric");
}

/// Whether the line is exactly three numbers, of which the first two are whole.
static bool read_numbers(const wchar_t *at, double *numbers) {
    for (int k = 0; k < 3; k++) {
        wchar_t *end;
        numbers[k] = wcstod(at, &end);
        if (end == at || (*end && !iswspace((wint_t)*end)) || !isfinite(numbers[k])) return false;
        at = end;
    }
    return skip_word(&at, L"") && numbers[0] == floor(numbers[0]) && numbers[1] == floor(numbers[1]);
}

static bool read_size(reader *r, const wchar_t *line) {
    double x[3];
    if (!read_numbers(line, x) || x[2] != floor(x[2]) || x[2] > 1e15)
        return fault(r, "expected the rows, the columns and the number of entries");
    if (x[0] != x[1] || x[0] < 1) return fault(r, "the matrix must be square, and not empty");
    if (x[2] < x[0]) return fault(r, "there are fewer entries than rows, so the matrix is singular");
    r->n = (int64_t)x[0];
    r->expected = (int64_t)x[2];
    return true;
}

static bool read_entry(reader *r, const wchar_t *line) {
    double x[3];
    if (!read_numbers(line, x)) return fault(r, "expected a row, a column and a value");
    if (fmin(x[0], x[1]) < 1 || fmax(x[0], x[1]) > (double)r->n)
        return fault(r, "the entry is outside the matrix, whose indices count from 1");
    if (++r->seen > r->expected) return fault(r, "there are more entries than the size line says");
    const entry e = {(int64_t)x[0] - 1, (int64_t)x[1] - 1, x[2]};
    r->lower |= e.row > e.column;
    r->upper |= e.row < e.column;
    if (r->symmetric && r->lower && r->upper) return fault(r, "symmetric storage has only one triangle");
    const bool mirrored = r->symmetric && e.row != e.column;
    return (!lad_push(r->entries, e) && !(mirrored && lad_push(r->entries, {e.column, e.row, e.value}))) ||
           fault(r, "out of memory");
}

/// Returns the number of rows; or 0, having said why.
static int64_t read_matrix(const char *path, lad_vec(entry) *entries) {
    lad_vec(wchar_t) text = {0};
    reader r = {path, .entries = entries};
    bool ok = use_utf8() && read_text(path, &text);
    for (wchar_t *line = text.data, *end; ok && line < text.data + text.len; line = end + 1) {
        end = wmemchr(line, '\n', (size_t)(text.data + text.len - line));
        *end = '\0';
        line += wcsspn(line, L" \t");
        if (++r.line == 1)
            ok = read_banner(&r, line);
        else if (*line && *line != '%')
            ok = r.n ? read_entry(&r, line) : read_size(&r, line);
    }
    lad_vec_free(&text);
    if (ok && (!r.n || r.seen < r.expected))
        ok = fault(&r, r.n ? "the file ends before its last entry" : "the size line is missing");
    return ok ? r.n : 0;
}

#endif
