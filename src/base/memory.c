#include "base/memory.h"

#include "base/arith.h"
#include "base/pages.h"
#include "base/pool.h"
#include "base/settings.h"

#include <stdlib.h>

struct lad_cleanup {
    _Alignas(16) struct lad_cleanup *next;
    void (*release)(void *);
    void *object;
    size_t block_size; ///< of the pool block that this record heads; 0 if it lies in the arena
};

/// n * size, at least 1; or 0 with the error set.
static size_t total_size(size_t n, size_t size) {
    bool overflow = false;
    const size_t bytes = lad_size_mul(n, size, &overflow);
    if (!overflow) return bytes ? bytes : 1;
    lad_set_error(LAD_ERR_NO_MEMORY, "cannot allocate %zu items of %zu bytes", n, size);
    return 0;
}

static void *reported(void *memory, size_t bytes) {
    if (!memory) lad_set_error(LAD_ERR_NO_MEMORY, "cannot allocate %zu bytes", bytes);
    return memory;
}

static void *checked(void *memory, size_t bytes) {
    if (memory && bytes >= LAD_HUGE_BLOCK) lad_ask_for_huge_pages(memory, bytes);
    return reported(memory, bytes);
}

void *lad_reallocate(void *old, size_t n, size_t size) {
    const size_t bytes = total_size(n, size);
    return bytes ? checked(realloc(old, bytes), bytes) : NULL;
}

void *lad_allocate(size_t n, size_t size) {
    const size_t bytes = total_size(n, size);
    return bytes ? checked(calloc(1, bytes), bytes) : NULL;
}

void *lad_allocate_aligned(size_t size, size_t align) {
    const size_t bytes = total_size(size, 1);
    if (!bytes) return NULL;
    return checked(align <= _Alignof(max_align_t) ? malloc(bytes)
                                                  : aligned_alloc(align, (bytes + align - 1) & ~(align - 1)),
                   bytes);
}

static void *take_local(lad_arena *arena, size_t bytes) {
    if (!arena->next) {
        arena->next = arena->local;
        arena->left = sizeof arena->local;
    }
    return bytes > arena->left ? NULL : lad_arena_take(arena, bytes);
}

/// A pool block that starts with its own record, with `bytes` on the cache line after it.
static struct lad_cleanup *take_block(lad_arena *arena, size_t bytes) {
    const lad_block block = lad_pool_take((lad_block){.size = bytes + LAD_CACHE_LINE});
    struct lad_cleanup *record =
        block.memory ? block.memory : checked(aligned_alloc(LAD_CACHE_LINE, block.size), block.size);
    if (!record) return NULL;
    *record = (struct lad_cleanup){.next = arena->cleanups, .block_size = block.size};
    arena->cleanups = record;
    return record;
}

/// A small request starts a block that later ones share.
static void *take_more(lad_arena *arena, size_t bytes) {
    enum { SMALL = 1 << 10, SHARED_BLOCK = (4 << 10) - LAD_CACHE_LINE };
    char *block = (char *)take_block(arena, bytes > SMALL ? bytes : SHARED_BLOCK);
    if (!block) return NULL;
    if (bytes > SMALL) return block + LAD_CACHE_LINE;
    arena->next = block + LAD_CACHE_LINE;
    arena->left = SHARED_BLOCK;
    return take_local(arena, bytes);
}

void *lad_arena_extend(lad_arena *arena, size_t n, size_t size) {
    const size_t bytes = total_size(n, size);
    if (!bytes) return NULL;
    void *local = take_local(arena, bytes);
    return local ? local : take_more(arena, bytes);
}

void *lad_arena_alloc_once(lad_arena *arena, size_t n, size_t size) {
    const size_t bytes = total_size(n, size);
    if (bytes <= lad_settings.staging_limit) return lad_arena_alloc(arena, n, size);
    void *memory = reported(aligned_alloc(LAD_CACHE_LINE, lad_size_class(bytes)), bytes);
    if (memory) lad_ask_for_pages_now(memory, bytes);
    return memory && !lad_arena_defer(arena, free, memory) ? memory : NULL;
}

lad_err lad_arena_defer(lad_arena *arena, void (*release)(void *), void *object) {
    struct lad_cleanup *record = take_local(arena, sizeof *record);
    if (!record) record = take_more(arena, sizeof *record);
    if (!record) {
        release(object);
        return LAD_ERR_NO_MEMORY;
    }
    *record = (struct lad_cleanup){arena->cleanups, release, object, 0};
    arena->cleanups = record;
    return LAD_OK;
}

void lad_arena_free(lad_arena *arena) {
    for (struct lad_cleanup *record = arena->cleanups, *next; record; record = next) {
        next = record->next;
        if (record->release) record->release(record->object);
        if (record->block_size) lad_pool_give((lad_block){.memory = record, .size = record->block_size});
    }
    lad_arena_init(arena);
}
