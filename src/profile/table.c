#include "profile/table.h"

#include "base/arith.h"
#include "profile/hints.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_ROWS = 30, NAME_WIDTH = 33 };

#define COLUMNS " %6s %7s %7s %7s %7s %6s %5s %4s %s"

/// Three digits and a unit, each of which is a thousand of the one before. The point is not the locale's.
static lad_phrase scaled(uint64_t value, const char *const *units) {
    uint64_t unit = 1;
    for (; value / unit >= 1000 && units[1]; units++) unit *= 1000;
    const uint64_t whole = value / unit;
    if (unit == 1 || whole >= 100) return lad_phrase_of("%" PRIu64 "%s", whole, *units);
    return lad_phrase_of("%" PRIu64 ".%0*" PRIu64 "%s", whole, whole < 10 ? 2 : 1,
                         value % unit / (unit / (whole < 10 ? 100 : 10)), *units);
}

static lad_phrase duration(uint64_t ns) { return scaled(ns, (const char *const[]){" ns", " us", " ms", " s", NULL}); }

static lad_phrase percent(uint64_t part, uint64_t whole) {
    return lad_phrase_of("%.0f%%", whole ? 100 * (double)part / (double)whole : 0);
}

static bool begins_character(char c) { return (c & 0xC0) != 0x80; }

/// A name that is too wide loses its start. Returns the columns that it takes.
static int print_name(lad_text *out, const lad_row_name *name) {
    char whole[sizeof *name + 8];
    lad_text text = lad_text_in(whole, sizeof whole);
    lad_print(&text, "%s%s%s", name->place, *name->place ? " " : "", *name->call ? name->call : "timer");
    int width = 0;
    for (char *c = whole; *c; c++) {
        width += begins_character(*c);
        if ((unsigned char)*c < ' ' || *c == 0x7F) *c = '?';
    }
    const char *start = whole, *mark = width > NAME_WIDTH ? "..." : "";
    for (width += (int)strlen(mark); width > NAME_WIDTH || (*start && !begins_character(*start)); start++)
        width -= begins_character(*start);
    lad_print(out, "%s%s", mark, start);
    return width;
}

static void print_row(lad_text *out, const lad_summary *row, uint64_t run) {
    static const char *const counts[] = {"", "k", "M", "G", "T", "P", "E", NULL};
    static const char *const sizes[] = {" B", " kB", " MB", " GB", " TB", " PB", " EB", NULL};
    const char *path = lad_path_of(row);
    const int width = print_name(out, &row->name);
    lad_print(out, "%*s" COLUMNS "\n", NAME_WIDTH - width, "", scaled(row->calls, counts).text,
              row->bytes ? scaled(row->bytes, sizes).text : "-", duration(row->least).text,
              duration(row->time / (uint64_t)row->ranks).text, duration(row->most).text,
              lad_phrase_of("%d", row->slowest).text, percent(row->time, run).text,
              row->packing ? percent(row->packing, row->time).text : "-", *path ? path : "-");
}

void lad_print_profile(const lad_team *team, const lad_profile *profile) {
    char all[MOST_ROWS * 600];
    lad_text out = lad_text_in(all, sizeof all);
    const lad_summary *rows = lad_summaries(profile);
    const size_t n = lad_min_size(profile->rows.len, MOST_ROWS);
    if (team->is_whole_job)
        lad_print(&out, "\nLading's profile of %d rank%s", team->size, team->size == 1 ? "" : "s");
    else
        lad_print(&out, "\nLading's profile of %s %d alone", lad_library.in_session ? "process" : "rank",
                  team->own_number);
    lad_print(&out, ", over %s\n%-*s" COLUMNS "\n", duration(profile->run / (uint64_t)team->size).text, NAME_WIDTH,
              "Line or timer", "Calls", "Bytes", "Least", "Mean", "Most", "Rank", "Share", "Pack", "Path");
    for (size_t i = 0; i < n; i++) print_row(&out, &rows[i], profile->run);
    if (n < profile->rows.len)
        lad_print(&out, "%zu cheaper rows are left out; LADING_PROFILE=path.json stores all.\n", profile->rows.len - n);
    for (size_t i = 0; i < n; i++) {
        const lad_phrase hint = lad_hint_for(&rows[i], profile);
        if (!*hint.text) continue;
        lad_print(&out, "Hint: ");
        print_name(&out, &rows[i].name);
        lad_print(&out, " %s.\n", hint.text);
    }
    (void)fputs(all, stderr);
}
