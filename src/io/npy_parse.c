#include "io/npy.h"

#include "io/literal.h"
#include "type/member.h"

#include <stdlib.h>

static bool starts_with(const char *bytes, size_t n, const char *magic) {
    return n >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static lad_err refuse_other_format(const char *bytes, size_t n) {
    LAD_REQUIRE(n, LAD_ERR_FORMAT, "it is empty");
    LAD_REQUIRE(!starts_with(bytes, n, "PK"), LAD_ERR_FORMAT,
                "it is a zip archive, such as an .npz: unzip it, or write the one array with numpy.save");
    LAD_REQUIRE(!starts_with(bytes, n, "\x89HDF"), LAD_ERR_FORMAT, "it is an HDF5 file: open it with lad_h5_open");
    LAD_REQUIRE(!starts_with(bytes, n, "\x1F\x8B"), LAD_ERR_FORMAT, "it is compressed: run gunzip on it");
    LAD_REQUIRE(!starts_with(bytes, n, "\x80"), LAD_ERR_FORMAT, "it is pickled: write it with numpy.save");
    return LAD_FAIL(LAD_ERR_FORMAT,
                    "it is no .npy file; if it is text, read it with numpy.loadtxt and write it with numpy.save");
}

static size_t prefix_size(const char *header) { return header[6] == 1 ? LAD_NPY_PREFIX - 2 : LAD_NPY_PREFIX; }

lad_err lad_npy_header_size(const char *prefix, size_t n, size_t *size) {
    if (!n || memcmp(prefix, LAD_NPY_MAGIC, lad_min_size(n, strlen(LAD_NPY_MAGIC))) != 0)
        return refuse_other_format(prefix, n);
    LAD_REQUIRE(n >= LAD_NPY_PREFIX, LAD_ERR_FORMAT, "it is cut off inside its header");
    LAD_REQUIRE(prefix[6] >= 1 && prefix[6] <= 3, LAD_ERR_FORMAT,
                "it has version %d of the .npy format, but only 1 to 3 are known", (unsigned char)prefix[6]);
    *size = 0;
    for (size_t i = prefix_size(prefix); i-- > 8;) *size = *size << 8 | (unsigned char)prefix[i];
    *size += prefix_size(prefix);
    LAD_REQUIRE(*size <= LAD_MAX_NPY_HEADER, LAD_ERR_LIMIT, "its header has %zu bytes; the limit is %d", *size,
                LAD_MAX_NPY_HEADER);
    return LAD_OK;
}

/// A tuple, or one length.
static lad_err read_shape(lad_literal *in, lad_dtype *t) {
    const bool is_tuple = lad_accept(in, "(");
    do {
        size_t length;
        if (is_tuple && lad_accept(in, ")")) break;
        LAD_TRY(lad_read_size(in, &length));
        LAD_TRY(lad_add_axis(t, length));
        if (is_tuple) LAD_TRY(lad_end_item(in, ")"));
    } while (is_tuple);
    return LAD_OK;
}

static lad_basic basic_of(char kind, size_t size) {
    for (lad_basic basic = LAD_CHAR; basic < LAD_BASIC_COUNT; basic++) {
        const bool fits = lad_basics[basic].size == size || kind == 'S' || kind == 'V';
        if (lad_numpy_kind(basic) == kind && fits && !(lad_is_integer(basic) && basic != LAD_CHAR && size > 8))
            return basic;
    }
    return LAD_MIXED;
}

/// Such as '<f8'.
static lad_err read_scalar(lad_literal *in, lad_dtype *t) {
    const char *text;
    LAD_TRY(lad_read_string(in, &text));
    t->swapped = *text == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '<' : '>');
    const char *kind = text + (*text && strchr("<>|=", *text));
    LAD_REQUIRE(*kind != 'O', LAD_ERR_FORMAT,
                "it holds pickled Python objects: save an array of numbers, with one length for each axis");
    char *end = NULL;
    const unsigned long long size = *kind && kind[1] >= '0' && kind[1] <= '9' ? strtoull(kind + 1, &end, 10) : 0;
    LAD_REQUIRE(end && (!*end || *end == '[') && strchr("biufcSVUMm", *kind), LAD_ERR_FORMAT,
                "its header has the unknown type '%.40s'", text);
    LAD_REQUIRE(size <= INT32_MAX, LAD_ERR_OVERFLOW, "its type '%.40s' is too large", text);
    t->size = (size_t)size * (*kind == 'U' ? 4 : 1);
    t->basic = basic_of(*kind, t->size);
    if (!t->basic)
        t->foreign = *kind == 'U'   ? "Unicode strings"
                     : *kind == 'M' ? "dates"
                     : *kind == 'm' ? "time spans"
                                    : "numbers of an unknown size";
    return LAD_OK;
}

