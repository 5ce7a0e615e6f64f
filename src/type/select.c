/* From a struct's node to one with only some of its fields. */
#include "base/text.h"
#include "type/node.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    lad_cache_entry cached;
    lad_node *node;
    char names[]; ///< as given; and then once more, with a NUL after each
} selection;

static void destroy_selection(lad_cache_entry *cached) {
    lad_node_release(((selection *)cached)->node);
    free(cached);
}

/* Each of these narrows *field by the step at *path, which it advances. */

static lad_err step_to_member(const lad_node *node, const char **path, lad_field *field) {
    const size_t length = strcspn(*path, ".["), outer = field->offset;
    const lad_field *member = node->fields;
    size_t left = node->nfields;
    while (left && (strncmp(member->name, *path, length) != 0 || member->name[length])) member++, left--;
    LAD_REQUIRE(left, LAD_ERR_TYPE, "%s has no field '%.*s'", node->name, (int)length, *path);
    LAD_REQUIRE(member->kind != LAD_FIELD_SKIP, LAD_ERR_TYPE, "%s.%s is left out by LAD_SKIP", node->name,
                member->name);
    *field = *member;
    field->offset += outer;
    *path += length;
    return LAD_OK;
}

static lad_err step_to_element(const char *name, const char **path, lad_field *field) {
    char *end;
    const unsigned long long index = strtoull(*path + 1, &end, 0);
    LAD_REQUIRE(end > *path + 1 && *end == ']', LAD_ERR_ARG, "in '%s', an index must be written as a number", name);
    LAD_REQUIRE(field->ndim, LAD_ERR_TYPE, "in '%s', '%.*s' is no array", name, (int)(*path - name), name);
    LAD_REQUIRE(index < field->shape[0], LAD_ERR_INDEX, "in '%s', the array has %zu elements", name, field->shape[0]);
    field->size /= field->shape[0];
    field->offset += (size_t)index * field->size;
    field->ndim--;
    memmove(field->shape, field->shape + 1, (LAD_MAX_AXES - 1) * sizeof *field->shape);
    *path = end + 1;
    return LAD_OK;
}

static lad_err step_inside(const char *name, const char **path, lad_field *field) {
    lad_node *inner;
    LAD_REQUIRE(**path == '.' && field->kind == LAD_FIELD_PLAIN && !field->ndim, LAD_ERR_TYPE,
                "in '%s', '%.*s' is no struct", name, (int)(*path - name), name);
    LAD_TRY(lad_node_of(field->type, &inner));
    ++*path;
    return step_to_member(inner, path, field);
}

static lad_err find_field(const lad_node *node, const char *name, lad_field *field) {
    const char *path = name;
    field->offset = 0;
    LAD_TRY(step_to_member(node, &path, field));
    for (; *path; field->name = name) LAD_TRY((*path == '[' ? step_to_element : step_inside)(name, &path, field));
    return LAD_OK;
}

static lad_err check_distinct(const lad_field *a, const lad_field *b) {
    LAD_REQUIRE(strcmp(a->name, b->name) != 0, LAD_ERR_ARG, "field '%s' is named twice", a->name);
    LAD_REQUIRE(a->offset >= b->offset + b->size || b->offset >= a->offset + a->size, LAD_ERR_ARG,
                "the fields '%s' and '%s' overlap", a->name, b->name);
    return LAD_OK;
}

/// Cuts `names` up, and the fields point into it.
static lad_err choose_fields(const lad_node *node, char *names, lad_field *chosen, size_t *n) {
    char *rest;
    *n = 0;
    for (const char *name; (name = strtok_r(*n ? NULL : names, ", \t", &rest)); ++*n) {
        LAD_REQUIRE(*n < LAD_MOST_FIELDS, LAD_ERR_LIMIT, "at most %d fields can be named", LAD_MOST_FIELDS);
        LAD_TRY(find_field(node, name, &chosen[*n]));
        for (size_t i = 0; i < *n; i++) LAD_TRY(check_distinct(&chosen[i], &chosen[*n]));
    }
    LAD_REQUIRE(*n, LAD_ERR_ARG, "no field is named");
    return LAD_OK;
}

static lad_err make_selection(const lad_node *node, char *names, selection *made) {
    lad_field *chosen = lad_allocate(LAD_MOST_FIELDS, sizeof *chosen);
    LAD_GOT(chosen);
    const lad_phrase label = lad_phrase_of("%s{%s}", node->name, names);
    size_t n;
    lad_err err = choose_fields(node, names, chosen, &n);
    if (!err) err = lad_node_struct(label.text, 0, node->align, chosen, n, &made->node);
    free(chosen);
    LAD_TRY(err);
    made->node->bounds = node->bounds;
    made->node->marked = node->marked;
    return LAD_OK;
}

lad_node *lad_known_selection(lad_node *node, const char *names) {
    for (const lad_cache_entry *cached = lad_node_cached(node, LAD_CACHED_FIELDS); cached; cached = cached->next)
        if (strcmp(((const selection *)cached)->names, names) == 0) return ((const selection *)cached)->node;
    return NULL;
}

lad_err lad_node_select(lad_node *node, const char *names, lad_node **out) {
    *out = lad_known_selection(node, names);
    if (*out) return LAD_OK;
    const size_t size = strlen(names) + 1;
    selection *made = lad_allocate(1, sizeof *made + 2 * size);
    LAD_GOT(made);
    memcpy(made->names, names, size);
    const lad_err err = make_selection(node, memcpy(made->names + size, names, size), made);
    if (err) {
        free(made);
        return err;
    }
    made->cached.destroy = destroy_selection;
    lad_node_cache(node, LAD_CACHED_FIELDS, &made->cached);
    *out = made->node;
    return LAD_OK;
}
