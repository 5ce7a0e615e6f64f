#include "golden.h"

/// Reads the file. `fresh` is what this release would write: if `is_fixed`, the file must hold the same bytes.
static bool read_file(const char *name, const char *suffix, const lad_vec(char) *fresh, bool is_fixed,
                      lad_vec(char) *contents) {
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s.%s", GOLDEN_FOLDER, name, suffix);
    check_context("%s.%s", name, suffix);
    FILE *file = strcmp(test_option("write", ""), "missing") == 0 ? fopen(path, "wbx") : NULL; // never overwrites
    if (file) {
        CHECK(fwrite(fresh->data, 1, fresh->len, file) == fresh->len);
        CHECK(fclose(file) == 0);
    }

    file = fopen(path, "rb");
    if (!CHECK(file != NULL)) return false;
    for (int byte; (byte = fgetc(file)) != EOF;) CHECK_OK(lad_push(contents, (char)byte));
    (void)fclose(file);
    if (!CHECK(contents->len > 0)) return false;
    if (is_fixed) CHECK(fresh->len == contents->len && memcmp(fresh->data, contents->data, fresh->len) == 0);
    return true;
}

bool golden_decode(const char *name, lad_object_format format, lad_buf written, lad_buf target) {
    const bool is_binary = format == LAD_BINARY; // JSON's white space is json-c's to choose
    lad_vec(char) fresh = {0}, contents = {0};
    const bool opened = CHECK_OK(lad_encode(lad_object(written, .format = format), &fresh)) &&
                        read_file(name, is_binary ? "bin" : "json", &fresh, is_binary, &contents) &&
                        CHECK_OK(lad_decode(&contents, lad_object(target)));
    lad_vec_free(&fresh);
    lad_vec_free(&contents);
    return opened;
}

bool golden_unpack(const char *name, lad_buf written, lad_buf target) {
    lad_vec(char) fresh = {0}, contents = {0};
    size_t used = 0;
    const bool opened =
        CHECK_OK(lad_pack(written, &fresh, .portable = true)) && read_file(name, "ext32", &fresh, true, &contents) &&
        CHECK_OK(lad_unpack(&contents, target, .portable = true, .used = &used)) && CHECK(used == contents.len);
    lad_vec_free(&fresh);
    lad_vec_free(&contents);
    return opened;
}
