/* A GPU's runtime as a memory space. It uses nothing of Lading's but <lading/device.h>. The file that includes it first
 * defines VENDOR, KIND and SPACE, and the three functions in which the runtimes differ: find_device, pin and unpin. */
#ifndef LAD_GPU_SPACE_H
#define LAD_GPU_SPACE_H

#include "gpu/launch.h"

#include <stdio.h>

static lad_err result_of(lad_gpu_error code) {
    if (code == GPU(Success)) return LAD_OK;
    (void)GPU(GetLastError)(); // or the program's next check would find it again
    char cause[256];
    (void)snprintf(cause, sizeof cause, VENDOR " says: %s (%s)", GPU(GetErrorString)(code), GPU(GetErrorName)(code));
    return lad_space_fail(code == GPU(ErrorMemoryAllocation) ? LAD_ERR_NO_MEMORY : LAD_ERR_DEVICE, cause);
}

/// Makes a device the thread's current one, and gives the one to go back to.
static lad_gpu_error enter(int device, int *before) {
    const lad_gpu_error code = GPU(GetDevice)(before);
    if (code != GPU(Success)) *before = device;
    return code != GPU(Success) || *before == device ? code : GPU(SetDevice)(device);
}

static lad_err leave(int device, int before, lad_gpu_error code) {
    const lad_gpu_error back = before == device ? GPU(Success) : GPU(SetDevice)(before);
    return result_of(code != GPU(Success) ? code : back);
}

/// Returns the result of a call that is made with the device current.
#define RETURN_ON(device, call)                                   \
    do {                                                          \
        int before;                                               \
        const lad_gpu_error entered = enter(device, &before);     \
        return leave(device, before, entered ? entered : (call)); \
    } while (0)

static lad_err locate(const void *address, int *device) { return result_of(find_device(address, device)); }

static lad_err current(int *device) { return result_of(GPU(GetDevice)(device)); }

static lad_err allocate(int device, size_t size, void **memory) {
    if (device == LAD_HOST) return result_of(pin(memory, size));
    RETURN_ON(device, GPU(Malloc)(memory, size));
}

static void release(int device, void *memory) {
    if ((device == LAD_HOST ? unpin(memory) : GPU(Free)(memory)) != GPU(Success)) (void)GPU(GetLastError)();
}

static lad_err copy(lad_device_queue queue, void *to, const void *from, size_t size) {
    RETURN_ON(queue.device, GPU(MemcpyAsync)(to, from, size, GPU(MemcpyDefault), queue.stream));
}

static lad_err synchronize(lad_device_queue queue) { RETURN_ON(queue.device, GPU(StreamSynchronize)(queue.stream)); }

/// HIP counts a launch's threads in 32 bits, and CUDA its blocks in 31.
static lad_err check_blocks(size_t blocks) {
    const lad_gpu_kind kind = KIND;
    if (blocks <= (kind == LAD_GPU_ROCM ? UINT32_MAX / LAD_GPU_THREADS : INT32_MAX)) return LAD_OK;
    return lad_space_fail(LAD_ERR_LIMIT, "it is too large for one launch: move it in parts");
}

static lad_err launch(lad_device_queue queue, const lad_device_layout *layouts, size_t n, bool unpack) {
    lad_gpu_batch batch = {.njobs = n};
    size_t blocks = 0;
    for (size_t i = 0; i < n; i++) blocks = lad_gpu_job_make(&batch.jobs[i], &layouts[i], blocks);
    if (check_blocks(blocks)) return LAD_ERR_LIMIT;
    RETURN_ON(queue.device, lad_gpu_launch(&batch, (unsigned)blocks, unpack, queue.stream));
}

static lad_err move(lad_device_queue queue, const lad_device_layout *layouts, size_t n, bool unpack) {
    lad_err err = LAD_OK;
    for (size_t first = 0; first < n && !err; first += LAD_GPU_BATCH)
        err = launch(queue, layouts + first, n - first < LAD_GPU_BATCH ? n - first : LAD_GPU_BATCH, unpack);
    return err;
}

static lad_err pack(lad_device_queue queue, const lad_device_layout *layouts, size_t n) {
    return move(queue, layouts, n, false);
}
static lad_err unpack(lad_device_queue queue, const lad_device_layout *layouts, size_t n) {
    return move(queue, layouts, n, true);
}

static lad_err combine(lad_device_queue queue, const lad_device_numbers *numbers) {
    const size_t blocks = lad_gpu_blocks_for(numbers);
    if (check_blocks(blocks)) return LAD_ERR_LIMIT;
    RETURN_ON(queue.device, lad_gpu_launch_combining(numbers, (unsigned)blocks, queue.stream));
}

#define MEMBERS \
    { sizeof(lad_space), VENDOR, KIND, locate, allocate, release, copy, pack, unpack, synchronize, current, combine }

const lad_space SPACE = MEMBERS;

/// This makes no call of the runtime, so a program without a GPU still starts. The loader may have moved SPACE into an
/// older program, which has room for fewer members.
__attribute__((constructor)) static void add_space(void) { lad_add_space(&(const lad_space)MEMBERS); }

#endif
