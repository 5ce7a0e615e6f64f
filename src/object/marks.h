/* A byte for each object of each class, found by its address. Objects that lie close together share a page of marks, so
 * a walk over blocks that were allocated in turn stays in the cache. */
#ifndef LAD_OBJECT_MARKS_H
#define LAD_OBJECT_MARKS_H

#include "base/map.h"
#include "object/schema.h"

enum { LAD_MARK_PAGE_BITS = 7 };

/// Valid when zeroed.
typedef struct {
    lad_map pages; ///< the end of each in `bytes`
    lad_any_vec bytes;
    uint64_t last_page;
    size_t last_end; ///< or 0
} lad_marks;

/// Two objects of a class are at least its size apart. A struct and its first field have one address, so the class goes
/// in the bits that addresses leave free.
static inline uint64_t lad_identity_of(const lad_class *class, const char *at) {
    return (uint64_t)(uintptr_t)at >> class->size_bits ^ (uint64_t) class->index << 52;
}

/// Makes a page the last one. Returns false for lack of memory.
bool lad_turn_to_page(lad_marks *marks, uint64_t page);

/// It starts as 0, and is valid until the next call. NULL on failure.
static inline unsigned char *lad_mark_of(lad_marks *marks, uint64_t identity) {
    const uint64_t page = identity >> LAD_MARK_PAGE_BITS;
    if ((!marks->last_end || marks->last_page != page) && !lad_turn_to_page(marks, page)) return NULL;
    return (unsigned char *)marks->bytes.data + marks->last_end - 1 - identity % (1U << LAD_MARK_PAGE_BITS);
}

void lad_marks_free(lad_marks *marks);

#endif
