#include "io/dtype.h"

#include "base/site.h"
#include "type/member.h"

#include <stdlib.h>

size_t lad_count_items(const lad_dtype *t) {
    size_t items = 1;
    for (int k = 0; k < t->ndim; k++) items *= t->shape[k];
    return items;
}

lad_err lad_measure_field(const lad_dtype *t, size_t *size) {
    bool overflow = false;
    size_t bound = lad_max_size(t->size, 1);
    for (int k = 0; k < t->ndim; k++) bound = lad_size_mul(bound, lad_max_size(t->shape[k], 1), &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "its size overflows");
    *size = t->size * lad_count_items(t);
    return LAD_OK;
}

lad_err lad_add_axis(lad_dtype *t, size_t length) {
    LAD_REQUIRE(t->ndim < LAD_MAX_AXES, LAD_ERR_LIMIT, "it has more than %d axes", LAD_MAX_AXES);
    t->shape[t->ndim++] = length;
    return LAD_OK;
}

static lad_err describe(const lad_node *node, bool record, int depth, lad_arena *arena, lad_dtype *t);

static lad_err describe_field(const lad_type_member *m, size_t number, int depth, lad_arena *arena, lad_dtype *field) {
    *field = (lad_dtype){m->name, !m->name, .ndim = m->ndim};
    memcpy(field->shape, m->shape, (size_t)m->ndim * sizeof *m->shape);
    if (!m->name) {
        lad_phrase *name = lad_arena_alloc(arena, 1, sizeof *name);
        LAD_GOT(name);
        *name = lad_phrase_of("f%zu", number);
        field->name = name->text;
    }
    return describe(m->item, false, depth, arena, field);
}

static lad_err describe_record(const lad_node *node, int depth, lad_arena *arena, lad_dtype *t) {
    LAD_REQUIRE(depth < LAD_MAX_RECORD_DEPTH, LAD_ERR_LIMIT, "records nest at most %d deep", LAD_MAX_RECORD_DEPTH);
    LAD_GOT(t->fields = lad_arena_alloc(arena, lad_count_members(node), sizeof *t->fields));
    for (size_t i = 0; i < lad_count_members(node); i++) {
        lad_type_member m;
        LAD_TRY(lad_member_of_type(node, i, &m));
        if (!m.item) continue;
        lad_dtype *field = &t->fields[t->nfields++];
        LAD_TRY(describe_field(&m, i, depth + 1, arena, field));
        field->offset = t->size;
        t->size += m.count * m.item->size;
    }
    return LAD_OK;
}

/// The axes that `t` has already come first.
static lad_err describe(const lad_node *node, bool record, int depth, lad_arena *arena, lad_dtype *t) {
    if (record || node->nfields || (!node->basic && node->npieces != 1)) return describe_record(node, depth, arena, t);
    const size_t items = node->basic ? node->elements : node->pieces->count;
    if (items != 1) LAD_TRY(lad_add_axis(t, items));
    if (!node->basic) return describe(node->pieces->child, false, depth, arena, t);
    LAD_REQUIRE(node->basic != LAD_INT128 && node->basic != LAD_UINT128, LAD_ERR_TYPE, "a file cannot hold %s",
                lad_basics[node->basic].type->name);
    t->basic = node->basic;
    t->size = lad_basics[t->basic].size;
    if (lad_is_string(t) && t->ndim && t->shape[t->ndim - 1]) t->size = t->shape[--t->ndim];
    return LAD_OK;
}

lad_err lad_dtype_of(const lad_node *node, bool record, lad_arena *arena, lad_dtype *out) {
    *out = (lad_dtype){0};
    return describe(node, record, 0, arena, out);
}

