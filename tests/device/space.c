/* The simulator as a memory space, and as the cases' GPU. */
#include "gpu.h"
#include "simulator.h"

#include <stdlib.h>
#include <string.h>

const char gpu_space_name[] = "simulated";
int gpu_devices;

static lad_err breakdown(void) { return lad_space_fail(LAD_ERR_DEVICE, "the GPU was told to fail"); }

static lad_err locate(const void *address, int *device) {
    if (sim_fails()) return breakdown();
    *device = sim_place(address) < 0 ? LAD_HOST : sim_place(address);
    return LAD_OK;
}

static lad_err allocate(int device, size_t size, void **memory) {
    if (sim_fails()) return breakdown();
    *memory = sim_allocate(device, size);
    return LAD_OK;
}

static void release(int device, void *memory) {
    sim_require(sim_place(memory) == device, "memory is released where it was allocated");
    sim_release(memory);
}

static lad_err copy(lad_device_queue queue, void *to, const void *from, size_t size) {
    if (sim_fails()) return breakdown();
    sim_copy(queue, to, from, size);
    return LAD_OK;
}

static lad_err launch(lad_device_queue queue, const lad_device_layout *layouts, size_t n, bool unpack) {
    if (sim_fails()) return breakdown();
    lad_gpu_job *jobs = calloc(n, sizeof *jobs);
    sim_require(jobs, "the host has memory");
    size_t blocks = 0;
    for (size_t i = 0; i < n; i++) blocks = lad_gpu_job_make(&jobs[i], &layouts[i], blocks);
    sim_launch(queue, jobs, n, blocks, unpack);
    free(jobs);
    return LAD_OK;
}

static lad_err pack(lad_device_queue q, const lad_device_layout *all, size_t n) { return launch(q, all, n, false); }
static lad_err unpack(lad_device_queue q, const lad_device_layout *all, size_t n) { return launch(q, all, n, true); }

static lad_err synchronize(lad_device_queue queue) {
    sim_wait(queue);
    return sim_fails() ? breakdown() : LAD_OK;
}

static lad_err current(int *device) { return *device = 0, LAD_OK; }

static lad_err combine(lad_device_queue queue, const lad_device_numbers *numbers) {
    if (sim_fails()) return breakdown();
    sim_combine(queue, numbers, lad_gpu_blocks_for(numbers));
    return LAD_OK;
}

void gpu_start(void) {
    const lad_space space = {sizeof space, gpu_space_name, LAD_GPU_CUDA, locate,      allocate, release,
                             copy,         pack,           unpack,       synchronize, current,  combine};
    sim_require(lad_add_space(&space) == LAD_OK, "Lading accepts its space");
    gpu_devices = SIM_DEVICES;
}

lad_device_queue gpu_queue(int device, int stream) {
    static char names[SIM_DEVICES][GPU_STREAMS];
    return (lad_device_queue){device, stream ? &names[device][stream] : NULL};
}

void *gpu_allocate(int device, size_t size) { return sim_allocate(device, size); }

void gpu_free(void *memory) {
    sim_wait_all();
    sim_release(memory);
}

void gpu_write(lad_device_queue queue, void *to, const void *from, size_t size) { sim_write(queue, to, from, size); }

void gpu_read(void *to, const void *from, size_t size) {
    sim_require(!sim.pending, "Lading waits for its own work");
    sim_wait_all();
    memcpy(to, sim_open(from), size);
}
