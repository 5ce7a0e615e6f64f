#include "io/npy.h"

#include "base/text.h"
#include "type/member.h"

static void print_shape(lad_text *text, const lad_dtype *t) {
    lad_print(text, "(");
    for (int k = 0; k < t->ndim; k++) lad_print(text, k ? ", %zu" : "%zu", t->shape[k]);
    lad_print(text, t->ndim == 1 ? ",)" : ")");
}

static void print_name(lad_text *text, const char *name) {
    lad_print(text, "'");
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        lad_print(text, *c < ' ' || *c == '\'' || *c == '\\' ? "\\x%02x" : "%c", *c);
    lad_print(text, "'");
}

static void print_descr(lad_text *text, const lad_dtype *t) {
    if (t->basic) {
        const int order = lad_basics[t->basic].size == 1 ? '|' : __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';
        lad_print(text, "'%c%c%zu'", order, lad_numpy_kind(t->basic), t->size);
        return;
    }
    lad_print(text, "[");
    for (const lad_dtype *field = t->fields; field < t->fields + t->nfields; field++) {
        lad_print(text, field == t->fields ? "(" : ", (");
        print_name(text, field->name);
        lad_print(text, ", ");
        print_descr(text, field);
        if (field->ndim) lad_print(text, ", "), print_shape(text, field);
        lad_print(text, ")");
    }
    lad_print(text, "]");
}

/// Version 1 has two bytes for the length, and 2 has four. Version 3 is 2 in UTF-8.
static void frame(lad_any_vec *header, size_t length) {
    enum { ALIGN = 64, SHORT_PREFIX = 10 };
    char *bytes = header->data;
    int version = length + ALIGN <= UINT16_MAX ? 1 : 2;
    for (size_t i = 0; i < length; i++)
        if (bytes[LAD_NPY_PREFIX + i] & 0x80) version = 3;
    const size_t prefix = version == 1 ? SHORT_PREFIX : LAD_NPY_PREFIX,
                 size = (prefix + length + ALIGN) / ALIGN * ALIGN;
    memmove(bytes + prefix, bytes + LAD_NPY_PREFIX, length);
    memset(bytes + prefix + length, ' ', size - prefix - length);
    bytes[size - 1] = '\n';
    memcpy(bytes, LAD_NPY_MAGIC, sizeof LAD_NPY_MAGIC);
    bytes[6] = (char)version;
    bytes[7] = 0;
    for (size_t i = 8; i < prefix; i++) bytes[i] = (char)((size - prefix) >> 8 * (i - 8));
    header->len = size;
}

lad_err lad_print_npy(const lad_dtype *array, lad_any_vec *header) {
    enum { SPARE = 128 }; // for the prefix and the padding
    for (size_t room = 1 << 10; room <= LAD_MAX_NPY_HEADER; room *= 32) {
        LAD_TRY(lad_vec_grow(header, room, 1));
        lad_text text = lad_text_in(header->data + LAD_NPY_PREFIX, room - SPARE);
        lad_print(&text, "{'descr': ");
        print_descr(&text, array);
        lad_print(&text, ", 'fortran_order': False, 'shape': ");
        print_shape(&text, array);
        lad_print(&text, ", }");
        if (text.full) continue;
        frame(header, text.len);
        return LAD_OK;
    }
    return LAD_FAIL(LAD_ERR_LIMIT, "its header would have more than %d bytes", LAD_MAX_NPY_HEADER);
}
