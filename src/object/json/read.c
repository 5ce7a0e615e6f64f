/* From json-c's tree to an object. An error carries its path, such as cells[3].key. */
#include "object/json/text.h"

/// A step of the path, which leads back to the root.
typedef struct step {
    const struct step *outer;
    const char *key; ///< or NULL for an index
    size_t index;
} step;

typedef struct {
    lad_builder *builder;
    json_object *tree;
    bool located;           ///< the last error has its path
    lad_any_vec references; ///< json_object *: where each of the builder's links was read
} reader;

static void print_path(lad_text *text, const step *path) {
    if (!path) return;
    print_path(text, path->outer);
    if (path->key)
        lad_print(text, "%s%s", path->outer ? "." : "", path->key);
    else
        lad_print(text, "[%zu]", path->index);
}

static lad_err at_path(reader *r, const step *path, lad_err err) {
    if (!err || r->located) return err;
    char buffer[400];
    lad_text text = lad_text_in(buffer, sizeof buffer);
    lad_print(&text, "at %s", path ? "" : "the top");
    print_path(&text, path);
    r->located = true;
    return lad_blame(err, buffer);
}

static lad_err expect(json_object *value, json_type type, const char *what) {
    static const char *const kinds[] = {
        [json_type_null] = "null",      [json_type_boolean] = "true or false", [json_type_double] = "a number",
        [json_type_int] = "a number",   [json_type_object] = "an object",      [json_type_array] = "an array",
        [json_type_string] = "a string"};
    LAD_REQUIRE(json_object_is_type(value, type), LAD_ERR_FORMAT, "expected %s, but found %s",
                what ? what : kinds[type], kinds[json_object_get_type(value)]);
    return LAD_OK;
}

static lad_err expect_array(json_object *value, size_t count) {
    LAD_TRY(expect(value, json_type_array, NULL));
    LAD_REQUIRE(json_object_array_length(value) == count, LAD_ERR_FORMAT, "expected %zu elements, but found %zu", count,
                json_object_array_length(value));
    return LAD_OK;
}

static lad_err get_number(json_object *value, lad_basic basic, char *at) {
    const lad_family family = lad_basics[basic].family;
    if (family == LAD_LOGICAL) {
        *at = (char)json_object_get_boolean(value);
        return expect(value, json_type_boolean, NULL);
    }
    if (family == LAD_COMPLEX) {
        LAD_TRY(expect_array(value, 2));
        LAD_TRY(get_number(json_object_array_get_idx(value, 0), lad_complex_part(basic), at));
        return get_number(json_object_array_get_idx(value, 1), lad_complex_part(basic),
                          at + lad_basics[basic].size / 2);
    }
    const bool special = family == LAD_REAL && json_object_is_type(value, json_type_string);
    if (!special) LAD_TRY(expect(value, json_type_double, NULL));
    const char *text = json_object_get_string(value);
    LAD_REQUIRE(text, LAD_ERR_NO_MEMORY, "json-c is out of memory");
    return lad_number_read(text, !special, basic, at);
}

static bool is_string_for(json_object *value, const lad_class *class) {
    return class->node->leaf == LAD_CHAR && json_object_is_type(value, json_type_string);
}

static lad_err get_string(json_object *value, char *at, size_t room) {
    const size_t length = (size_t)json_object_get_string_len(value);
    LAD_REQUIRE(length <= room, LAD_ERR_RANGE, "a string of %zu bytes does not fit in %zu char", length, room);
    memset(at, 0, room);
    memcpy(at, json_object_get_string(value), length);
    return LAD_OK;
}

/// Reads the number under "$id" or "$ref", and says whether there is one.
static lad_err get_label(json_object *value, const char *key, uint64_t *label, bool *found) {
    json_object *number;
    *found = json_object_is_type(value, json_type_object) && json_object_object_get_ex(value, key, &number);
    return *found ? lad_blame(get_number(number, LAD_ULLONG, (char *)label), key) : LAD_OK;
}

static lad_err get_member(reader *r, const step *path, json_object *value, char *owner, const lad_member *m,
                          size_t *count);

