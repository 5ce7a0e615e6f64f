#include "object/builder.h"

#include <inttypes.h>
#include <stdlib.h>

lad_err lad_builder_begin(lad_builder *b, const lad_graph *graph) {
    *b = (lad_builder){.graph = graph, .draft_size = graph->root.count * lad_slot_size(&graph->root)};
    LAD_GOT(b->draft = lad_allocate_aligned(b->draft_size, graph->root.class->node->align));
    if (b->draft_size) memcpy(b->draft, graph->base, b->draft_size);
    lad_clear_pointers(&graph->root, b->draft);
    return LAD_OK;
}

lad_err lad_builder_end(lad_builder *b, lad_err err) {
    if (!err && b->draft_size) memcpy(b->graph->base, b->draft, b->draft_size);
    if (err) lad_free_records(&b->records, &(lad_map){0});
    if (err) lad_free_owned(&b->blocks, &(lad_map){0});
    free(b->draft);
    lad_disown(&b->blocks);
    lad_vec_free(&b->records.items);
    lad_vec_free(&b->targets);
    lad_vec_free(&b->links);
    lad_map_free(&b->labelled);
    return err;
}

char *lad_builder_allocate(lad_builder *b, const lad_member *m, char *slot, size_t count) {
    const lad_class *class = m->class;
    const bool text = class->node->leaf == LAD_CHAR;
    bool overflow = false;
    const size_t size = lad_size_mul(count + text, class->size, &overflow);
    char *block = lad_builder_new(b, class, overflow ? SIZE_MAX : size);
    if (!block) return NULL;
    if (text) block[count] = '\0';
    const lad_any_vec vec = {block, count, count + text};
    if (m->kind == LAD_FIELD_VEC)
        memcpy(slot, &vec, sizeof vec);
    else
        memcpy(slot, &block, sizeof block);
    return block;
}

static lad_err append(lad_any_vec *list, lad_work item) {
    lad_work *added = lad_vec_extend(list, 1, sizeof item);
    LAD_GOT(added);
    *added = item;
    return LAD_OK;
}

/// Labels come from the input, which could choose ones that all collide in the map. So they are scrambled, one to one,
/// by an address that differs between runs.
static uint64_t key_of(const lad_builder *b, uint64_t label) {
    const uint64_t mixed = (label ^ (uintptr_t)b->draft) * LAD_DIGEST_X1;
    return (mixed ^ mixed >> 32) * LAD_DIGEST_X1;
}

lad_err lad_builder_define(lad_builder *b, uint64_t label, const lad_class *class, char *at) {
    LAD_REQUIRE(!lad_map_get(&b->labelled, key_of(b, label)), LAD_ERR_FORMAT, "id %" PRIu64 " is given twice", label);
    const uintptr_t into_draft = (uintptr_t)at - (uintptr_t)b->draft;
    LAD_TRY(append(&b->targets, (lad_work){class, into_draft < b->draft_size ? b->graph->base + into_draft : at, 0}));
    return lad_map_put(&b->labelled, key_of(b, label), b->targets.len);
}

lad_err lad_builder_link(lad_builder *b, uint64_t label, const lad_class *class, char *slot) {
    LAD_REQUIRE(label <= LAD_MAX_SIZE, LAD_ERR_FORMAT, "id %" PRIu64 " is too large", label);
    return append(&b->links, (lad_work){class, slot, (size_t)label});
}

lad_err lad_builder_resolve(lad_builder *b) {
    for (; b->resolved < b->links.len; b->resolved++) {
        const lad_work *link = (const lad_work *)(void *)b->links.data + b->resolved;
        const uintptr_t found = lad_map_get(&b->labelled, key_of(b, link->count));
        LAD_REQUIRE(found, LAD_ERR_FORMAT, "nothing has the id %zu, which a reference names", link->count);
        const lad_work *target = (const lad_work *)(void *)b->targets.data + (found - 1);
        LAD_REQUIRE(target->class == link->class, LAD_ERR_FORMAT, "id %zu is of %s, but a reference to %s names it",
                    link->count, target->class->node->name, link->class->node->name);
        memcpy(link->at, &target->at, sizeof target->at);
    }
    return LAD_OK;
}

lad_err lad_check_counted(const lad_class *class, const char *owner, const lad_member *m, size_t count) {
    if (!lad_load_pointer(owner + m->offset)) return LAD_OK;
    const ptrdiff_t length = class->node->type->length(owner, m->offset);
    LAD_REQUIRE(length == (ptrdiff_t)count, LAD_ERR_FORMAT, "%s.%s has %zu elements, but its length is given as %td",
                class->node->name, m->name, count, length);
    return LAD_OK;
}
