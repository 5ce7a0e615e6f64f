/* The same bytes twice. A case does one thing to both; what Lading does on the host is the model for the other. */
#ifndef TESTS_DEVICE_TWIN_H
#define TESTS_DEVICE_TWIN_H

#include "gpu.h"
#include "support/test.h"

#include <stdlib.h>

#define ON_HOST ((lad_device_queue){LAD_HOST, NULL})

typedef enum { MODEL, SUBJECT } side;

typedef struct {
    lad_device_queue queue; ///< the subject's, which may be ON_HOST too
    size_t size;
    unsigned char *at[2]; ///< by side
} twin;

static inline void *host_allocate(size_t length) {
    void *memory = malloc(length);
    if (!memory) abort();
    return memory;
}

/// Gives the subject the model's bytes. On a device they are still in the queue, so whoever fails to wait misses them.
static inline void twin_publish(const twin *t) {
    if (t->queue.device == LAD_HOST)
        memcpy(t->at[SUBJECT], t->at[MODEL], t->size);
    else
        gpu_write(t->queue, t->at[SUBJECT], t->at[MODEL], t->size);
}

static inline void twin_scramble(const twin *t, uint64_t *seed) {
    for (size_t i = 0, word = 0; i < t->size; i++, word >>= 8) {
        if (i % sizeof word == 0) word = draw(seed, SIZE_MAX);
        t->at[MODEL][i] = (unsigned char)word;
    }
    twin_publish(t);
}

static inline twin twin_make(lad_device_queue queue, size_t length, uint64_t *seed) {
    const twin t = {
        queue,
        length,
        {host_allocate(length), queue.device == LAD_HOST ? host_allocate(length) : gpu_allocate(queue.device, length)}};
    twin_scramble(&t, seed);
    return t;
}

static inline void twin_free(const twin *t) {
    free(t->at[MODEL]);
    (t->queue.device == LAD_HOST ? free : gpu_free)(t->at[SUBJECT]);
}

/// Compares every byte, so gaps too.
static inline bool twin_agrees(const twin *t) {
    if (t->queue.device == LAD_HOST) return memcmp(t->at[MODEL], t->at[SUBJECT], t->size) == 0;
    unsigned char *bytes = host_allocate(t->size);
    gpu_read(bytes, t->at[SUBJECT], t->size);
    const bool same = memcmp(t->at[MODEL], bytes, t->size) == 0;
    free(bytes);
    return same;
}

/// A view of one side, with lad_device around it if that is on one.
static inline lad_buf marked(const twin *t, side s, lad_buf b) {
    return s == SUBJECT && t->queue.device != LAD_HOST ? lad_device(b, .stream = t->queue.stream) : b;
}

#endif
