/* Writing the binary form. The survey has bounded its size, so nothing here checks for room. */
#include "object/codecs.h"

typedef struct {
    lad_survey *survey;
    char *out;
} writer;

static inline void put_varint(writer *w, uint64_t value) {
    char *out = w->out;
    for (; value >= 0x80; value >>= 7) *out++ = (char)(value | 0x80);
    *out++ = (char)value;
    w->out = out;
}

static inline lad_err put_flat(writer *w, const lad_class *class, char *at, size_t count) {
    char *stored = w->out;
    w->out += count * class->least;
    if (!class->verbatim) return lad_move_flat(class, at, count, stored, true);
    lad_copy_row(stored, at, count * class->size);
    return LAD_OK;
}

static inline void put_text(writer *w, const char *text) {
    const size_t length = text ? strlen(text) : 0;
    put_varint(w, length + (text != NULL));
    lad_copy_row(w->out, text, length);
    w->out += length;
}

static void put_records(writer *w, const lad_class *class, const char *at, size_t count) {
    writer local = *w; // which can stay in registers
    const lad_record_step *first = class->steps, *end = first + class->nsteps;
    for (const size_t size = class->size; count--; at += size) {
        for (const lad_record_step *step = first; step < end; step++) {
            const size_t bytes = step->size;
            if (bytes)
                lad_copy_row(local.out, at + step->offset, bytes);
            else
                put_text(&local, lad_load_pointer(at + step->offset));
            local.out += bytes;
        }
    }
    *w = local;
}

static lad_err put_members(writer *w, const lad_class *class, char *at);

static lad_err put_embedded(writer *w, const lad_class *class, char *at, size_t count) {
    if (lad_is_plain_record(class)) put_records(w, class, at, count);
    for (size_t i = 0; !lad_is_plain_record(class) && i < count; i++, at += class->size) {
        if (class->referenced) put_varint(w, lad_mention_of(w->survey, class, at, true).label);
        LAD_TRY(put_members(w, class, at));
    }
    return LAD_OK;
}

static lad_err put_reference(writer *w, const lad_class *class, char *target) {
    const lad_mention mention = target ? lad_mention_of(w->survey, class, target, false) : (lad_mention){0, false};
    put_varint(w, 2 * mention.label + mention.defines);
    if (!mention.defines) return LAD_OK;
    return class->flat ? put_flat(w, class, target, 1) : lad_enqueue(&w->survey->queue, (lad_work){class, target, 0});
}

static inline lad_err put_sequence(writer *w, const lad_member *m, lad_sequence s) {
    put_varint(w, s.count + (m->kind != LAD_FIELD_VEC && s.data));
    if (!s.count) return LAD_OK;
    return m->class->flat ? put_flat(w, m->class, s.data, s.count)
                          : lad_enqueue(&w->survey->queue, (lad_work){m->class, s.data, s.count});
}

LAD_ALWAYS_INLINE lad_err put_member(writer *w, const lad_class *class, char *owner, const lad_member *m) {
    char *slot = owner + m->offset;
    if (m->kind == LAD_FIELD_PLAIN)
        return m->class->flat ? put_flat(w, m->class, slot, m->count) : put_embedded(w, m->class, slot, m->count);
    for (size_t i = 0; i < m->count; i++, slot += lad_slot_size(m)) {
        lad_sequence sequence;
        if (m->kind == LAD_FIELD_TEXT) {
            put_text(w, lad_load_pointer(slot));
        } else if (m->kind == LAD_FIELD_REF) {
            LAD_TRY(put_reference(w, m->class, lad_load_pointer(slot)));
        } else {
            LAD_TRY(lad_read_sequence(class, owner, m, slot, &sequence));
            LAD_TRY(put_sequence(w, m, sequence));
        }
    }
    return LAD_OK;
}

static lad_err put_members(writer *w, const lad_class *class, char *at) {
    for (size_t k = 0; k < class->nmembers; k++) LAD_TRY(put_member(w, class, at, &class->members[k]));
    return LAD_OK;
}

lad_err lad_binary_write(const lad_graph *graph, lad_survey *survey, lad_any_vec *bytes, size_t at, size_t *end) {
    LAD_TRY(lad_vec_grow(bytes, at + LAD_HEADER_SIZE + survey->most + 1, 1));
    writer w = {survey, bytes->data + at};
    const uint64_t fingerprint = lad_root_fingerprint(graph->schema, &graph->root);
    for (int i = 0; i < LAD_MAGIC_SIZE; i++) *w.out++ = LAD_MAGIC[i];
    *w.out++ = LAD_BINARY_VERSION;
    for (int i = 0; i < 8; i++) *w.out++ = (char)(fingerprint >> 8 * i);

    LAD_TRY(put_member(&w, graph->root.class, graph->base, &graph->root));
    for (lad_work next; lad_dequeue(&survey->queue, &next);)
        LAD_TRY(next.count ? put_embedded(&w, next.class, next.at, next.count) : put_members(&w, next.class, next.at));
    *end = (size_t)(w.out - bytes->data);
    return LAD_OK;
}
