/* Allocation that reports its failures, and arenas that undo an operation's temporaries in one place. */
#ifndef LAD_BASE_MEMORY_H
#define LAD_BASE_MEMORY_H

#include "base/error.h"

#include <string.h>

/// realloc for n items of `size` bytes. On failure it sets the error, keeps `old` and returns NULL.
void *lad_reallocate(void *old, size_t n, size_t size);

/// The same, for new and zeroed memory.
void *lad_allocate(size_t n, size_t size);

/// New memory, not zeroed, for free() and with any alignment.
void *lad_allocate_aligned(size_t size, size_t align);

/// Returns LAD_ERR_NO_MEMORY if an allocator, which has set the error, gave NULL.
#define LAD_GOT(pointer)                          \
    do {                                          \
        if (!(pointer)) return LAD_ERR_NO_MEMORY; \
    } while (0)

/// memcpy for what is mostly short, so that its call would cost more than the copy. With a size of 0 either may be
/// NULL.
__attribute__((always_inline)) static inline void lad_copy_row(char *to, const char *from, size_t size) {
    if (size >= 16 && size <= 64) {
        for (size_t at = 0; at + 16 < size; at += 16) memcpy(to + at, from + at, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 8 && size < 16) {
        memcpy(to, from, 8);
        if (size > 8) memcpy(to + size - 8, from + size - 8, 8);
    } else if (size == 4) {
        memcpy(to, from, 4);
    } else if (size) {
        memcpy(to, from, size);
    }
}

enum { LAD_ARENA_LOCAL = 256 };

/// Valid when zeroed, and must not move once used. The first few bytes need no malloc.
typedef struct {
    struct lad_cleanup *cleanups;
    char *next; ///< the free part of `local`, a scratch or a block; NULL before the first use
    size_t left;
    _Alignas(16) char local[LAD_ARENA_LOCAL];
} lad_arena;

static inline void lad_arena_init(lad_arena *arena) {
    arena->cleanups = NULL;
    arena->next = NULL;
    arena->left = 0;
}

/// Stack memory that spares a blocking call on small data all allocation. It takes the place of `local`, so the arena
/// must be freed before the function returns. Its size is a multiple of 16, which the arena counts on.
typedef struct {
    _Alignas(64) char bytes[6 << 10];
} lad_scratch;

static inline void lad_arena_init_in(lad_arena *arena, char *memory, size_t size) {
    arena->cleanups = NULL;
    arena->next = memory;
    arena->left = size;
}

static inline void lad_arena_init_on(lad_arena *arena, lad_scratch *scratch) {
    lad_arena_init_in(arena, scratch->bytes, sizeof scratch->bytes);
}

/// Takes bytes that are known to be left.
static inline void *lad_arena_take(lad_arena *arena, size_t bytes) {
    void *memory = arena->next;
    bytes = (bytes + 15) & ~(size_t)15;
    arena->next += bytes;
    arena->left -= bytes;
    return memory;
}

void *lad_arena_extend(lad_arena *arena, size_t n, size_t size);

/// Room for n items, not zeroed, until the arena is freed. Large blocks are reused between calls. NULL on failure.
static inline void *lad_arena_alloc(lad_arena *arena, size_t n, size_t size) {
    size_t bytes;
    const bool fits = !__builtin_mul_overflow(n, size, &bytes) && bytes && bytes <= arena->left;
    return fits ? lad_arena_take(arena, bytes) : lad_arena_extend(arena, n, size);
}

/// The same for a call that seldom repeats. A block too large to be kept asks for small pages, all at once. A virtual
/// machine may have given its idle huge ones back to the host, and they then take four times as long to touch as small
/// pages.
void *lad_arena_alloc_once(lad_arena *arena, size_t n, size_t size);

static inline void *lad_arena_zeroed(lad_arena *arena, size_t n, size_t size) {
    void *memory = lad_arena_alloc(arena, n, size);
    return memory ? memset(memory, 0, n * size) : NULL;
}

/// Has release(object) run when the arena is freed; or at once, if that cannot be arranged.
lad_err lad_arena_defer(lad_arena *arena, void (*release)(void *), void *object);

/// Releases everything, newest first. The arena can be used again.
void lad_arena_free(lad_arena *arena);

#endif
