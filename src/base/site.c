#include "base/site.h"

#include <string.h>

static const char *after(const char *s) { return s + strlen(s) + 1; }

int lad_site_line(const char *site) {
    int line = 0;
    for (const char *digit = after(site); *digit; digit++) line = 10 * line + (*digit - '0');
    return line;
}

const char *lad_site_file(const char *site) {
    const char *slash = strrchr(site, '/');
    return slash ? slash + 1 : site;
}

uint64_t lad_line_key(const char *file, int line) {
    uint64_t hash = (uint64_t)line;
    for (; *file; file++) hash = hash * UINT64_C(0x9E3779B97F4A7C15) + (unsigned char)*file;
    return hash;
}

lad_phrase lad_site_place(const char *site) {
    if (!site) return lad_phrase_of("an unknown line");
    return lad_phrase_of("%.100s:%s", lad_site_file(site), after(site));
}

void lad_print_caller(lad_text *text, const char *site, const char *call, int rank) {
    if (site) lad_print(text, "%s: ", lad_site_place(site).text);
    if (call && rank >= 0) lad_print(text, "%s on rank %d: ", call, rank);
    if (call && rank < 0) lad_print(text, "%s: ", call);
}

/// The comma or NUL that ends the argument starting at `s`.
static const char *argument_end(const char *s) {
    int depth = 0;
    char quote = '\0';
    for (; *s && (quote || depth || *s != ','); s++) {
        if (quote) {
            if (*s == '\\' && s[1])
                s++;
            else if (*s == quote)
                quote = '\0';
        } else if (*s == '"' || *s == '\'') {
            quote = *s;
        } else {
            depth += (strchr("([{", *s) != NULL) - (strchr(")]}", *s) != NULL);
        }
    }
    return s;
}

static const char *first_argument(const char *site) { return site ? after(after(site)) : ""; }

static const char *next_argument(const char *s) {
    s = argument_end(s);
    return s + strspn(s, ", ");
}

const char *lad_site_option(const char *site, const char *name) {
    const size_t length = strlen(name);
    for (const char *s = first_argument(site); *s; s = next_argument(s))
        if (strncmp(s, name, length) == 0 && strchr(" =[", s[length])) return s + length + strspn(s + length, " =");
    return NULL;
}

lad_phrase lad_arg_name(lad_arg arg) {
    const char *begin = first_argument(arg.site);
    for (int k = 0; k < arg.index && *begin; k++) begin = next_argument(begin);
    const int length = (int)(argument_end(begin) - begin);
    // A form that went through another macro first arrives expanded, and would only confuse.
    const char *mark = strstr(begin, "lad_mark_");
    if (length == 0 || (mark && mark < begin + length)) return lad_phrase_of("argument %d", arg.index + 1);
    return lad_phrase_of("'%.*s'", length, begin);
}
