#include "object/schema.h"

#include "pack/engine.h"
#include "pack/portable.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CLASSES = 2048 };

typedef struct {
    lad_cache_entry cached;
    lad_schema schema;
    lad_any_vec classes; ///< pointers, in the order found
    lad_arena arena;
} cached_schema;

static lad_class **classes_of(const cached_schema *s) { return (lad_class **)(void *)s->classes.data; }

static lad_err class_of(cached_schema *s, const lad_type *type, lad_class **out) {
    lad_node *node;
    LAD_TRY(lad_node_of(type, &node));
    for (size_t i = 0; i < s->classes.len; i++) {
        *out = classes_of(s)[i];
        if ((*out)->node == node) return LAD_OK;
    }
    LAD_REQUIRE(s->classes.len < MOST_CLASSES, LAD_ERR_LIMIT, "an object has at most %d types", MOST_CLASSES);
    *out = lad_arena_zeroed(&s->arena, 1, sizeof **out);
    lad_class **added = *out ? lad_vec_extend(&s->classes, 1, sizeof(lad_class *)) : NULL;
    LAD_GOT(added);
    **out = (lad_class){.node = node, .index = s->classes.len - 1, .size = type->size};
    *added = *out;
    return LAD_OK;
}

static lad_err add_member(cached_schema *s, lad_class *c, const lad_field *field) {
    lad_member *m = &c->members[c->nmembers++];
    const bool raw = field->kind == LAD_FIELD_RAW;
    *m = (lad_member){
        field->name, raw ? LAD_FIELD_PLAIN : field->kind, raw ? 1 : field->ndim, field->offset, 1, {field->size}, NULL};
    if (!raw) memcpy(m->shape, field->shape, sizeof m->shape);
    for (int k = 0; k < m->ndim; k++) m->count *= m->shape[k];
    lad_class *inner;
    LAD_TRY(class_of(s, raw ? &lad_builtin_byte : field->type, &inner));
    m->class = inner;
    inner->referenced |= m->kind == LAD_FIELD_REF && inner->node->nfields && *inner->node->fields->name;
    c->counted |= m->kind == LAD_FIELD_COUNTED;
    return LAD_OK;
}

static lad_err find_members(cached_schema *s, lad_class *c) {
    const lad_node *node = c->node;
    if (node->leaf) return LAD_OK;
    LAD_GOT(c->members = lad_arena_alloc(&s->arena, node->nfields + 1, sizeof *c->members));
    if (!node->nfields) return add_member(s, c, &(lad_field){.name = "", .kind = LAD_FIELD_RAW, .size = c->size});
    for (size_t i = 0; i < node->nfields; i++)
        if (node->fields[i].kind != LAD_FIELD_SKIP) LAD_TRY(add_member(s, c, &node->fields[i]));
    return LAD_OK;
}

static lad_err find_steps(cached_schema *s, lad_class *c) {
    lad_record_step *steps = lad_arena_alloc(&s->arena, c->nmembers, sizeof *steps);
    LAD_GOT(steps);
    size_t n = 0;
    for (const lad_member *m = c->members; m < c->members + c->nmembers; m++) {
        const size_t size = m->kind == LAD_FIELD_PLAIN && m->class->verbatim ? m->count * m->class->size : 0;
        if (!size && (m->kind != LAD_FIELD_TEXT || m->count != 1)) return LAD_OK;
        if (size && n && steps[n - 1].size && steps[n - 1].offset + steps[n - 1].size == m->offset)
            steps[n - 1].size += size;
        else
            steps[n++] = (lad_record_step){m->offset, size};
    }
    c->steps = steps;
    c->nsteps = n;
    return LAD_OK;
}

/// Follows only what lies inside the struct, which cannot be the struct itself.
static lad_err measure(cached_schema *s, lad_class *c) {
    if (c->least) return LAD_OK;
    c->size_bits = lad_bit_length(c->size / 2);
    c->flat = !c->referenced;
    c->least = c->node->leaf ? c->node->portable_size : c->referenced;
    c->most = c->node->leaf ? c->least : c->least * LAD_LONGEST_VARINT;
    for (size_t k = 0; k < c->nmembers; k++) {
        const lad_member *m = &c->members[k];
        const bool inside = m->kind == LAD_FIELD_PLAIN;
        if (inside) LAD_TRY(measure(s, classes_of(s)[m->class->index]));
        c->flat &= inside && m->class->flat;
        c->least += m->count * (inside ? m->class->least : 1);
        c->most += m->count * (inside ? m->class->most : LAD_LONGEST_VARINT);
    }
    LAD_REQUIRE(c->least > c->referenced, LAD_ERR_TYPE, "%s has no data to serialize", c->node->name);
    c->verbatim = c->flat && c->node->dense && c->node->size == c->size && lad_is_stored_as_packed(c->node);
    if (!c->flat) LAD_TRY(find_steps(s, c));
    if (!c->flat && !c->referenced) return LAD_OK;
    lad_data one;
    LAD_TRY(lad_data_set_span(&one, NULL, 1, c->node));
    return c->flat ? lad_dataloop_prepare(&one) : LAD_OK;
}

