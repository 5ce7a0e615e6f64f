/* What both decoders need to build an object all or not at all: its memory, its labels, and a draft of its root. */
#ifndef LAD_OBJECT_BUILDER_H
#define LAD_OBJECT_BUILDER_H

#include "object/survey.h"

typedef struct {
    const lad_graph *graph;
    char *draft; ///< stands in for the root until all is well
    size_t draft_size;
    lad_owned blocks;    ///< all that was allocated
    lad_queue records;   ///< records (see lad_class) in arrays or behind pointers: what they own is not in `blocks`
    lad_map labelled;    ///< label -> position in `targets`, from 1
    lad_any_vec targets; ///< lad_work: a class and an address
    lad_any_vec links;   ///< lad_work: a class, the pointer to set, and its label
    size_t resolved;     ///< links set so far; after a failure, the next is the bad one
} lad_builder;

/// The draft starts as a copy of the root, without its pointers.
lad_err lad_builder_begin(lad_builder *b, const lad_graph *graph);

/// Takes the decoder's result. Puts the draft in the root's place, or frees everything.
lad_err lad_builder_end(lad_builder *b, lad_err err);

/// A block for elements of the class, which is zeroed unless that is verbatim. NULL on failure.
static inline char *lad_new_block(const lad_class *class, size_t size) {
    static const char zeros[64];
    char *block = lad_allocate_aligned(size, class->node->align);
    if (!block || class->verbatim) return block;
    if (size > sizeof zeros) return memset(block, 0, size);
    lad_copy_row(block, zeros, size);
    return block;
}

/// The same, listed in `blocks`.
static inline char *lad_builder_new(lad_builder *b, const lad_class *class, size_t size) {
    if (lad_make_room_to_own(&b->blocks)) return NULL;
    char *block = lad_new_block(class, size);
    lad_own(&b->blocks, block);
    return block;
}

/// Memory for `count` elements, stored in the slot as the member's kind has it. Text gets a NUL after it.
char *lad_builder_allocate(lad_builder *b, const lad_member *m, char *slot, size_t count);

lad_err lad_builder_define(lad_builder *b, uint64_t label, const lad_class *class, char *at);

/// Sets the pointer at the end, when all labels are known.
lad_err lad_builder_link(lad_builder *b, uint64_t label, const lad_class *class, char *slot);
lad_err lad_builder_resolve(lad_builder *b);

/// Checks that a counted pointer that was given `count` elements agrees with its struct's fields.
lad_err lad_check_counted(const lad_class *class, const char *owner, const lad_member *m, size_t count);

#endif
