#include "object/survey.h"

#include <stdlib.h>

/// A mark's bits.
enum { POINTED = 1, POINTED_AGAIN = 2, EMBEDDED = 4, VISITED = 8, ARRAY = 16 };

/// Of a shared thing's entry. The label is above it.
enum { WRITTEN = 1, INSIDE = 2, LABEL_SHIFT = 2 };

static bool is_shared(unsigned mark) { return mark & POINTED && mark & (POINTED_AGAIN | EMBEDDED); }
static bool is_inside(unsigned mark) { return mark & POINTED && mark & EMBEDDED; }

static lad_err note_sharing(lad_survey *s, const lad_class *class, const char *at, unsigned old, unsigned mark) {
    const bool newly_inside = is_inside(mark) && !is_inside(old);
    if (!s->lists_memory)
        return lad_map_put(&s->shared, lad_identity_of(class, at), 1U << LABEL_SHIFT | (is_inside(mark) ? INSIDE : 0U));
    const uint64_t address = (uintptr_t)at;
    return newly_inside ? lad_map_put(&s->not_blocks, address, lad_map_get(&s->not_blocks, address) + 1) : LAD_OK;
}

/// Adds bits to a mark, and gives the mark as it was.
static inline lad_err add_mark(lad_survey *s, const lad_class *class, const char *at, unsigned bits, unsigned *old) {
    unsigned char *mark = lad_mark_of(&s->marks, lad_identity_of(class, at));
    LAD_GOT(mark);
    *old = *mark;
    *mark |= (unsigned char)(bits | (bits & *old & POINTED ? POINTED_AGAIN : 0));
    return is_shared(*mark) && *mark != *old ? note_sharing(s, class, at, *old, *mark) : LAD_OK;
}

lad_err lad_read_sequence(const lad_class *class, const char *owner, const lad_member *m, const char *slot,
                          lad_sequence *out) {
    *out = (lad_sequence){lad_load_pointer(slot), 0};
    if (m->kind == LAD_FIELD_VEC) {
        memcpy(&out->count, slot + offsetof(lad_any_vec, len), sizeof out->count);
        LAD_REQUIRE(out->data || !out->count, LAD_ERR_BUFFER, "the vector '%s' has %zu elements at NULL", m->name,
                    out->count);
    } else if (out->data && m->kind == LAD_FIELD_TEXT) {
        out->count = strlen(out->data);
    } else if (out->data) {
        const ptrdiff_t length = class->node->type->length(owner, m->offset);
        LAD_REQUIRE(length >= 0, LAD_ERR_ARG, "the length of %s.%s is %td", class->node->name, m->name, length);
        out->count = (size_t)length;
    }
    return LAD_OK;
}