static lad_err refuse_unknown_keys(reader *r, const step *path, json_object *value, const lad_class *class,
                                   bool labelled) {
    const struct json_object_iterator end = json_object_iter_end(value);
    for (struct json_object_iterator i = json_object_iter_begin(value); !json_object_iter_equal(&i, &end);
         json_object_iter_next(&i)) {
        const char *key = json_object_iter_peek_name(&i);
        bool known = labelled && strcmp(key, "$id") == 0;
        for (size_t k = 0; k < class->nmembers; k++) known |= strcmp(key, class->members[k].name) == 0;
        if (!known)
            return at_path(
                r, &(step){path, key, 0},
                LAD_FAIL(LAD_ERR_FORMAT, "%s has no such field; .allow_unknown passes over it", class->node->name));
    }
    return LAD_OK;
}

static lad_err get_struct(reader *r, const step *path, json_object *value, const lad_class *class, char *at,
                          bool labelled) {
    const unsigned options = r->builder->graph->options;
    size_t counts[LAD_MOST_FIELDS] = {0};
    LAD_TRY(expect(value, json_type_object, NULL));
    if (!(options & LAD_OBJECT_UNKNOWN)) LAD_TRY(refuse_unknown_keys(r, path, value, class, labelled));
    for (size_t k = 0; k < class->nmembers; k++) {
        const step here = {path, class->members[k].name, 0};
        json_object *field;
        if (json_object_object_get_ex(value, here.key, &field))
            LAD_TRY(get_member(r, &here, field, at, &class->members[k], &counts[k]));
        else if (!(options & LAD_OBJECT_MISSING))
            return at_path(r, &here, LAD_FAIL(LAD_ERR_FORMAT, "the key is missing; .allow_missing passes over it"));
    }
    for (size_t k = 0; k < class->nmembers; k++)
        if (class->members[k].kind == LAD_FIELD_COUNTED)
            LAD_TRY(at_path(r, &(step){path, class->members[k].name, 0},
                            lad_check_counted(class, at, &class->members[k], counts[k])));
    return LAD_OK;
}

static lad_err get_value(reader *r, const step *path, json_object *value, const lad_class *class, char *at,
                         bool may_have_id) {
    uint64_t label = 0;
    bool labelled = false;
    size_t count;
    if (may_have_id) LAD_TRY(get_label(value, "$id", &label, &labelled));
    if (labelled) LAD_TRY(lad_builder_define(r->builder, label, class, at));
    if (class->nmembers && !lad_is_wrapper(class)) return get_struct(r, path, value, class, at, labelled);
    LAD_REQUIRE(!labelled || json_object_object_get_ex(value, "$value", &value), LAD_ERR_FORMAT,
                "the key $value is missing");
    if (class->nmembers) return get_member(r, path, value, at, class->members, &count);
    return is_string_for(value, class) ? get_string(value, at, 1) : get_number(value, class->node->leaf, at);
}

static lad_err get_elements(reader *r, const step *path, json_object *value, const lad_class *class, char *at,
                            size_t count) {
    if (is_string_for(value, class)) return get_string(value, at, count);
    LAD_TRY(expect_array(value, count));
    for (step here = {path, NULL, 0}; here.index < count; here.index++, at += class->size)
        LAD_TRY(at_path(
            r, &here, get_value(r, &here, json_object_array_get_idx(value, here.index), class, at, class->referenced)));
    return LAD_OK;
}

static lad_err get_reference(reader *r, const step *path, json_object *value, const lad_member *m, char *slot) {
    uint64_t label = 0;
    bool refers;
    LAD_TRY(get_label(value, "$ref", &label, &refers));
    LAD_REQUIRE(!refers || json_object_object_length(value) == 1, LAD_ERR_FORMAT,
                "$ref must be the only key of its object");
    if (refers) {
        json_object **noted = lad_vec_extend(&r->references, 1, sizeof(json_object *));
        LAD_GOT(noted);
        *noted = value;
        return lad_builder_link(r->builder, label, m->class, slot);
    }
    char *target = lad_builder_allocate(r->builder, m, slot, 1);
    LAD_GOT(target);
    memset(target, 0, m->class->size); // for missing keys
    return get_value(r, path, value, m->class, target, true);
}