/* The fingerprint is FNV-1a over a text that docs/binary-format.md specifies. It must never change. */

static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001B3);
    return hash;
}

#define HASH_START UINT64_C(0xCBF29CE484222325)

typedef struct {
    uint64_t hash;
    size_t nstructs;
    uint16_t number[MOST_CLASSES]; ///< from 1, for the structs met so far
} hasher;

static uint64_t hash_prefix(uint64_t hash, const lad_member *m) {
    for (int k = 0; k < m->ndim; k++) hash = hash_text(hash, lad_phrase_of("[%zu]", m->shape[k]).text);
    static const char *const marks[] = {[LAD_FIELD_PLAIN] = "",
                                        [LAD_FIELD_VEC] = "v",
                                        [LAD_FIELD_TEXT] = "t",
                                        [LAD_FIELD_COUNTED] = "n",
                                        [LAD_FIELD_REF] = "&"};
    return hash_text(hash, marks[m->kind]);
}

static void hash_class(hasher *h, const lad_class *c) {
    if (c->node->leaf) {
        const lad_basic_facts *facts = &lad_basics[c->node->leaf];
        h->hash = hash_text(h->hash, lad_phrase_of("%c%zu", c->node->leaf == LAD_CHAR ? 'c' : "iu?bfz"[facts->family],
                                                   facts -> portable_size)
                                         .text);
        return;
    }
    if (h->number[c->index]) {
        h->hash = hash_text(h->hash, lad_phrase_of("#%d", h->number[c->index]).text);
        return;
    }
    const bool wrapper = lad_is_wrapper(c);
    if (!wrapper) h->number[c->index] = (uint16_t)++h->nstructs;
    for (const lad_member *m = c->members; m != c->members + c->nmembers; m++) {
        if (!wrapper) h->hash = hash_text(hash_text(hash_text(h->hash, m == c->members ? "{" : ","), m->name), ":");
        h->hash = hash_prefix(h->hash, m);
        hash_class(h, m->class);
    }
    if (!wrapper) h->hash = hash_text(h->hash, "}");
}

uint64_t lad_root_fingerprint(const lad_schema *schema, const lad_member *root) {
    if (root->kind == LAD_FIELD_PLAIN && !root->ndim) return schema->fingerprint;
    hasher h = {.hash = hash_prefix(HASH_START, root)};
    hash_class(&h, schema->root);
    return h.hash;
}

static lad_err build(cached_schema *s, const lad_node *node) {
    lad_class *root;
    LAD_REQUIRE(node->type->size && !lad_is_alias(node->leaf), LAD_ERR_TYPE,
                "an object is of a C type, not of the run-time type %s", node->name);
    LAD_TRY(class_of(s, node->type, &root));
    for (size_t i = 0; i < s->classes.len; i++) LAD_TRY(find_members(s, classes_of(s)[i]));
    for (size_t i = 0; i < s->classes.len; i++) LAD_TRY(measure(s, classes_of(s)[i]));
    hasher h = {.hash = HASH_START};
    hash_class(&h, root);
    s->schema = (lad_schema){root, h.hash};
    return LAD_OK;
}

static void destroy_schema(lad_cache_entry *cached) {
    cached_schema *s = (cached_schema *)(void *)cached;
    lad_vec_free(&s->classes);
    lad_arena_free(&s->arena);
    free(s);
}

lad_err lad_schema_of(lad_node *node, const lad_schema **out) {
    cached_schema *s = (cached_schema *)(void *)lad_node_cached(node, LAD_CACHED_SCHEMA);
    if (!s) {
        LAD_GOT(s = lad_allocate(1, sizeof *s));
        s->cached.destroy = destroy_schema;
        const lad_err err = build(s, node);
        if (err) {
            destroy_schema(&s->cached);
            return err;
        }
        lad_node_cache(node, LAD_CACHED_SCHEMA, &s->cached);
    }
    *out = &s->schema;
    return LAD_OK;
}

void lad_clear_pointers(const lad_member *m, char *owner) {
    if (m->kind != LAD_FIELD_PLAIN) memset(owner + m->offset, 0, m->count * lad_slot_size(m));
    for (size_t i = 0; m->kind == LAD_FIELD_PLAIN && !m->class->flat && i < m->count; i++)
        for (size_t k = 0; k < m->class->nmembers; k++)
            lad_clear_pointers(&m->class->members[k], owner + m->offset + i * m->class->size);
}
