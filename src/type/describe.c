/* From LAD_STRUCT's description to a node, and from a struct's node to one with only some of its fields. */
#include "base/text.h"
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

/// A node with the size and alignment of a C type, and these of its fields; with none, all its bytes.
static lad_err make_struct(const char *name, size_t size, size_t align, const lad_field *fields, size_t n,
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

lad_err lad_node_describe(const lad_type *type, lad_node **out) {
    LAD_REQUIRE(type->nfields >= 0 && type->nfields <= LAD_MOST_FIELDS, LAD_ERR_LIMIT,
                "%s has %d fields; the limit is %d", type->name, type->nfields, LAD_MOST_FIELDS);
    const size_t n = (size_t)type->nfields;
    lad_field *fields = lad_allocate(n, sizeof *fields);
    LAD_GOT(fields);
    if (n) type->fields(fields);
    lad_node *node;
    const lad_err err = make_struct(type->name, type->size, type->align, fields, n, &node);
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

typedef struct {
    lad_cache_entry cached;
    lad_node *node;
    char names[];
} selection;

static void destroy_selection(lad_cache_entry *cached) {
    lad_node_release(((selection *)cached)->node);
    free(cached);
}

static const lad_field *find_field(const lad_field *fields, size_t n, const char *name, size_t length) {
    for (size_t i = 0; i < n; i++)
        if (strncmp(fields[i].name, name, length) == 0 && !fields[i].name[length]) return &fields[i];
    return NULL;
}

static lad_err choose_fields(const lad_node *node, const char *names, lad_field *chosen, size_t *n) {
    static const char separators[] = ", \t";
    *n = 0;
    for (const char *s = names + strspn(names, separators); *s; s += strspn(s, separators)) {
        const size_t length = strcspn(s, separators);
        const lad_field *field = find_field(node->fields, node->nfields, s, length);
        LAD_REQUIRE(field, LAD_ERR_TYPE, "%s has no field '%.*s'", node->name, (int)length, s);
        LAD_REQUIRE(field->kind != LAD_FIELD_SKIP, LAD_ERR_TYPE, "%s.%s is left out by LAD_SKIP", node->name,
                    field->name);
        LAD_REQUIRE(!find_field(chosen, *n, s, length), LAD_ERR_ARG, "field '%s' is named twice", field->name);
        chosen[(*n)++] = *field;
        s += length;
    }
    LAD_REQUIRE(*n, LAD_ERR_ARG, "no field is named");
    return LAD_OK;
}

static lad_err make_selection(const lad_node *node, const char *names, selection *made) {
    lad_field *chosen = lad_allocate(node->nfields, sizeof *chosen);
    LAD_GOT(chosen);
    size_t n;
    lad_err err = choose_fields(node, names, chosen, &n);
    if (!err)
        err = make_struct(lad_phrase_of("%s{%s}", node->name, names).text, 0, node->align, chosen, n, &made->node);
    free(chosen);
    LAD_TRY(err);
    made->node->bounds = node->bounds;
    made->node->marked = node->marked;
    return LAD_OK;
}

lad_err lad_node_select(lad_node *node, const char *names, lad_node **out) {
    for (const lad_cache_entry *cached = lad_node_cached(node, LAD_CACHED_FIELDS); cached; cached = cached->next) {
        const selection *known = (const selection *)cached;
        *out = known->node;
        if (strcmp(known->names, names) == 0) return LAD_OK;
    }
    const size_t size = strlen(names) + 1;
    selection *made = lad_allocate(1, sizeof *made + size);
    LAD_GOT(made);
    const lad_err err = make_selection(node, names, made);
    if (err) {
        free(made);
        return err;
    }
    memcpy(made->names, names, size);
    made->cached.destroy = destroy_selection;
    lad_node_cache(node, LAD_CACHED_FIELDS, &made->cached);
    *out = made->node;
    return LAD_OK;
}
