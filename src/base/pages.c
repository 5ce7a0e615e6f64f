#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for madvise

#include "base/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

/// From the start of its first page: a mapping that is advised only in part is split, and realloc must then copy it.
__attribute__((unused)) static void advise(void *memory, size_t size, int advice) {
    const size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)((uintptr_t)memory - lead), lead + size, advice);
}

void lad_ask_for_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    advise(memory, size, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

void lad_ask_for_pages_now(void *memory, size_t size) {
#ifdef MADV_POPULATE_WRITE
    advise(memory, size, MADV_POPULATE_WRITE);
#else
    (void)memory, (void)size;
#endif
}