static lad_err read_descr(lad_literal *in, int depth, lad_dtype *t);

/// A name may come after a title.
static lad_err read_name(lad_literal *in, const char **name) {
    if (!lad_accept(in, "(")) return lad_read_string(in, name);
    LAD_TRY(lad_read_string(in, name));
    LAD_TRY(lad_expect(in, ","));
    LAD_TRY(lad_read_string(in, name));
    return lad_expect(in, ")");
}

static lad_err read_field(lad_literal *in, int depth, lad_dtype *field) {
    LAD_TRY(lad_expect(in, "("));
    LAD_TRY(read_name(in, &field->name));
    LAD_TRY(lad_expect(in, ","));
    LAD_TRY(read_descr(in, depth, field));
    LAD_TRY(lad_end_item(in, ")"));
    if (lad_accept(in, ")")) return LAD_OK;
    LAD_TRY(read_shape(in, field));
    LAD_TRY(lad_end_item(in, ")"));
    return lad_expect(in, ")");
}

/// Padding is a field without a name.
static lad_err read_fields(lad_literal *in, int depth, lad_dtype *t, lad_any_vec *fields) {
    for (bool overflow = false; !lad_accept(in, "]");) {
        lad_dtype field = {.offset = t->size};
        size_t size;
        LAD_TRY(read_field(in, depth, &field));
        LAD_TRY(lad_end_item(in, "]"));
        LAD_TRY(lad_measure_field(&field, &size));
        t->size = lad_size_add(t->size, size, &overflow);
        LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "its size overflows");
        if (!*field.name) continue;
        lad_dtype *added = lad_vec_extend(fields, 1, sizeof field);
        LAD_GOT(added);
        *added = field;
    }
    return LAD_OK;
}

static lad_err read_descr(lad_literal *in, int depth, lad_dtype *t) {
    if (!lad_accept(in, "[")) return read_scalar(in, t);
    LAD_REQUIRE(depth < LAD_MAX_RECORD_DEPTH, LAD_ERR_LIMIT, "its records nest more than %d deep",
                LAD_MAX_RECORD_DEPTH);
    lad_any_vec fields = {0};
    const lad_err err = read_fields(in, depth + 1, t, &fields);
    t->fields = (lad_dtype *)(void *)fields.data;
    t->nfields = fields.len;
    LAD_TRY(lad_arena_defer(in->arena, free, fields.data));
    return err;
}

static const char *const keys[] = {"descr", "fortran_order", "shape"};
enum { DESCR, FORTRAN_ORDER, SHAPE, KEYS };

static lad_err read_entry(lad_literal *in, bool *seen, lad_stored *out) {
    const char *name;
    LAD_TRY(lad_read_string(in, &name));
    LAD_TRY(lad_expect(in, ":"));
    int key = 0;
    while (key < KEYS && strcmp(name, keys[key]) != 0) key++;
    LAD_REQUIRE(key < KEYS && !seen[key], LAD_ERR_FORMAT, "its header has the %s key '%.40s'",
                key < KEYS ? "repeated" : "unknown", name);
    seen[key] = true;
    if (key == DESCR) return read_descr(in, 0, &out->array);
    if (key == SHAPE) return read_shape(in, &out->array);
    out->fortran_order = lad_accept(in, "True");
    return out->fortran_order || lad_accept(in, "False") ? LAD_OK : lad_unexpected(in, "True or False");
}

lad_err lad_parse_npy(const char *header, size_t size, lad_arena *arena, lad_stored *out) {
    lad_literal in = {header, header + prefix_size(header), header + size, header[6] == 3, arena};
    bool seen[KEYS] = {false};
    out->array = (lad_dtype){0};
    LAD_TRY(lad_expect(&in, "{"));
    while (!lad_accept(&in, "}")) {
        LAD_TRY(read_entry(&in, seen, out));
        LAD_TRY(lad_end_item(&in, "}"));
    }
    if (lad_peek(&in)) return lad_unexpected(&in, "its end");
    for (int key = 0; key < KEYS; key++)
        LAD_REQUIRE(seen[key], LAD_ERR_FORMAT, "its header lacks the key '%s'", keys[key]);
    return lad_measure_field(&out->array, &(size_t){0});
}
