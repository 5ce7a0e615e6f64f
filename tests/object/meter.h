/* Counts the heap memory in use, json-c's too: through the sanitizer's hooks, or in front of glibc's malloc. */
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

static ptrdiff_t heap_now, heap_peak;

__attribute__((unused)) static void count_heap(ptrdiff_t change) {
    heap_now += change;
    if (heap_now > heap_peak) heap_peak = heap_now;
}

#ifndef __has_feature
#define __has_feature(x) 0 // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

// NOLINTBEGIN: these are the C library's and the sanitizer's own names.
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
size_t __sanitizer_get_allocated_size(const volatile void *block);
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));

static void on_malloc(const volatile void *block, size_t size) { (void)block, count_heap((ptrdiff_t)size); }
static void on_free(const volatile void *block) { count_heap(-(ptrdiff_t)__sanitizer_get_allocated_size(block)); }
static bool start_meter(void) { return __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free); }

#elif defined __GLIBC__ && !defined __SANITIZE_THREAD__ && !__has_feature(thread_sanitizer)
#include <malloc.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t), __libc_free(void *);

static void *counted(void *block) { return count_heap((ptrdiff_t)malloc_usable_size(block)), block; }
void *malloc(size_t size) { return counted(__libc_malloc(size)); }
void *calloc(size_t n, size_t size) { return counted(__libc_calloc(n, size)); }
void free(void *block) { count_heap(-(ptrdiff_t)malloc_usable_size(block)), __libc_free(block); }

/// Counts both blocks for a moment, as if it had to copy.
void *realloc(void *old, size_t size) {
    const ptrdiff_t before = (ptrdiff_t)malloc_usable_size(old);
    void *block = counted(__libc_realloc(old, size));
    if (block) count_heap(-before);
    return block;
}
static bool start_meter(void) { return true; }

#else
static bool start_meter(void) { return false; }
#endif
// NOLINTEND
