/* From an object to json-c's tree, and from that to text. */
#include "object/json/text.h"

#include <limits.h>

typedef struct {
    const lad_graph *graph;
    lad_survey *survey;
    json_object *tree; ///< an array that holds the root, so that every value has a parent to free it
} writer;

/// Where the next value goes: under a key, or at the end of an array.
typedef struct {
    json_object *parent;
    const char *key;
    int depth;
} place;

/// NULL is JSON's null.
static lad_err attach(place p, json_object *value) {
    if ((p.key ? json_object_object_add(p.parent, p.key, value) : json_object_array_add(p.parent, value)) == 0)
        return LAD_OK;
    json_object_put(value);
    return LAD_FAIL(LAD_ERR_NO_MEMORY, "json-c is out of memory");
}

static lad_err put(place p, json_object *value) {
    LAD_REQUIRE(value, LAD_ERR_NO_MEMORY, "json-c is out of memory");
    return attach(p, value);
}

/// Puts a new array or object there, and moves the place into it.
static lad_err enter(place *p, bool is_object) {
    LAD_REQUIRE(p->depth < LAD_MAX_JSON_DEPTH, LAD_ERR_LIMIT,
                "JSON nests at most %d deep: use the binary format for longer chains", LAD_MAX_JSON_DEPTH);
    json_object *inner = is_object ? json_object_new_object() : json_object_new_array();
    LAD_TRY(put(*p, inner));
    *p = (place){inner, NULL, p->depth + 1};
    return LAD_OK;
}

static place under(place p, const char *key) { return (place){p.parent, key, p.depth}; }

static lad_err put_number(place p, lad_basic basic, const char *at) {
    if (basic == LAD_BOOL) return put(p, json_object_new_boolean(*at != 0));
    if (lad_basics[basic].family == LAD_COMPLEX) {
        LAD_TRY(enter(&p, false));
        LAD_TRY(put_number(p, lad_complex_part(basic), at));
        return put_number(p, lad_complex_part(basic), at + lad_basics[basic].size / 2);
    }
    bool is_number;
    const lad_phrase text = lad_number_text(at, basic, &is_number);
    return put(p, is_number ? json_object_new_double_s(0, text.text) : json_object_new_string(text.text));
}

/// Characters are a string where that loses nothing: they are UTF-8 and, if `padded`, then only NULs.
static bool is_string(const char *at, size_t count, bool padded, size_t *length) {
    *length = lad_utf8_prefix(at, count);
    size_t end = *length;
    while (padded && end < count && !at[end]) end++;
    return end == count && *length < INT_MAX;
}

static lad_err put_member(writer *w, place p, const lad_class *class, const char *owner, const lad_member *m);

static lad_err put_value(writer *w, place p, const lad_class *class, const char *at, size_t label) {
    const bool is_struct = class->nmembers && !lad_is_wrapper(class);
    size_t length;
    if (is_struct || label) LAD_TRY(enter(&p, true));
    if (label) LAD_TRY(put(under(p, "$id"), json_object_new_int64((int64_t)label)));
    if (label && !is_struct) p.key = "$value";
    for (size_t k = 0; k < class->nmembers; k++)
        LAD_TRY(put_member(w, is_struct ? under(p, class->members[k].name) : p, class, at, &class->members[k]));
    if (class->node->leaf == LAD_CHAR && is_string(at, 1, true, &length))
        return put(p, json_object_new_string_len(at, (int)length));
    return class->node->leaf ? put_number(p, class->node->leaf, at) : LAD_OK;
}

static lad_err put_embedded(writer *w, place p, const lad_class *class, const char *at) {
    return put_value(w, p, class, at, class->referenced ? lad_mention_of(w->survey, class, at, true).label : 0);
}

static lad_err put_elements(writer *w, place p, const lad_class *class, const char *at, size_t count, bool padded) {
    const bool is_text = class->node->leaf == LAD_CHAR;
    size_t length;
    if (is_text && is_string(at, count, padded, &length))
        return put(p, json_object_new_string_len(count ? at : "", (int)length));
    LAD_TRY(enter(&p, false));
    for (size_t i = 0; i < count; i++, at += class->size)
        LAD_TRY(is_text ? put_number(p, LAD_CHAR, at) : put_embedded(w, p, class, at));
    return LAD_OK;
}

static lad_err put_slot(writer *w, place p, const lad_class *class, const char *owner, const lad_member *m,
                        const char *slot) {
    if (m->kind == LAD_FIELD_PLAIN) return put_embedded(w, p, m->class, slot);
    const char *target = lad_load_pointer(slot);
    if (!target && m->kind != LAD_FIELD_VEC) return attach(p, NULL);
    if (m->kind != LAD_FIELD_REF) {
        lad_sequence s;
        LAD_TRY(lad_read_sequence(class, owner, m, slot, &s));
        return put_elements(w, p, m->class, s.data, s.count, false);
    }
    const lad_mention mention = lad_mention_of(w->survey, m->class, target, false);
    if (mention.defines) return put_value(w, p, m->class, target, mention.label);
    LAD_TRY(enter(&p, true));
    return put(under(p, "$ref"), json_object_new_int64((int64_t)mention.label));
}

/// The `count` slots of a member from axis k on.
static lad_err put_axes(writer *w, place p, const lad_class *class, const char *owner, const lad_member *m, int k,
                        const char *slot, size_t count) {
    if (k == m->ndim) return put_slot(w, p, class, owner, m, slot);
    if (k == m->ndim - 1 && m->kind == LAD_FIELD_PLAIN) return put_elements(w, p, m->class, slot, count, true);
    LAD_TRY(enter(&p, false));
    for (size_t i = 0; i < m->shape[k]; i++)
        LAD_TRY(put_axes(w, p, class, owner, m, k + 1, slot + i * (count / m->shape[k]) * lad_slot_size(m),
                         count / m->shape[k]));
    return LAD_OK;
}

static lad_err put_member(writer *w, place p, const lad_class *class, const char *owner, const lad_member *m) {
    return put_axes(w, p, class, owner, m, 0, owner + m->offset, m->count);
}

static lad_err build_tree(void *context) {
    writer *w = context;
    return put_member(w, (place){w->tree, NULL, 0}, w->graph->root.class, w->graph->base, &w->graph->root);
}

static lad_err print_tree(const writer *w, lad_any_vec *bytes, size_t at, size_t *end) {
    const int style = w->graph->options & LAD_OBJECT_PRETTY ? JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED
                                                            : JSON_C_TO_STRING_PLAIN;
    size_t length;
    const char *text = json_object_to_json_string_length(json_object_array_get_idx(w->tree, 0),
                                                         style | JSON_C_TO_STRING_NOSLASHESCAPE, &length);
    LAD_REQUIRE(text, LAD_ERR_NO_MEMORY, "json-c is out of memory");
    LAD_REQUIRE(length < INT_MAX / 2, LAD_ERR_LIMIT, "JSON is written only up to 1 GiB: use the binary format");
    LAD_TRY(lad_vec_grow(bytes, at + length + 1, 1));
    memcpy(bytes->data + at, text, length);
    *end = at + length;
    return LAD_OK;
}

lad_err lad_json_write(const lad_graph *graph, lad_survey *survey, lad_any_vec *bytes, size_t at, size_t *end) {
    writer w = {graph, survey, json_object_new_array()};
    LAD_REQUIRE(w.tree, LAD_ERR_NO_MEMORY, "json-c is out of memory");
    lad_err err = lad_in_c_locale(build_tree, &w);
    if (!err) err = print_tree(&w, bytes, at, end);
    json_object_put(w.tree);
    return err;
}
