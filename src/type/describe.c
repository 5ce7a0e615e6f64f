/* From LAD_STRUCT's description to a node. */
#include "base/warning.h"
#include "type/node.h"

#include <stdlib.h>
#include <string.h>

static void string_fields(lad_field *out) {
    *out = (lad_field){.name = "", .kind = LAD_FIELD_TEXT, .size = sizeof(char *), .type = &lad_builtin_char};
}

static lad_node *string_node;
const lad_type lad_builtin_string = {.name = "char *",
                                     .size = sizeof(char *),
                                     .align = _Alignof(char *),
                                     .nfields = 1,
                                     .fields = string_fields,
                                     .node = &string_node};

static lad_err field_piece(const lad_field *field, lad_piece *piece) {
    lad_node *child = &lad_leaves[LAD_BYTE];
    size_t count = field->kind == LAD_FIELD_RAW ? field->size : 0;
    if (field->kind == LAD_FIELD_PLAIN) {
        LAD_TRY(lad_node_of(field->type, &child));
        count = field->type->size ? field->size / field->type->size : 0;
    }
    *piece = lad_run_of(child, (ptrdiff_t)field->offset, count);
    return LAD_OK;
}

static lad_err set_fields(lad_node *node, const lad_field *fields, size_t n) {
    if (!n) return LAD_OK;
    node->fields = lad_allocate(n, sizeof *fields);
    LAD_GOT(node->fields);
    memcpy(node->fields, fields, n * sizeof *fields);
    node->nfields = n;
    return LAD_OK;
}

lad_err lad_node_struct(const char *name, size_t size, size_t align, const lad_field *fields, size_t n,
                        lad_node **out) {
    lad_piece pieces[LAD_MOST_FIELDS] = {lad_run_of(&lad_leaves[LAD_BYTE], 0, size)};
    for (size_t i = 0; i < n; i++) LAD_TRY(field_piece(&fields[i], &pieces[i]));
    lad_node *node;
    LAD_TRY(lad_node_make("struct", pieces, n ? n : 1, &node));
    node->bounds = (lad_interval){0, (ptrdiff_t)size};
    node->align = align;
    node->depth++;
    for (size_t i = 0; i < n; i++) node->indirect |= fields[i].kind >= LAD_FIELD_VEC;
    lad_err err = lad_node_rename(node, name);
    if (!err) err = set_fields(node, fields, n);
    if (err)
        lad_node_release(node);
    else
        *out = node;
    return err;
}

void lad_check_padding_(uintptr_t sample, size_t size, const lad_field *fields, size_t n, const char *name,
                        const char *site) {
    if (!lad_warns()) return;
    for (size_t at = 0; at < size; at++) {
        size_t i = 0;
        while (i < n && at - fields[i].offset >= fields[i].size) i++;
        if (i == n && *lad_address(NULL, (ptrdiff_t)(sample + at)))
            lad_warn(
                site, "LAD_STRUCT", -1,
                "%s has a field at byte %zu that is missing, and is never sent: list it, or leave it out with LAD_SKIP",
                name, at);
    }
}

lad_err lad_node_describe(const lad_type *type, lad_node **out) {
    LAD_REQUIRE(type->nfields >= 0 && type->nfields <= LAD_MOST_FIELDS, LAD_ERR_LIMIT,
                "%s has %d fields; the limit is %d", type->name, type->nfields, LAD_MOST_FIELDS);
    const size_t n = (size_t)type->nfields;
    lad_field *fields = lad_allocate(n, sizeof *fields);
    LAD_GOT(fields);
    if (n) type->fields(fields);
    lad_node *node;
    const lad_err err = lad_node_struct(type->name, type->size, type->align, fields, n, &node);
    free(fields);
    LAD_TRY(err);

    node->type = type;
    node->refs = 0;
    *out = NULL;
    if (__atomic_compare_exchange_n(type->node, out, node, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        *out = node;
    } else { // another thread was first
        node->refs = 1;
        lad_node_release(node);
    }
    return LAD_OK;
}

lad_err lad_node_rename(lad_node *node, const char *name) {
    const size_t size = strlen(name) + 1;
    char *copy = lad_allocate(size, 1);
    LAD_GOT(copy);
    memcpy(copy, name, size);
    free(node->own_name);
    node->name = node->own_type.name = node->own_name = copy;
    return LAD_OK;
}

lad_err lad_node_copy_label(lad_node *node, const lad_node *from) {
    LAD_TRY(lad_node_rename(node, from->name));
    return set_fields(node, from->fields, from->nfields);
}
