#include "simulator.h"

#include "gpu/combine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

sim_counts sim;

void sim_require(bool ok, const char *rule) {
    if (ok) return;
    (void)fprintf(stderr, "the simulated GPU requires that %s\n", rule);
    abort();
}

static int countdown;

void sim_fail_at(int n) { countdown = n; }
bool sim_fails(void) { return countdown && --countdown == 0; }

/* Each allocation has a slot in two ranges of addresses. A device's pointers are in the first, which is never
 * accessible; the bytes are in the second. */

enum { SLOTS = 128, SLOT = 1 << 23, RANGE = SLOTS * SLOT, RUBBISH = 0xDD };

static char *ranges;
static struct {
    int place;
    size_t size; ///< 0 if it is free
} slots[SLOTS];

static char *map(void *at, size_t size, int protection) {
    void *memory = mmap(at, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | (at ? MAP_FIXED : 0), -1, 0);
    sim_require(memory != MAP_FAILED, "it can map its memory");
    return memory;
}

static size_t distance_to(const void *address) { return (uintptr_t)address - (uintptr_t)ranges; }
static void *behind(const void *address) { return (void *)((uintptr_t)address + RANGE); }

void *sim_allocate(int place, size_t size) {
    if (!ranges) ranges = map(NULL, 2 * (size_t)RANGE, PROT_NONE);
    size_t i = 0;
    while (i < SLOTS && slots[i].size) i++;
    sim_require(i < SLOTS && size && size < SLOT, "allocations are few, small and not empty");
    slots[i].place = place;
    slots[i].size = size;
    sim.allocations++;
    sim.live++;
    char *bytes = memset(map(behind(ranges + i * SLOT), size, PROT_READ | PROT_WRITE), RUBBISH, size);
    return place == LAD_HOST ? bytes : ranges + i * SLOT;
}

void sim_release(void *memory) {
    sim_require(sim_place(memory) != SIM_PAGEABLE && distance_to(memory) % SLOT == 0, "only an allocation is freed");
    const size_t i = distance_to(memory) % RANGE / SLOT;
    map(sim_open(memory), slots[i].size, PROT_NONE);
    slots[i].size = 0;
    sim.live--;
}

int sim_place(const void *address) {
    const size_t distance = distance_to(address), i = distance % RANGE / SLOT;
    return distance / RANGE < 2 && distance % SLOT < slots[i].size ? slots[i].place : SIM_PAGEABLE;
}

void *sim_open(const void *address) {
    return ranges && distance_to(address) < RANGE ? behind(address) : (void *)(uintptr_t)address;
}

/* The queues are one list. */

typedef struct work {
    struct work *next;
    lad_device_queue queue;
    void (*run)(void *);
    bool counted;
    _Alignas(max_align_t) char arguments[];
} work;

static work *waiting;

static void *add_work(lad_device_queue queue, void (*run)(void *), size_t size, bool counted) {
    sim_require(queue.device >= 0 && queue.device < SIM_DEVICES, "a queue is on a device");
    work **end = &waiting;
    while (*end) end = &(*end)->next;
    *end = malloc(sizeof **end + size);
    sim_require(*end, "the host has memory");
    **end = (work){NULL, queue, run, counted};
    sim.pending += counted;
    return (*end)->arguments;
}

void sim_enqueue(lad_device_queue queue, void (*run)(void *), const void *arguments, size_t size) {
    memcpy(add_work(queue, run, size, true), arguments, size);
}

void sim_wait(lad_device_queue queue) {
    for (work **link = &waiting, *w; (w = *link);) {
        if (w->queue.device != queue.device || w->queue.stream != queue.stream) {
            link = &w->next;
            continue;
        }
        w->run(w->arguments);
        sim.pending -= w->counted;
        *link = w->next;
        free(w);
    }
}

void sim_wait_all(void) {
    while (waiting) sim_wait(waiting->queue);
}

/// Whether all of this is in one allocation on the device.
static bool holds(int device, const void *start, size_t size) {
    return sim_place(start) == device && sim_place((const char *)start + size - 1) == device;
}

typedef struct {
    char *to;
    const char *from;
    size_t size;
} copy;

static void run_copy(void *arguments) {
    const copy *c = arguments;
    memcpy(sim_open(c->to), sim_open(c->from), c->size);
}

