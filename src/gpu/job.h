/* A layout as work for a grid of GPU threads. This and thread.h also compile for the host, where they are tested. */
#ifndef LAD_GPU_JOB_H
#define LAD_GPU_JOB_H

#include <lading/device.h>

enum {
    LAD_GPU_THREADS = 256,                                           ///< in a block
    LAD_GPU_TILE = 32,                                               ///< the side of a transposed tile, in words
    LAD_GPU_STEPS = 2,                                               ///< that each thread takes
    LAD_GPU_AT_ONCE = LAD_GPU_TILE * LAD_GPU_TILE / LAD_GPU_THREADS, ///< words in a step
};

static inline size_t lad_gpu_blocks_for(const lad_device_numbers *numbers) {
    return (numbers->count - 1) / LAD_GPU_THREADS + 1;
}

/// As many jobs as fit in a kernel's 4 KiB of parameters.
enum { LAD_GPU_BATCH = 7 };

/// Division is slow on a GPU. For 32-bit numbers, n / d is (n + the high half of n * factor) >> shift.
typedef struct {
    uint32_t factor, shift;
} lad_gpu_divisor;

/// Threads move words of layout.grain bytes.
typedef struct {
    lad_device_layout layout;
    size_t first_block, blocks; ///< its part of the grid
    size_t first_word, words, body_words;
    bool narrow; ///< every word's number has 32 bits, so the divisors are set
    int across;  ///< in a transpose, the outer loop whose bodies are neighbours; otherwise 0
    lad_gpu_divisor by_body, by_loop[LAD_MAX_LOOPS];
} lad_gpu_job;

static inline lad_gpu_divisor lad_gpu_divisor_for(uint64_t d) {
    uint32_t shift = 0;
    while (UINT64_C(1) << shift < d) shift++;
    const lad_gpu_divisor divisor = {(uint32_t)((((UINT64_C(1) << shift) - d) << 32) / d + 1), shift};
    return divisor;
}

/// Tiles pay where the whole of a layout of single words is moved, and fills at least half of each side.
static inline int lad_gpu_loop_across(const lad_device_layout *l, size_t total) {
    const bool suits = l->nloops > 1 && l->indexed < 0 && l->unit == l->grain && l->size == total &&
                       l->loop[0].n >= LAD_GPU_TILE / 2 && l->loop[0].stride != -(ptrdiff_t)l->unit;
    for (int k = 1; suits && k < l->nloops; k++)
        if (l->loop[k].stride == (ptrdiff_t)l->unit && l->loop[k].n >= LAD_GPU_TILE / 2) return k;
    return 0;
}

/// Fills in a job whose blocks start at `first_block`, and returns where they end.
static inline size_t lad_gpu_job_make(lad_gpu_job *job, const lad_device_layout *l, size_t first_block) {
    size_t total = l->unit;
    for (int k = 0; k < l->nloops; k++) total *= l->loop[k].n;
    job->layout = *l;
    job->first_block = first_block;
    job->first_word = l->first / l->grain;
    job->words = l->size / l->grain;
    job->body_words = l->unit / l->grain;
    job->narrow = total / l->grain <= UINT32_MAX;
    job->across = lad_gpu_loop_across(l, total);
    job->by_body = lad_gpu_divisor_for(job->narrow ? job->body_words : 1);
    for (int k = 0; k < LAD_MAX_LOOPS; k++)
        job->by_loop[k] = lad_gpu_divisor_for(job->narrow && k < l->nloops ? l->loop[k].n : 1);

    job->blocks = job->across ? 1 : (job->words - 1) / ((size_t)LAD_GPU_THREADS * LAD_GPU_STEPS * LAD_GPU_AT_ONCE) + 1;
    for (int k = 0; job->across && k < l->nloops; k++)
        job->blocks *= k == 0 || k == job->across ? (l->loop[k].n - 1) / LAD_GPU_TILE + 1 : l->loop[k].n;
    return first_block + job->blocks;
}

#endif
