/* Staging memory. Fresh pages cost more to touch than to fill, so blocks are kept between calls. */
#ifndef LAD_BASE_POOL_H
#define LAD_BASE_POOL_H

#include <stddef.h>

enum { LAD_CACHE_LINE = 64 };

typedef struct {
    void *memory;
    size_t size;
    void (*release)(int place, void *memory); ///< with `place`, the kind of memory; NULL for free()
    int place;
} lad_block;

/// Rounds up to one of eight steps between powers of two, so that slowly growing messages find their block again.
size_t lad_size_class(size_t size);

/// An idle block of the same kind and at least that size; or one without memory, of the size to allocate.
lad_block lad_pool_take(lad_block wanted);
/// Keeps the block for reuse while the idle total stays within LADING_STAGING_LIMIT; otherwise releases it.
void lad_pool_give(lad_block block);

size_t lad_pool_idle_bytes(void);

#endif
