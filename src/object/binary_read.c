/* Reading the binary form. Every element that is announced reserves its least size in the input, so a length
 * that lies is found before its memory is allocated, and nothing later can run past the end. */
#include "object/codecs.h"

#include <stdlib.h>

typedef struct {
    lad_builder *builder;
    lad_queue queue;
    const char *start, *in;
    size_t spare; ///< bytes of input that nothing has reserved
} reader;

static inline lad_err reserve(reader *r, uint64_t count, size_t each) {
    size_t size;
    LAD_REQUIRE(!__builtin_mul_overflow(count, each, &size) && size <= r->spare, LAD_ERR_FORMAT,
                "the data is cut off, or a length is wrong");
    r->spare -= size;
    return LAD_OK;
}

/// Its first byte has been reserved.
static inline lad_err get_varint(reader *r, uint64_t *value) {
    unsigned char byte = (unsigned char)*r->in++;
    *value = byte & 0x7F;
    for (int shift = 7; byte & 0x80; shift += 7) {
        LAD_TRY(reserve(r, 1, 1));
        byte = (unsigned char)*r->in++;
        LAD_REQUIRE(byte && (shift < 63 || byte == 1), LAD_ERR_FORMAT, "a length or a label is malformed");
        *value |= (uint64_t)(byte & 0x7F) << shift;
    }
    return LAD_OK;
}

static inline lad_err get_flat(reader *r, const lad_class *class, char *at, size_t count) {
    if (class->verbatim)
        lad_copy_row(at, r->in, count * class->size);
    else
        LAD_TRY(lad_move_flat(class, at, count, lad_address(r->in, 0), false));
    r->in += count * class->least;
    return LAD_OK;
}

/// Reads the start of a vector, a string or a counted pointer, whose code is not 0.
static inline lad_err get_length(reader *r, lad_field_kind kind, size_t least, uint64_t code, size_t *count) {
    code -= kind != LAD_FIELD_VEC;
    LAD_TRY(reserve(r, code, least));
    *count = (size_t)code;
    LAD_REQUIRE(kind != LAD_FIELD_TEXT || !memchr(r->in, '\0', *count), LAD_ERR_FORMAT, "a string holds a NUL");
    return LAD_OK;
}

static inline lad_err get_step(reader *r, lad_record_step step, char *at) {
    size_t size = step.size;
    char *to = at + step.offset;
    if (!size) {
        uint64_t code;
        LAD_TRY(get_varint(r, &code));
        if (!code) return LAD_OK;
        LAD_TRY(get_length(r, LAD_FIELD_TEXT, 1, code, &size));
        char *text = malloc(size + 1);
        LAD_REQUIRE(text, LAD_ERR_NO_MEMORY, "cannot allocate a string of %zu bytes", size);
        memcpy(to, &text, sizeof text);
        to = text;
        text[size] = '\0';
    }
    lad_copy_row(to, r->in, size);
    r->in += size;
    return LAD_OK;
}

LAD_ALWAYS_INLINE lad_err get_record(reader *r, const lad_record_step *step, const lad_record_step *end, char *at) {
    for (; step < end; step++) LAD_TRY(get_step(r, *step, at));
    return LAD_OK;
}

/// Pointers start as NULL, so after a failure the builder finds what was allocated in the records themselves.
static lad_err get_records(reader *r, lad_work work) {
    lad_err err = lad_enqueue(&r->builder->records, work);
    reader local = *r; // which can stay in registers
    const lad_record_step *first = work.class->steps, *end = first + work.class->nsteps;
    const size_t size = work.class->size;
    for (; work.count > LAD_POINTERS && !err; work.count--, work.at += sizeof(char *)) {
        char *record = lad_new_block(work.class, size);
        memcpy(work.at, &record, sizeof record);
        err = record ? get_record(&local, first, end, record) : LAD_ERR_NO_MEMORY;
    }
    for (work.count %= LAD_POINTERS; work.count-- && !err; work.at += size)
        err = get_record(&local, first, end, work.at);
    *r = local;
    return err;
}

static inline lad_err get_reference(reader *r, const lad_member *m, char *slot) {
    const lad_class *class = m->class;
    uint64_t code;
    LAD_TRY(get_varint(r, &code));
    if (code == LAD_REF_NULL) return LAD_OK;
    if (code % 2 == 0) return lad_builder_link(r->builder, code / 2, class, slot);
    LAD_TRY(reserve(r, 1, class->least - class->referenced)); // its label is in the code
    if (code == LAD_REF_UNSHARED && !class->flat) return lad_enqueue_pointer(&r->queue, class, slot);
    char *target = lad_builder_allocate(r->builder, m, slot, 1);
    LAD_GOT(target);
    if (code != LAD_REF_UNSHARED) LAD_TRY(lad_builder_define(r->builder, code / 2, class, target));
    return class->flat ? get_flat(r, class, target, 1) : lad_enqueue(&r->queue, (lad_work){class, target, 0});
}

static lad_err get_references(reader *r, const lad_member *m, char *slot, size_t count) {
    for (; count--; slot += sizeof(char *)) LAD_TRY(get_reference(r, m, slot));
    return LAD_OK;
}

static lad_err get_members(reader *r, const lad_class *class, char *at);

