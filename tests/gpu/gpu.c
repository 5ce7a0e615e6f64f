/* The cases' GPU, from the vendor's runtime. Device 0 is current between calls. */
#include "device/gpu.h"

#include "vendor.h"
#include <stdio.h>
#include <stdlib.h>

const char gpu_space_name[] = VENDOR;
int gpu_devices;

static lad_gpu_stream streams[GPU_MOST_DEVICES][GPU_STREAMS];

static void must(lad_gpu_error code) {
    if (code == GPU(Success)) return;
    (void)fprintf(stderr, "a call of the test's own failed: %s\n", GPU(GetErrorString)(code));
    abort();
}

#define ON(device, call) (must(GPU(SetDevice)(device)), must(call), must(GPU(SetDevice)(0)))

void gpu_start(void) {
    const lad_gpu_error code = GPU(GetDeviceCount)(&gpu_devices);
    if (code != GPU(Success) || !gpu_devices) {
        printf("Skipped: there is no GPU (%s)\n", GPU(GetErrorString)(code));
        gpu_devices = 0;
        return;
    }
    if (gpu_devices > GPU_MOST_DEVICES) gpu_devices = GPU_MOST_DEVICES;
    for (int device = 0; device < gpu_devices; device++)
        for (int i = 1; i < GPU_STREAMS; i++)
            ON(device, GPU(StreamCreateWithFlags)(&streams[device][i], GPU(StreamNonBlocking)));
}

lad_device_queue gpu_queue(int device, int stream) { return (lad_device_queue){device, streams[device][stream]}; }

void *gpu_allocate(int device, size_t size) {
    void *memory;
    ON(device, GPU(Malloc)(&memory, size));
    return memory;
}

static void wait_for_all(void) {
    for (int device = 0; device < gpu_devices; device++) ON(device, GPU(DeviceSynchronize)());
}

void gpu_free(void *memory) {
    wait_for_all();
    must(GPU(Free)(memory));
}

/// The runtime has taken pageable bytes by the time that it returns.
void gpu_write(lad_device_queue queue, void *to, const void *from, size_t size) {
    ON(queue.device, GPU(MemcpyAsync)(to, from, size, GPU(MemcpyHostToDevice), queue.stream));
}

void gpu_read(void *to, const void *from, size_t size) {
    pointer_attributes where;
    must(GPU(PointerGetAttributes)(&where, from));
    wait_for_all();
    ON(where.device, GPU(MemcpyAsync)(to, from, size, GPU(MemcpyDeviceToHost), NULL));
    wait_for_all();
}
