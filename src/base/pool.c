#include "base/pool.h"

#include "base/settings.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_BLOCKS = 32, SMALLEST = 512 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    void *memory;
    size_t size;
} idle[MOST_BLOCKS]; // oldest first
static size_t idle_count, idle_bytes;

/// Rounds up to one of eight steps between powers of two, so that slowly growing messages find their block again.
static size_t size_class(size_t size) {
    if (size <= SMALLEST) return SMALLEST;
    const size_t step = (size_t)1 << (60 - __builtin_clzll(size));
    return (size + step - 1) & ~(step - 1);
}

static void *remove_idle(size_t i) {
    void *memory = idle[i].memory;
    idle_bytes -= idle[i].size;
    idle_count--;
    for (; i < idle_count; i++) idle[i] = idle[i + 1];
    idle[idle_count].memory = NULL;
    return memory;
}

void *lad_pool_take(size_t *size) {
    const size_t wanted = size_class(*size);
    void *memory = NULL;
    *size = wanted;
    pthread_mutex_lock(&lock);
    for (size_t i = idle_count; i-- > 0 && !memory;) {
        if (idle[i].size < wanted || idle[i].size / 2 > wanted) continue;
        *size = idle[i].size;
        memory = remove_idle(i);
    }
    pthread_mutex_unlock(&lock);
    return memory ? memory : aligned_alloc(LAD_CACHE_LINE, wanted);
}

void lad_pool_give(void *block, size_t size) {
    const size_t limit = lad_settings.staging_limit;
    if (size > limit) {
        free(block);
        return;
    }
    pthread_mutex_lock(&lock);
    while (idle_count == MOST_BLOCKS || idle_bytes > limit - size) free(remove_idle(0));
    idle[idle_count].memory = block;
    idle[idle_count++].size = size;
    idle_bytes += size;
    pthread_mutex_unlock(&lock);
}

size_t lad_pool_idle_bytes(void) {
    pthread_mutex_lock(&lock);
    const size_t bytes = idle_bytes;
    pthread_mutex_unlock(&lock);
    return bytes;
}

void lad_pool_drain(void) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < idle_count; i++) free(idle[i].memory);
    idle_count = idle_bytes = 0;
    pthread_mutex_unlock(&lock);
}
