#include "allocator.h"

#include "view/data.h"

long blocks_alive, allocations_failed;
bool allocation_failed;
static long countdown;
static bool lasting;

void fail_allocation(long n, bool for_good) {
    countdown = n;
    lasting = for_good;
    allocation_failed = false;
}

void stop_failing(void) { countdown = 0; }

static bool fails(void) {
    if (!countdown || --countdown) return false;
    countdown = lasting;
    allocations_failed++;
    return allocation_failed = true;
}

static void *counted(void *block) {
    blocks_alive += block != NULL;
    return block;
}

/// Declares the two ends of the linker's --wrap, and begins the definition of ours.
#define WRAP(Result, name, ...)                                  \
    Result real_##name(__VA_ARGS__) __asm__("__real_" #name);    \
    Result wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
    Result wrapped_##name(__VA_ARGS__)

WRAP(void *, malloc, size_t bytes) { return fails() ? NULL : counted(real_malloc(bytes)); }

WRAP(void *, calloc, size_t n, size_t bytes) { return fails() ? NULL : counted(real_calloc(n, bytes)); }

WRAP(void *, aligned_alloc, size_t align, size_t bytes) {
    return fails() ? NULL : counted(real_aligned_alloc(align, bytes));
}

WRAP(void *, realloc, void *old, size_t bytes) {
    void *block = fails() ? NULL : real_realloc(old, bytes);
    return old ? block : counted(block);
}

WRAP(void, free, void *block) {
    blocks_alive -= block != NULL;
    real_free(block);
}

/* An arena serves its first bytes inline, and so hides failures that only a job of many ranks would meet. So it is
 * kept without spare room from the moment that a call opens a buffer. Asking it for too much then makes it fail. */

WRAP(lad_err, lad_data_open, lad_data *data, const lad_buf *b, unsigned use, lad_arg arg, lad_arena *arena) {
    if (countdown) arena->left = 0;
    return real_lad_data_open(data, b, use, arg, arena);
}

WRAP(void *, lad_arena_extend, lad_arena *arena, size_t n, size_t size) {
    if (fails()) return real_lad_arena_extend(arena, SIZE_MAX, 2);
    void *memory = real_lad_arena_extend(arena, n, size);
    if (countdown) arena->left = 0;
    return memory;
}

WRAP(lad_err, lad_arena_defer, lad_arena *arena, void (*release)(void *), void *object) {
    if (!fails()) return real_lad_arena_defer(arena, release, object);
    real_lad_arena_extend(arena, SIZE_MAX, 2); // sets the error
    release(object);
    return LAD_ERR_NO_MEMORY;
}