static lad_err get_slot(reader *r, const step *path, json_object *value, const lad_member *m, char *slot,
                        size_t *count) {
    if (m->kind == LAD_FIELD_PLAIN) return get_value(r, path, value, m->class, slot, m->class->referenced);
    if (!value && m->kind != LAD_FIELD_VEC) return LAD_OK;
    if (m->kind == LAD_FIELD_REF) return get_reference(r, path, value, m, slot);
    const bool is_string = is_string_for(value, m->class);
    if (!is_string) LAD_TRY(expect(value, json_type_array, m->class->node->leaf == LAD_CHAR ? "a string" : NULL));
    *count = is_string ? (size_t)json_object_get_string_len(value) : json_object_array_length(value);
    char *data = lad_builder_allocate(r->builder, m, slot, *count);
    LAD_GOT(data);
    memset(data, 0, *count * m->class->size);
    LAD_TRY(get_elements(r, path, value, m->class, data, *count));
    LAD_REQUIRE(m->kind != LAD_FIELD_TEXT || strlen(data) == *count, LAD_ERR_FORMAT, "a string holds a NUL");
    return LAD_OK;
}

/// The `slots` slots of a member from axis k on.
static lad_err get_axes(reader *r, const step *path, json_object *value, const lad_member *m, int k, char *slot,
                        size_t slots, size_t *count) {
    if (k == m->ndim) return get_slot(r, path, value, m, slot, count);
    if (k == m->ndim - 1 && m->kind == LAD_FIELD_PLAIN) return get_elements(r, path, value, m->class, slot, slots);
    LAD_TRY(expect_array(value, m->shape[k]));
    for (step here = {path, NULL, 0}; here.index < m->shape[k];
         here.index++, slot += slots / m->shape[k] * lad_slot_size(m))
        LAD_TRY(at_path(r, &here,
                        get_axes(r, &here, json_object_array_get_idx(value, here.index), m, k + 1, slot,
                                 slots / m->shape[k], count)));
    return LAD_OK;
}

static lad_err get_member(reader *r, const step *path, json_object *value, char *owner, const lad_member *m,
                          size_t *count) {
    return at_path(r, path, get_axes(r, path, value, m, 0, owner + m->offset, m->count, count));
}

/// Gives the error the path of `wanted`, if that lies in `value`.
static void locate(reader *r, const step *path, json_object *value, const json_object *wanted, lad_err err) {
    if (value == wanted) at_path(r, path, err);
    for (size_t i = 0; json_object_is_type(value, json_type_array) && i < json_object_array_length(value); i++)
        locate(r, &(step){path, NULL, i}, json_object_array_get_idx(value, i), wanted, err);
    if (!json_object_is_type(value, json_type_object)) return;
    const struct json_object_iterator end = json_object_iter_end(value);
    for (struct json_object_iterator i = json_object_iter_begin(value); !json_object_iter_equal(&i, &end);
         json_object_iter_next(&i))
        locate(r, &(step){path, json_object_iter_peek_name(&i), 0}, json_object_iter_peek_value(&i), wanted, err);
}

static lad_err read_tree(void *context) {
    reader *r = context;
    size_t count;
    LAD_TRY(get_member(r, NULL, r->tree, r->builder->draft, &r->builder->graph->root, &count));
    const lad_err err = lad_builder_resolve(r->builder);
    if (err) locate(r, NULL, r->tree, ((json_object **)(void *)r->references.data)[r->builder->resolved], err);
    return err;
}

lad_err lad_json_read(lad_builder *builder, const char *text, size_t size) {
    reader r = {.builder = builder};
    lad_err err = lad_json_parse(text, size, &r.tree);
    if (!err) err = lad_in_c_locale(read_tree, &r);
    json_object_put(r.tree);
    lad_vec_free(&r.references);
    return err;
}
