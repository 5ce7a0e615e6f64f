/* Staging memory. Fresh pages cost more to touch than to fill, so blocks are kept between calls. */
#ifndef LAD_BASE_POOL_H
#define LAD_BASE_POOL_H

#include <stddef.h>

enum { LAD_CACHE_LINE = 64 };

/// A block of at least *size bytes on a cache line, or NULL. *size becomes its real size.
void *lad_pool_take(size_t *size);

/// Keeps the block for reuse while the idle total stays within LADING_STAGING_LIMIT; otherwise frees it.
void lad_pool_give(void *block, size_t size);

size_t lad_pool_idle_bytes(void);
void lad_pool_drain(void);

#endif
