/* The few functions of CUDA's or HIP's runtime that Lading and its programs call, and the launch, on the simulator. */
#include "device/simulator.h"
#include "gpu/launch.h"
#include "vendor.h"

#include <stdio.h>
#include <string.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the names here are shorter than the vendors'

enum { MOST_MEMORY = 1 << 30, MOST_STREAMS = 8 };

#ifdef LAD_FOR_HIP
#define stream_state ihipStream_t
#else
#define stream_state CUstream_st
#endif

struct stream_state {
    int device;
};

static int current;
static lad_gpu_error last_error;

static lad_gpu_error fail(lad_gpu_error code) { return last_error = code; }

static lad_device_queue queue_of(lad_gpu_stream stream) {
    sim_require(!stream || stream->device == current, "a stream is of the current device");
    return (lad_device_queue){current, stream};
}

lad_gpu_error GPU(GetLastError)(void) {
    const lad_gpu_error code = last_error;
    last_error = GPU(Success);
    return code;
}

const char *GPU(GetErrorName)(lad_gpu_error code) {
    return code == GPU(ErrorMemoryAllocation) ? "ErrorMemoryAllocation" : "ErrorUnknown";
}

const char *GPU(GetErrorString)(lad_gpu_error code) {
    return code == GPU(ErrorMemoryAllocation) ? "out of memory" : "the GPU was told to fail";
}

lad_gpu_error GPU(GetDeviceCount)(int *count) { return *count = SIM_DEVICES, GPU(Success); }
lad_gpu_error GPU(GetDevice)(int *device) { return *device = current, GPU(Success); }
lad_gpu_error GPU(SetDevice)(int device) { return current = device, GPU(Success); }

static lad_gpu_error allocate(int place, size_t size, void **memory) {
    if (size > MOST_MEMORY) return fail(GPU(ErrorMemoryAllocation));
    if (sim_fails()) return fail(GPU(ErrorUnknown));
    *memory = sim_allocate(place, size);
    return GPU(Success);
}

static lad_gpu_error release(void *memory, bool pinned) {
    sim_require((sim_place(memory) == LAD_HOST) == pinned, "pinned memory is freed by its own call");
    sim_release(memory);
    return GPU(Success);
}

lad_gpu_error GPU(Malloc)(void **memory, size_t size) { return allocate(current, size, memory); }
lad_gpu_error GPU_PIN(void **memory, size_t size, unsigned flags) {
    return (void)flags, allocate(LAD_HOST, size, memory);
}
lad_gpu_error GPU(Free)(void *memory) { return release(memory, false); }
lad_gpu_error GPU_UNPIN(void *memory) { return release(memory, true); }

lad_gpu_error GPU(StreamCreateWithFlags)(lad_gpu_stream *stream, unsigned flags) {
    static struct stream_state streams[MOST_STREAMS];
    static size_t n;
    sim_require(n < MOST_STREAMS && flags == GPU(StreamNonBlocking), "streams are few, and independent");
    *stream = &streams[n++];
    (*stream)->device = current;
    return GPU(Success);
}

lad_gpu_error GPU(StreamDestroy)(lad_gpu_stream stream) { return GPU(StreamSynchronize)(stream); }

lad_gpu_error GPU(StreamSynchronize)(lad_gpu_stream stream) {
    sim_wait(queue_of(stream));
    return sim_fails() ? fail(GPU(ErrorUnknown)) : GPU(Success);
}

lad_gpu_error GPU(DeviceSynchronize)(void) { return sim_wait_all(), GPU(Success); }

lad_gpu_error GPU(MemcpyAsync)(void *to, const void *from, size_t size, copy_kind kind, lad_gpu_stream stream) {
    if (sim_fails()) return fail(GPU(ErrorUnknown));
    const bool reads_at_once = kind == GPU(MemcpyHostToDevice) && sim_place(from) == SIM_PAGEABLE;
    (reads_at_once ? sim_write : sim_copy)(queue_of(stream), to, from, size);
    return GPU(Success);
}

#ifdef LAD_FOR_HIP
hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *address) {
    if (sim_fails()) return fail(hipErrorUnknown);
    const int place = sim_place(address);
    *attributes = (hipPointerAttribute_t){place == LAD_HOST ? hipMemoryTypeHost : hipMemoryTypeDevice,
                                          .device = place == LAD_HOST ? 0 : place};
    return place == SIM_PAGEABLE ? fail(hipErrorInvalidValue) : hipSuccess;
}
#else
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *address) {
    if (sim_fails()) return fail(cudaErrorUnknown);
    const int place = sim_place(address);
    attributes->device = place == LAD_HOST ? 0 : place;
    attributes->type = place == SIM_PAGEABLE ? cudaMemoryTypeUnregistered
                       : place == LAD_HOST   ? cudaMemoryTypeHost
                                             : cudaMemoryTypeDevice;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    (void)snprintf(properties->name, sizeof properties->name, "simulated GPU %d, whose times mean nothing", device);
    return cudaSuccess;
}

static void copy_box(void *arguments) {
    const struct cudaMemcpy3DParms *p = arguments;
    char *to = sim_open(p->dstPtr.ptr);
    const char *from = sim_open(p->srcPtr.ptr);
    for (size_t z = 0; z < p->extent.depth; z++)
        for (size_t y = 0; y < p->extent.height; y++)
            memcpy(to + (z * p->dstPtr.ysize + y) * p->dstPtr.pitch, from + (z * p->srcPtr.ysize + y) * p->srcPtr.pitch,
                   p->extent.width);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *p, cudaStream_t stream) {
    sim_require(p->extent.width <= p->srcPtr.pitch && p->extent.width <= p->dstPtr.pitch &&
                    p->extent.height <= p->srcPtr.ysize && p->extent.height <= p->dstPtr.ysize,
                "a box fits its pitches");
    sim_enqueue(queue_of(stream), copy_box, p, sizeof *p);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaMemcpy3DAsync(&(struct cudaMemcpy3DParms){.dstPtr = {to, to_pitch, width, height},
                                                         .srcPtr = {(void *)from, from_pitch, width, height},
                                                         .extent = {width, height, 1},
                                                         .kind = kind},
                             stream);
}
#endif

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

lad_gpu_error lad_gpu_launch(const lad_gpu_batch *batch, unsigned blocks, bool unpack, lad_gpu_stream stream) {
    sim_require(batch->njobs <= LAD_GPU_BATCH, "the jobs fit the parameters");
    if (sim_fails()) return fail(GPU(ErrorUnknown));
    sim_launch(queue_of(stream), batch->jobs, batch->njobs, blocks, unpack);
    return GPU(Success);
}

lad_gpu_error lad_gpu_launch_combining(const lad_device_numbers *numbers, unsigned blocks, lad_gpu_stream stream) {
    if (sim_fails()) return fail(GPU(ErrorUnknown));
    sim_combine(queue_of(stream), numbers, blocks);
    return GPU(Success);
}
