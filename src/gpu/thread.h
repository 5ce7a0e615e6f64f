/* What one GPU thread does. Neighbouring threads take neighbouring words, so that their accesses coalesce. */
#ifndef LAD_GPU_THREAD_H
#define LAD_GPU_THREAD_H

#include "gpu/job.h"

#if defined(__CUDACC__) || defined(__HIPCC__)
#define LAD_GPU __device__ __forceinline__
#define LAD_GPU_UNROLLED _Pragma("unroll")
#define LAD_GPU_ROLLED _Pragma("unroll 1")
#else
#define LAD_GPU static inline
#define LAD_GPU_UNROLLED
#define LAD_GPU_ROLLED
#endif

/// A word of up to 16 bytes.
typedef struct __attribute__((aligned(16), may_alias)) {
    uint64_t low, high;
} lad_gpu_word;

/// A block's shared memory. The extra column keeps the words of a column in different banks.
typedef struct {
    lad_gpu_word storage[LAD_GPU_TILE * (LAD_GPU_TILE + 1)];
} lad_gpu_tile;

/// In integers, because the words that are not wanted may be anywhere.
LAD_GPU char *lad_gpu_offset(char *base, size_t n, ptrdiff_t stride) {
    return (char *)((uintptr_t)base + n * (size_t)stride);
}

LAD_GPU lad_gpu_word lad_gpu_load(const char *from, size_t size) {
    if (size == 16) return *(const lad_gpu_word *)(const void *)from;
    const lad_gpu_word word = {size == 8   ? *(const uint64_t *)(const void *)from
                               : size == 4 ? *(const uint32_t *)(const void *)from
                               : size == 2 ? *(const uint16_t *)(const void *)from
                                           : *(const uint8_t *)from,
                               0};
    return word;
}

LAD_GPU void lad_gpu_store(char *to, lad_gpu_word word, size_t size) {
    if (size == 16) *(lad_gpu_word *)(void *)to = word;
    if (size == 8) *(uint64_t *)(void *)to = word.low;
    if (size == 4) *(uint32_t *)(void *)to = (uint32_t)word.low;
    if (size == 2) *(uint16_t *)(void *)to = (uint16_t)word.low;
    if (size == 1) *(uint8_t *)to = (uint8_t)word.low;
}

/// All are loaded before any is stored, so that their accesses are under way together.
typedef struct {
    char *user[LAD_GPU_AT_ONCE], *packed[LAD_GPU_AT_ONCE];
    bool wanted[LAD_GPU_AT_ONCE];
} lad_gpu_moves;

LAD_GPU void lad_gpu_move_sized(const lad_gpu_moves *m, bool unpack, size_t size) {
    lad_gpu_word words[LAD_GPU_AT_ONCE] = {{0, 0}};
    LAD_GPU_UNROLLED
    for (int i = 0; i < LAD_GPU_AT_ONCE; i++)
        if (m->wanted[i]) words[i] = lad_gpu_load(unpack ? m->packed[i] : m->user[i], size);
    LAD_GPU_UNROLLED
    for (int i = 0; i < LAD_GPU_AT_ONCE; i++)
        if (m->wanted[i]) lad_gpu_store(unpack ? m->user[i] : m->packed[i], words[i], size);
}

LAD_GPU void lad_gpu_move(const lad_gpu_moves *m, bool unpack, size_t size) {
    switch (size) {
    case 16: lad_gpu_move_sized(m, unpack, 16); break;
    case 8: lad_gpu_move_sized(m, unpack, 8); break;
    case 4: lad_gpu_move_sized(m, unpack, 4); break;
    case 2: lad_gpu_move_sized(m, unpack, 2); break;
    default: lad_gpu_move_sized(m, unpack, 1); break;
    }
}

/// Divides each number by d, and gives the remainders.
LAD_GPU void lad_gpu_split(size_t *numbers, size_t *remainders, size_t d, lad_gpu_divisor by, bool narrow) {
    LAD_GPU_UNROLLED
    for (int i = 0; i < LAD_GPU_AT_ONCE; i++) {
        const size_t n = numbers[i];
        numbers[i] = narrow ? (size_t)((((uint64_t)(uint32_t)n * by.factor >> 32) + n) >> by.shift) : n / d;
        remainders[i] = narrow ? (uint32_t)n - (uint32_t)numbers[i] * (uint32_t)d : n - numbers[i] * d;
    }
}

/// Replaces an iteration by its entry in the index list. Returns false, and raises the flag, if that is outside the
/// rows.
LAD_GPU bool lad_gpu_look_up(const lad_device_layout *l, size_t *iteration) {
    const uint64_t sign = l->index.is_signed ? UINT64_C(1) << (8 * l->index.size - 1) : 0;
    const uint64_t bits =
        lad_gpu_load(l->index.data + (ptrdiff_t)*iteration * l->index.stride, (size_t)l->index.size).low;
    *iteration = (size_t)((bits ^ sign) - sign);
    if (!l->index.stray || *iteration < l->index.bound) return true;
    *l->index.stray = 1;
    return false;
}

/// The offset in memory of a byte of the packed body.
LAD_GPU ptrdiff_t lad_gpu_in_body(const lad_device_layout *l, size_t byte) {
    const lad_device_run *run = l->runs ? l->runs : l->few;
    LAD_GPU_ROLLED
    for (size_t n = l->nruns; n > 1; n -= n / 2)
        if (run[n / 2].start <= byte) run += n / 2;
    return run->offset + (ptrdiff_t)(byte - run->start);
}