static lad_err add_room(lad_survey *s, const lad_class *class, size_t count) {
    bool overflow = false;
    s->most = lad_size_add(s->most, lad_size_mul(count, class->most, &overflow), &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of %zu %s overflows", count, class->node->name);
    return LAD_OK;
}

static inline lad_err list_block(lad_survey *s, char *block) {
    if (!s->lists_memory || !block) return LAD_OK;
    LAD_TRY(lad_make_room_to_own(&s->memory));
    lad_own(&s->memory, block);
    return LAD_OK;
}

/// Strings are the commonest pointers, and need little: their size for writing, or their address for freeing.
static inline lad_err visit_text(lad_survey *s, char *text) {
    if (s->lists_memory) return list_block(s, text);
    bool overflow = false;
    if (text) s->most = lad_size_add(s->most, strlen(text), &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of the strings overflows");
    return LAD_OK;
}

static inline lad_err visit_strings(lad_survey *s, const lad_class *class, char *at, size_t count) {
    const lad_record_step *first = class->steps, *end = first + class->nsteps;
    for (const size_t size = class->size; count--; at += size)
        for (const lad_record_step *step = first; step < end; step++)
            if (!step->size) LAD_TRY(visit_text(s, lad_load_pointer(at + step->offset)));
    return LAD_OK;
}

static lad_err visit_members(lad_survey *s, const lad_class *class, char *at);

LAD_ALWAYS_INLINE lad_err visit_reference(lad_survey *s, const lad_class *class, char *slot) {
    enum { DEEPEST = 4 }; // references that are followed at once, while their memory is in the cache
    unsigned old;
    char *target = lad_load_pointer(slot);
    if (!target) return LAD_OK;
    // A pointer to a pointer always gets a label, or in JSON the inner one's null, $id or $ref would pass for its own.
    const bool to_pointer = lad_is_wrapper(class) && class->members->kind > LAD_FIELD_VEC;
    LAD_TRY(add_mark(s, class, target, POINTED | VISITED | (to_pointer ? POINTED_AGAIN : 0), &old));
    if (s->lists_memory && class->nsteps && !(old & VISITED)) return lad_enqueue_pointer(&s->records, class, slot);
    if (!(old & POINTED)) LAD_TRY(list_block(s, target));
    if (old & VISITED) return LAD_OK;
    LAD_TRY(add_room(s, class, 1));
    if (class->flat) return LAD_OK;
    if (class->nsteps) return visit_strings(s, class, target, 1);
    if (s->depth == DEEPEST) return lad_enqueue(&s->queue, (lad_work){class, target, 0});
    s->depth++;
    const lad_err err = visit_members(s, class, target);
    s->depth--;
    return err;
}

__attribute__((noinline)) static lad_err visit_sequence(lad_survey *s, const lad_member *m, lad_sequence sequence) {
    LAD_TRY(add_room(s, m->class, sequence.count));
    LAD_TRY(list_block(s, sequence.data));
    if (m->class->flat || !sequence.count) return LAD_OK;
    unsigned old;
    LAD_TRY(add_mark(s, m->class, sequence.data, ARRAY, &old));
    LAD_REQUIRE(!(old & ARRAY), LAD_ERR_BUFFER,
                "the array '%s' of %s is reached twice, but only a LAD_REF can be shared", m->name,
                m->class->node->name);
    return lad_enqueue(&s->queue, (lad_work){m->class, sequence.data, sequence.count});
}

static inline void free_strings(const lad_class *class, const char *record) {
    for (const lad_record_step *step = class->steps, *end = step + class->nsteps; step < end; step++)
        if (!step->size) free(lad_load_pointer(record + step->offset));
}

void lad_free_records(lad_queue *records, lad_map *except) {
    for (lad_work w; lad_dequeue(records, &w);) {
        for (; w.count > LAD_POINTERS; w.count--, w.at += sizeof(char *)) {
            char *record = lad_load_pointer(w.at);
            if (record) free_strings(w.class, record);
            lad_free_block(record, except);
        }
        for (w.count %= LAD_POINTERS; w.count--; w.at += w.class->size) free_strings(w.class, w.at);
    }
}

static lad_err visit_embedded(lad_survey *s, const lad_class *class, char *at, size_t count) {
    if (lad_is_plain_record(class))
        return s->lists_memory ? lad_enqueue(&s->records, (lad_work){class, at, count})
                               : visit_strings(s, class, at, count);
    if (lad_is_plain_pointer(class)) {
        for (; count--; at += sizeof(char *)) LAD_TRY(visit_reference(s, class->members->class, at));
        return LAD_OK;
    }
    for (size_t i = 0; !class->flat && i < count; i++, at += class->size) {
        unsigned old = 0;
        if (class->referenced) LAD_TRY(add_mark(s, class, at, EMBEDDED | VISITED, &old));
        if (!(old & VISITED)) LAD_TRY(visit_members(s, class, at));
    }
    return LAD_OK;
}

LAD_ALWAYS_INLINE lad_err visit_member(lad_survey *s, const lad_class *class, char *owner, const lad_member *m) {
    char *slot = owner + m->offset;
    if (m->kind == LAD_FIELD_PLAIN) return m->class->flat ? LAD_OK : visit_embedded(s, m->class, slot, m->count);
    for (size_t i = 0; i < m->count; i++, slot += lad_slot_size(m)) {
        lad_sequence sequence;
        if (m->kind == LAD_FIELD_TEXT) {
            LAD_TRY(visit_text(s, lad_load_pointer(slot)));
        } else if (m->kind == LAD_FIELD_REF) {
            LAD_TRY(visit_reference(s, m->class, slot));
        } else {
            LAD_TRY(lad_read_sequence(class, owner, m, slot, &sequence));
            LAD_TRY(visit_sequence(s, m, sequence));
        }
    }
    return LAD_OK;
}

static lad_err visit_members(lad_survey *s, const lad_class *class, char *at) {
    for (size_t k = 0; k < class->nmembers; k++) LAD_TRY(visit_member(s, class, at, &class->members[k]));
    return LAD_OK;
}

lad_err lad_survey_graph(lad_survey *survey, const lad_graph *graph) {
    const lad_member *root = &graph->root;
    survey->most = LAD_LONGEST_VARINT;
    if (root->kind == LAD_FIELD_PLAIN) LAD_TRY(add_room(survey, root->class, root->count));
    LAD_TRY(visit_member(survey, root->class, graph->base, root));
    for (lad_work w; lad_dequeue(&survey->queue, &w);) // a count of 0 marks what a LAD_REF points to
        LAD_TRY(w.count ? visit_embedded(survey, w.class, w.at, w.count) : visit_members(survey, w.class, w.at));
    return LAD_OK;
}

void lad_survey_free(lad_survey *survey) {
    lad_marks_free(&survey->marks);
    lad_map_free(&survey->shared);
    lad_map_free(&survey->not_blocks);
    lad_vec_free(&survey->queue.items);
    lad_vec_free(&survey->records.items);
    lad_disown(&survey->memory);
}

lad_mention lad_mention_of(lad_survey *survey, const lad_class *class, const char *at, bool embedded) {
    uintptr_t *entry = survey->shared.len ? lad_map_find(&survey->shared, lad_identity_of(class, at)) : NULL;
    if (!entry) return (lad_mention){0, true};
    const bool defines = embedded || !(*entry & (INSIDE | WRITTEN));
    if (!(*entry & WRITTEN)) *entry = ++survey->labels << LABEL_SHIFT | (*entry & INSIDE) | WRITTEN;
    return (lad_mention){*entry >> LABEL_SHIFT, defines};
}
