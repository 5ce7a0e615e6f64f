/* What the codecs know about a type and all that it leads to. */
#ifndef LAD_OBJECT_SCHEMA_H
#define LAD_OBJECT_SCHEMA_H

#include "view/data.h"

typedef struct lad_class lad_class;

/// A field that is not skipped; a raw one is a plain array of bytes. The root of an object is one too.
typedef struct {
    const char *name; ///< "" in a vector's or a pointer's own type
    lad_field_kind kind;
    int ndim;
    size_t offset, count; ///< `count` values, vectors or pointers
    size_t shape[LAD_MAX_AXES];
    const lad_class *class; ///< of the elements, or of what is pointed to
} lad_member;

/// A step through a struct in the binary form: neighbouring members that are stored as they are, or one string.
typedef struct {
    size_t offset;
    size_t size; ///< 0 for a string
} lad_record_step;

struct lad_class {
    lad_node *node;
    size_t index, size; ///< its position in the schema, and its sizeof
    int size_bits;      ///< the greatest power of two in that size
    bool referenced;    ///< a struct that some LAD_REF points to, so each one has an identity
    bool flat;          ///< no pointers and no identities: arrays of it move through the pack engine
    bool verbatim;      ///< flat, without gaps, and stored as it is in memory
    bool counted;       ///< it has LAD_COUNTED fields
    size_t least, most; ///< bytes in the binary form, without what it points to
    size_t nmembers;    ///< 0 for a number
    lad_member *members;
    /// Only in a struct whose only pointers are strings. Nothing in it leads further, so the codecs take it in one
    /// tight loop.
    size_t nsteps;
    lad_record_step *steps;
};

/// Such a struct without identity, of which a whole array is one loop.
static inline bool lad_is_plain_record(const lad_class *c) { return c->nsteps && !c->referenced; }

typedef struct {
    const lad_class *root;
    uint64_t fingerprint; ///< of the root's elements
} lad_schema;

/// Kept with the node.
lad_err lad_schema_of(lad_node *node, const lad_schema **out);

/// The fingerprint of an object whose root is this member.
uint64_t lad_root_fingerprint(const lad_schema *schema, const lad_member *root);

/// The distance between a member's values, vectors or pointers.
static inline size_t lad_slot_size(const lad_member *m) {
    return m->kind == LAD_FIELD_PLAIN ? m->class->size
           : m->kind == LAD_FIELD_VEC ? sizeof(lad_any_vec)
                                      : sizeof(void *);
}

/// A vector's or a pointer's own type, which adds no level to either format.
static inline bool lad_is_wrapper(const lad_class *c) { return c->nmembers == 1 && !*c->members->name; }

/// A LAD_POINTER type without identity, of which a whole array is one loop over the class of its targets.
static inline bool lad_is_plain_pointer(const lad_class *c) {
    return lad_is_wrapper(c) && !c->referenced && c->members->kind == LAD_FIELD_REF;
}

/// Sets the pointers and vectors in a member to NULL, without freeing anything.
void lad_clear_pointers(const lad_member *m, char *owner);

enum { LAD_LONGEST_VARINT = 10 };

#endif