/// Finds the words `first`, first + LAD_GPU_THREADS and so on of the job, on both sides.
LAD_GPU void lad_gpu_locate(const lad_gpu_job *job, size_t first, lad_gpu_moves *m) {
    const lad_device_layout *l = &job->layout;
    size_t rest[LAD_GPU_AT_ONCE], iteration[LAD_GPU_AT_ONCE];
    LAD_GPU_UNROLLED
    for (int i = 0; i < LAD_GPU_AT_ONCE; i++) {
        const size_t word = first + (size_t)i * LAD_GPU_THREADS;
        m->wanted[i] = word < job->words;
        m->packed[i] = l->packed + (m->wanted[i] ? word * l->grain : 0);
        rest[i] = m->wanted[i] ? job->first_word + word : 0;
    }
    lad_gpu_split(rest, iteration, job->body_words, job->by_body, job->narrow);
    LAD_GPU_UNROLLED
    for (int i = 0; i < LAD_GPU_AT_ONCE; i++)
        m->user[i] = lad_gpu_offset(l->base, 1, lad_gpu_in_body(l, iteration[i] * l->grain));
    LAD_GPU_ROLLED
    for (int k = 0; k < l->nloops; k++) {
        lad_gpu_split(rest, iteration, l->loop[k].n, job->by_loop[k], job->narrow);
        LAD_GPU_UNROLLED
        for (int i = 0; i < LAD_GPU_AT_ONCE; i++) {
            if (k == l->indexed && m->wanted[i]) m->wanted[i] = lad_gpu_look_up(l, &iteration[i]);
            m->user[i] = lad_gpu_offset(m->user[i], iteration[i], l->loop[k].stride);
        }
    }
}

/// One tile of a transpose. Its columns are iterations of the first loop, and its rows are iterations of the loop
/// across.
typedef struct {
    char *user, *packed;
    size_t row_size;   ///< packed
    size_t rows, cols; ///< that are left from here on
} lad_gpu_corner;

LAD_GPU lad_gpu_corner lad_gpu_corner_of(const lad_gpu_job *job, uint32_t block) {
    const lad_device_layout *l = &job->layout;
    lad_gpu_corner c = {lad_gpu_offset(l->base, 1, l->few[0].offset), l->packed, 0, 0, 0};
    size_t iteration_size = l->unit;
    LAD_GPU_ROLLED
    for (int k = 0; k < l->nloops; iteration_size *= l->loop[k++].n) {
        const bool tiled = k == 0 || k == job->across;
        const uint32_t n = (uint32_t)(tiled ? (l->loop[k].n - 1) / LAD_GPU_TILE + 1 : l->loop[k].n);
        const size_t iteration = (size_t)(block % n) * (tiled ? LAD_GPU_TILE : 1);
        block /= n;
        c.user = lad_gpu_offset(c.user, iteration, l->loop[k].stride);
        c.packed += iteration * iteration_size;
        if (k == 0) c.cols = l->loop[k].n - iteration;
        if (k != job->across) continue;
        c.rows = l->loop[k].n - iteration;
        c.row_size = iteration_size;
    }
    return c;
}

/// The tile stands in for the side that is not being reached. Threads run along a column on the user's side, and
/// along a row on the packed one.
LAD_GPU void lad_gpu_locate_tile(const lad_gpu_job *job, uint32_t block, unsigned thread, bool user_side,
                                 lad_gpu_tile *tile, lad_gpu_moves *m) {
    const lad_gpu_corner c = lad_gpu_corner_of(job, block);
    const ptrdiff_t size = (ptrdiff_t)job->layout.grain;
    LAD_GPU_UNROLLED
    for (unsigned i = 0; i < LAD_GPU_AT_ONCE; i++) {
        const unsigned fast = thread % LAD_GPU_TILE, slow = (i * LAD_GPU_THREADS + thread) / LAD_GPU_TILE;
        const size_t row = user_side ? fast : slow, col = user_side ? slow : fast;
        char *cell = lad_gpu_offset((char *)tile->storage, row * (LAD_GPU_TILE + 1) + col, size);
        m->wanted[i] = row < c.rows && col < c.cols;
        m->user[i] =
            user_side ? lad_gpu_offset(lad_gpu_offset(c.user, col, job->layout.loop[0].stride), row, size) : cell;
        m->packed[i] =
            user_side ? cell : lad_gpu_offset(lad_gpu_offset(c.packed, row, (ptrdiff_t)c.row_size), col, size);
    }
}

/// Every thread of a block takes all LAD_GPU_STEPS steps. In a transpose the first fills the tile and the second
/// empties it, so the threads must meet in between.
LAD_GPU void lad_gpu_step(const lad_gpu_job *job, size_t block, unsigned thread, bool unpack, unsigned step,
                          lad_gpu_tile *tile) {
    lad_gpu_moves m;
    block -= job->first_block;
    if (job->across)
        lad_gpu_locate_tile(job, (uint32_t)block, thread, (step != 0) == unpack, tile, &m);
    else
        lad_gpu_locate(job, (block * LAD_GPU_STEPS + step) * LAD_GPU_AT_ONCE * LAD_GPU_THREADS + thread, &m);
    lad_gpu_move(&m, unpack, job->layout.grain);
}

/// The job that a block of the grid belongs to.
LAD_GPU const lad_gpu_job *lad_gpu_job_of(const lad_gpu_job *jobs, size_t n, size_t block) {
    LAD_GPU_ROLLED
    for (; n > 1; n -= n / 2)
        if (jobs[n / 2].first_block <= block) jobs += n / 2;
    return jobs;
}

#endif
