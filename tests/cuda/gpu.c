/* The cases' GPU, from CUDA's runtime. Device 0 is current between calls. */
#include "device/gpu.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

const char gpu_space_name[] = "CUDA";
int gpu_devices;

static cudaStream_t streams[GPU_MOST_DEVICES][GPU_STREAMS];

static void must(cudaError_t code) {
    if (code == cudaSuccess) return;
    (void)fprintf(stderr, "a call of the test's own failed: %s\n", cudaGetErrorString(code));
    abort();
}

#define ON(device, call) (must(cudaSetDevice(device)), must(call), must(cudaSetDevice(0)))

void gpu_start(void) {
    const cudaError_t code = cudaGetDeviceCount(&gpu_devices);
    if (code != cudaSuccess || !gpu_devices) {
        printf("Skipped: there is no GPU (%s)\n", cudaGetErrorString(code));
        gpu_devices = 0;
        return;
    }
    if (gpu_devices > GPU_MOST_DEVICES) gpu_devices = GPU_MOST_DEVICES;
    for (int device = 0; device < gpu_devices; device++)
        for (int i = 1; i < GPU_STREAMS; i++)
            ON(device, cudaStreamCreateWithFlags(&streams[device][i], cudaStreamNonBlocking));
}

lad_device_queue gpu_queue(int device, int stream) { return (lad_device_queue){device, streams[device][stream]}; }

void *gpu_allocate(int device, size_t size) {
    void *memory;
    ON(device, cudaMalloc(&memory, size));
    return memory;
}

static void wait_for_all(void) {
    for (int device = 0; device < gpu_devices; device++) ON(device, cudaDeviceSynchronize());
}

void gpu_free(void *memory) {
    wait_for_all();
    must(cudaFree(memory));
}

/// CUDA has taken pageable bytes by the time that it returns.
void gpu_write(lad_device_queue queue, void *to, const void *from, size_t size) {
    ON(queue.device, cudaMemcpyAsync(to, from, size, cudaMemcpyHostToDevice, queue.stream));
}

void gpu_read(void *to, const void *from, size_t size) {
    struct cudaPointerAttributes where;
    must(cudaPointerGetAttributes(&where, from));
    wait_for_all();
    ON(where.device, cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToHost, NULL));
    wait_for_all();
}
