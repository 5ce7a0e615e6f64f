#include "gpu/runtime.h"

#include <lading/cuda.h>

#define VENDOR "CUDA"
#define KIND LAD_GPU_CUDA
#define SPACE lad_cuda_space

static cudaError_t find_device(const void *address, int *device) {
    struct cudaPointerAttributes a;
    const cudaError_t code = cudaPointerGetAttributes(&a, address);
    *device = !code && (a.type == cudaMemoryTypeDevice || a.type == cudaMemoryTypeManaged) ? a.device : LAD_HOST;
    return code;
}

static cudaError_t pin(void **memory, size_t size) { return cudaHostAlloc(memory, size, cudaHostAllocPortable); }
static cudaError_t unpin(void *memory) { return cudaFreeHost(memory); }

#include "gpu/space.h"