void sim_copy(lad_device_queue queue, void *to, const void *from, size_t size) {
    const int d = queue.device;
    sim_require((holds(d, to, size) && (holds(d, from, size) || sim_place(from) < 0)) ||
                    (holds(d, from, size) && sim_place(to) < 0),
                "a copy has one end on its queue's device, and the other there or on the host");
    sim_require((uintptr_t)to - (uintptr_t)from >= size && (uintptr_t)from - (uintptr_t)to >= size,
                "the ends of a copy do not overlap");
    sim_enqueue(queue, run_copy, &(copy){to, from, size}, sizeof(copy));
}

void sim_write(lad_device_queue queue, void *to, const void *from, size_t size) {
    sim_require(holds(queue.device, to, size), "a write goes to its queue's device");
    copy *c = add_work(queue, run_copy, sizeof *c + size, false);
    *c = (copy){to, memcpy(c + 1, from, size), size};
}

/* The kernel. */

typedef struct {
    int device;
    bool unpack;
    size_t njobs, blocks;
    lad_gpu_job jobs[];
} grid;

/// A GPU traps on a word that is not aligned, where most hosts do not.
static bool is_aligned(const lad_device_layout *l) {
    const lad_device_run *runs = l->runs ? l->runs : l->few;
    size_t bits = (uintptr_t)l->base | (uintptr_t)l->packed | l->first | l->size | l->unit;
    for (int k = 0; k < l->nloops; k++) bits |= (size_t)l->loop[k].stride;
    for (size_t i = 0; i < l->nruns; i++) bits |= (size_t)runs[i].offset | runs[i].start;
    return bits % l->grain == 0 &&
           (l->indexed < 0 || ((uintptr_t)l->index.data | (size_t)l->index.stride) % (size_t)l->index.size == 0);
}

static const void *open_table(int device, const void *table) {
    sim_require(!table || sim_place(table) == device, "a kernel's tables are on its device");
    return sim_open(table);
}

/// The same job on the addresses that the host can reach.
static lad_gpu_job open_job(int device, lad_gpu_job job) {
    lad_device_layout *l = &job.layout;
    sim_require(l->size && holds(device, l->packed, l->size), "a kernel has packed bytes on its device");
    l->base = behind(l->base);
    l->packed = behind(l->packed);
    l->runs = open_table(device, l->runs);
    l->index.data = open_table(device, l->index.data);
    l->index.stray = (int *)open_table(device, l->index.stray);
    sim_require(is_aligned(l), "words are aligned");
    sim.grains |= l->grain;
    sim.tiled += job.across != 0;
    sim.wide += !job.narrow;
    return job;
}

/// Blocks run backwards, since a GPU promises no order.
static void run_grid(void *arguments) {
    static lad_gpu_tile tile;
    const grid *g = arguments;
    for (size_t block = g->blocks; block-- > 0;) {
        const lad_gpu_job job = open_job(g->device, *lad_gpu_job_of(g->jobs, g->njobs, block));
        memset(&tile, RUBBISH, sizeof tile);
        for (unsigned step = 0; step < LAD_GPU_STEPS; step++)
            for (unsigned thread = 0; thread < LAD_GPU_THREADS; thread++)
                lad_gpu_step(&job, block, thread, g->unpack, step, &tile);
    }
}

void sim_launch(lad_device_queue queue, const lad_gpu_job *jobs, size_t njobs, size_t blocks, bool unpack) {
    sim_require(njobs && blocks, "a grid is not empty");
    const size_t size = njobs * sizeof *jobs;
    grid *g = add_work(queue, run_grid, sizeof *g + size, true);
    *g = (grid){queue.device, unpack, njobs, blocks};
    memcpy(g->jobs, jobs, size);
    ++*(unpack ? &sim.unpacks : &sim.packs);
}

typedef struct {
    lad_device_numbers numbers;
    size_t threads;
} combining;

static void run_combining(void *arguments) {
    const combining *c = arguments;
    for (size_t thread = c->threads; thread-- > 0;) lad_gpu_combine(&c->numbers, thread);
}

void sim_combine(lad_device_queue queue, const lad_device_numbers *numbers, size_t blocks) {
    combining c = {*numbers, blocks * LAD_GPU_THREADS};
    const size_t size = numbers->count * numbers->size;
    sim_require(size && holds(queue.device, numbers->left, size) && holds(queue.device, numbers->right, size),
                "numbers are combined on their device");
    sim_require(((uintptr_t)numbers->left | (uintptr_t)numbers->right) % numbers->size == 0, "numbers are aligned");
    c.numbers.left = behind(numbers->left);
    c.numbers.right = behind(numbers->right);
    sim_enqueue(queue, run_combining, &c, sizeof c);
    sim.combinings++;
}
