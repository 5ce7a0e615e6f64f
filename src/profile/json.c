#include "profile/json.h"

#include "profile/hints.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

void lad_print_escaped(lad_text *out, const char *text) {
    while (*text) {
        const size_t valid = lad_utf8_prefix(text, strlen(text));
        size_t plain = 0;
        while (plain < valid && (unsigned char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\') plain++;
        lad_print(out, "%.*s", (int)plain, text);
        text += plain;
        if (*text) lad_print(out, "\\u%04x", plain < valid ? (unsigned)*text : 0xFFFDU), text++;
    }
}

static lad_err fail(const lad_json_file *f) {
    const char *cause = strerror(errno); // NOLINT(concurrency-mt-unsafe): constant text
    return LAD_FAIL(LAD_ERR_FILE, "'%s' cannot be written: %s", f->path, cause);
}

lad_err lad_json_file_open(const lad_team *team, const char *path, lad_json_file *out) {
    lad_text name = lad_text_in(out->path, sizeof out->path);
    lad_print(&name, "%.*s%s.json", (int)(strlen(path) - strlen(".json")), path,
              team->is_whole_job ? "" : lad_phrase_of(".%d", team->own_number).text);
    out->file = fopen(out->path, "w");
    return out->file ? LAD_OK : fail(out);
}

lad_err lad_json_file_close(lad_json_file *f) {
    const lad_err err = ferror(f->file) ? fail(f) : LAD_OK;
    return fclose(f->file) && !err ? fail(f) : err;
}

static void print_seconds(lad_text *out, const char *key, uint64_t ns) {
    lad_print(out, ", \"%s\": %" PRIu64 ".%09" PRIu64, key, ns / 1000000000, ns % 1000000000);
}

static void print_row(lad_text *out, const lad_summary *row, const lad_profile *profile) {
    lad_print(out, "\n{\"%s\": \"", *row->name.call ? "line" : "timer");
    lad_print_escaped(out, row->name.place);
    if (*row->name.call) lad_print(out, "\", \"call\": \"%s", row->name.call);
    lad_print(out, "\", \"ranks\": %d, \"calls\": %" PRIu64 ", \"bytes\": %" PRIu64, row->ranks, row->calls,
              row->bytes);
    print_seconds(out, "least", row->least);
    print_seconds(out, "mean", row->time / (uint64_t)row->ranks);
    print_seconds(out, "most", row->most);
    print_seconds(out, "packing", row->packing / (uint64_t)row->ranks);
    lad_print(out, ", \"slowest\": %d, \"path\": \"%s\", \"hint\": \"%s\"}", row->slowest, lad_path_of(row),
              lad_hint_for(row, profile).text);
}

lad_err lad_store_profile(const lad_team *team, const lad_profile *profile) {
    lad_json_file f;
    char line[LAD_MOST_JSON];
    LAD_TRY(lad_json_file_open(team, lad_settings.profile_path, &f));
    lad_text out = lad_text_in(line, sizeof line);
    print_seconds(&out, "seconds", profile->run / (uint64_t)team->size);
    (void)fprintf(f.file, "{\"ranks\": %d%s, \"rows\": [", team->size, line);
    for (size_t i = 0; i < profile->rows.len; i++) {
        out = lad_text_in(line, sizeof line);
        print_row(&out, &lad_summaries(profile)[i], profile);
        (void)fprintf(f.file, "%s%s", i ? "," : "", line);
    }
    (void)fputs("\n]}\n", f.file);
    return lad_json_file_close(&f);
}