static lad_err get_embedded(reader *r, const lad_class *class, char *at, size_t count) {
    if (lad_is_plain_record(class)) return get_records(r, (lad_work){class, at, count});
    if (lad_is_plain_pointer(class)) return get_references(r, class->members, at, count);
    for (size_t i = 0; i < count; i++, at += class->size) {
        uint64_t label = 0;
        if (class->referenced) LAD_TRY(get_varint(r, &label));
        if (label) LAD_TRY(lad_builder_define(r->builder, label, class, at));
        LAD_TRY(get_members(r, class, at));
    }
    return LAD_OK;
}

/// A target that is allocated only when it is read lies beside its strings, and is touched once.
static lad_err get_deferred(reader *r, lad_work work) {
    if (!work.count) return get_members(r, work.class, work.at);
    if (work.count < LAD_POINTERS) return get_embedded(r, work.class, work.at, work.count);
    if (work.class->nsteps) return get_records(r, work);
    for (size_t i = 0; i < work.count - LAD_POINTERS; i++) {
        char *target = lad_builder_new(r->builder, work.class, work.class->size);
        LAD_GOT(target);
        memcpy(work.at + i * sizeof target, &target, sizeof target);
        LAD_TRY(get_members(r, work.class, target));
    }
    return LAD_OK;
}

static inline lad_err get_sequence(reader *r, const lad_member *m, char *slot, uint64_t code, size_t *count) {
    *count = 0;
    if (!code) return LAD_OK;
    LAD_TRY(get_length(r, m->kind, m->class->least, code, count));
    char *data = lad_builder_allocate(r->builder, m, slot, *count);
    LAD_GOT(data);
    if (m->class->flat) return get_flat(r, m->class, data, *count);
    return *count ? lad_enqueue(&r->queue, (lad_work){m->class, data, *count}) : LAD_OK;
}

LAD_ALWAYS_INLINE lad_err get_member(reader *r, char *owner, const lad_member *m, size_t *count) {
    char *slot = owner + m->offset;
    if (m->kind == LAD_FIELD_PLAIN)
        return m->class->flat ? get_flat(r, m->class, slot, m->count) : get_embedded(r, m->class, slot, m->count);
    if (m->kind == LAD_FIELD_REF) return get_references(r, m, slot, m->count);
    for (size_t i = 0; i < m->count; i++, slot += lad_slot_size(m)) {
        uint64_t code;
        LAD_TRY(get_varint(r, &code));
        LAD_TRY(get_sequence(r, m, slot, code, count));
    }
    return LAD_OK;
}

static lad_err get_members(reader *r, const lad_class *class, char *at) {
    size_t counts[LAD_MOST_FIELDS];
    for (size_t k = 0; k < class->nmembers; k++) {
        counts[k] = 0;
        LAD_TRY(get_member(r, at, &class->members[k], &counts[k]));
    }
    for (size_t k = 0; class->counted && k < class->nmembers; k++)
        if (class->members[k].kind == LAD_FIELD_COUNTED)
            LAD_TRY(lad_check_counted(class, at, &class->members[k], counts[k]));
    return LAD_OK;
}

static lad_err get_header(reader *r) {
    const lad_graph *graph = r->builder->graph;
    LAD_TRY(reserve(r, 1, LAD_HEADER_SIZE));
    LAD_REQUIRE(memcmp(r->in, LAD_MAGIC, LAD_MAGIC_SIZE) == 0, LAD_ERR_FORMAT, "this is not an encoded object");
    r->in += LAD_MAGIC_SIZE;
    LAD_REQUIRE(*r->in == LAD_BINARY_VERSION, LAD_ERR_FORMAT,
                "the format's version is %d, but this Lading reads only up to %d", (unsigned char)*r->in,
                LAD_BINARY_VERSION);
    r->in++;
    uint64_t fingerprint = 0;
    for (int i = 0; i < 8; i++) fingerprint |= (uint64_t)(unsigned char)r->in[i] << 8 * i;
    LAD_REQUIRE(fingerprint == lad_root_fingerprint(graph->schema, &graph->root), LAD_ERR_TYPE,
                "the data was written from another type than %s%s",
                graph->root.kind == LAD_FIELD_VEC ? "a vector of "
                : graph->root.ndim                ? "this array of "
                                                  : "",
                graph->root.class->node->name);
    r->in += 8;
    return LAD_OK;
}

static lad_err get_object(reader *r) {
    const lad_member *root = &r->builder->graph->root;
    size_t count;
    LAD_TRY(get_header(r));
    LAD_TRY(reserve(r, root->count, root->kind == LAD_FIELD_PLAIN ? root->class->least : 1));
    LAD_TRY(get_member(r, r->builder->draft, root, &count));
    for (lad_work next; lad_dequeue(&r->queue, &next);) LAD_TRY(get_deferred(r, next));
    LAD_REQUIRE(!r->spare, LAD_ERR_FORMAT, "%zu bytes follow the end of the object", r->spare);
    return lad_builder_resolve(r->builder);
}

lad_err lad_binary_read(lad_builder *builder, const char *bytes, size_t size) {
    reader r = {.builder = builder, .start = bytes, .in = bytes, .spare = size};
    const lad_err err = get_object(&r);
    lad_vec_free(&r.queue.items);
    return err ? lad_blame(err, lad_phrase_of("at byte %td of %zu", r.in - r.start, size).text) : LAD_OK;
}
