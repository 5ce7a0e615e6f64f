#include "base/pool.h"

#include "base/settings.h"

#include <lading/pack.h>

#include <pthread.h>
#include <stdlib.h>

enum { MOST_BLOCKS = 32, SMALLEST = 512 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lad_block idle[MOST_BLOCKS]; // oldest first
static size_t idle_count, idle_bytes;

size_t lad_size_class(size_t size) {
    if (size <= SMALLEST) return SMALLEST;
    const size_t step = (size_t)1 << (60 - __builtin_clzll(size));
    return (size + step - 1) & ~(step - 1);
}

static lad_block remove_idle(size_t i) {
    const lad_block block = idle[i];
    idle_bytes -= block.size;
    idle_count--;
    for (; i < idle_count; i++) idle[i] = idle[i + 1];
    idle[idle_count].memory = NULL;
    return block;
}

static void release(lad_block block) {
    if (block.release)
        block.release(block.place, block.memory);
    else
        free(block.memory);
}

lad_block lad_pool_take(lad_block wanted) {
    wanted.size = lad_size_class(wanted.size);
    pthread_mutex_lock(&lock);
    for (size_t i = idle_count; i-- > 0 && !wanted.memory;) {
        const bool same_kind = idle[i].release == wanted.release && idle[i].place == wanted.place;
        if (same_kind && idle[i].size >= wanted.size && idle[i].size / 2 <= wanted.size) wanted = remove_idle(i);
    }
    pthread_mutex_unlock(&lock);
    return wanted;
}

/// A device's runtime may wait for all its work before it frees memory, so that is done outside the lock.
static void release_all(const lad_block *blocks, size_t n) {
    for (size_t i = 0; i < n; i++) release(blocks[i]);
}

void lad_pool_give(lad_block block) {
    const size_t limit = lad_settings.staging_limit;
    if (block.size > limit) {
        release(block);
        return;
    }
    lad_block evicted[MOST_BLOCKS];
    size_t n = 0;
    pthread_mutex_lock(&lock);
    while (idle_count == MOST_BLOCKS || idle_bytes > limit - block.size) evicted[n++] = remove_idle(0);
    idle[idle_count++] = block;
    idle_bytes += block.size;
    pthread_mutex_unlock(&lock);
    release_all(evicted, n);
}

size_t lad_pool_idle_bytes(void) {
    pthread_mutex_lock(&lock);
    const size_t bytes = idle_bytes;
    pthread_mutex_unlock(&lock);
    return bytes;
}

void lad_free_staging(void) {
    lad_block evicted[MOST_BLOCKS];
    size_t n = 0;
    pthread_mutex_lock(&lock);
    while (idle_count) evicted[n++] = remove_idle(idle_count - 1);
    pthread_mutex_unlock(&lock);
    release_all(evicted, n);
}