uint64_t lad_hash_dtype(const lad_dtype *t) {
    const uint64_t multiplier = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t hash =
        lad_line_key(t->name ? t->name : "", t->basic ? (int)lad_numpy_kind(t->basic) : 0) * multiplier + t->size;
    for (int k = 0; k < t->ndim; k++) hash = hash * multiplier + t->shape[k];
    for (size_t i = 0; i < t->nfields; i++) hash = hash * multiplier + lad_hash_dtype(&t->fields[i]);
    return hash;
}

const char *lad_dtype_name(const lad_dtype *t) {
    if (t->foreign) return t->foreign;
    return !t->basic              ? "a record"
           : t->basic == LAD_CHAR ? "text"
           : t->basic == LAD_BYTE ? "raw bytes"
                                  : lad_basics[t->basic].type->name;
}

/// A struct's fields point into it.
typedef struct {
    lad_cache_entry cached;
    lad_arena arena;
} field_names;

static void free_names(lad_cache_entry *cached) {
    lad_arena_free(&((field_names *)cached)->arena);
    free(cached);
}

static void release_type(void *type) { lad_type_free(&(const lad_type *){type}); }

static lad_err lay_out_field(const lad_dtype *from, lad_arena *arena, size_t *end, size_t *align, lad_field *field) {
    lad_dtype t = *from;
    if (lad_is_string(&t) && t.size != 1) LAD_TRY(lad_add_axis(&t, t.size));
    char *name = lad_arena_alloc(arena, strlen(t.name) + 1, 1);
    LAD_GOT(name);
    *field = (lad_field){memcpy(name, t.name, strlen(t.name) + 1), .ndim = t.ndim, .type = lad_basics[t.basic].type};
    memcpy(field->shape, t.shape, sizeof t.shape);
    if (!t.basic) LAD_TRY(lad_type_of_dtype(&t, &field->type));
    if (!t.basic) LAD_TRY(lad_arena_defer(arena, release_type, lad_address(field->type, 0)));

    bool overflow = false;
    const size_t own = field->type->align;
    field->offset = lad_size_add(*end, own - 1, &overflow) / own * own;
    field->size = lad_size_mul(field->type->size, lad_count_items(&t), &overflow);
    *end = lad_size_add(field->offset, field->size, &overflow);
    *align = lad_max_size(*align, own);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "its size overflows");
    return LAD_OK;
}

static lad_err make_struct(const lad_dtype *t, lad_arena *arena, lad_node **out) {
    lad_field *fields = lad_arena_alloc(arena, LAD_MOST_FIELDS, sizeof *fields);
    LAD_GOT(fields);
    size_t n = 0, end = 0, align = 1;
    for (const lad_dtype *field = t->fields; field < t->fields + t->nfields; field++) {
        if (field->foreign) continue;
        LAD_REQUIRE(n < LAD_MOST_FIELDS, LAD_ERR_LIMIT, "a type has at most %d fields", LAD_MOST_FIELDS);
        LAD_TRY(lay_out_field(field, arena, &end, &align, &fields[n++]));
    }
    return lad_node_struct("record", (end + align - 1) / align * align, align, fields, n, out);
}

lad_err lad_type_of_dtype(const lad_dtype *t, const lad_type **out) {
    LAD_REQUIRE(!t->foreign, LAD_ERR_TYPE, "it holds %s, which C has no type for", t->foreign);
    if (t->basic) {
        *out = lad_basics[t->basic].type;
        return t->size == (*out)->size ? LAD_OK : lad_type_contiguous((ptrdiff_t)t->size, *out, out);
    }
    field_names *names = lad_allocate(1, sizeof *names);
    LAD_GOT(names);
    names->cached.destroy = free_names;
    lad_node *node;
    const lad_err err = make_struct(t, &names->arena, &node);
    if (err) free_names(&names->cached);
    LAD_TRY(err);
    lad_node_cache(node, LAD_CACHED_NAMES, &names->cached);
    node->held = true;
    node->own_type.size = (size_t)lad_extent(node);
    node->own_type.align = node->align;
    *out = node->type;
    return LAD_OK;
}
