#include "gpu/runtime.h"

#include <lading/hip.h>

#define VENDOR "HIP"
#define KIND LAD_GPU_ROCM
#define SPACE lad_hip_space

/// To HIP, an address that it does not know is an invalid value.
static hipError_t find_device(const void *address, int *device) {
    hipPointerAttribute_t a;
    const hipError_t code = hipPointerGetAttributes(&a, address);
    *device = LAD_HOST;
    if (code == hipErrorInvalidValue) return (void)hipGetLastError(), hipSuccess;
#if HIP_VERSION_MAJOR >= 6
    if (!code && (a.type == hipMemoryTypeDevice || a.isManaged)) *device = a.device;
#else
    if (!code && (a.memoryType == hipMemoryTypeDevice || a.isManaged)) *device = a.device;
#endif
    return code;
}

static hipError_t pin(void **memory, size_t size) { return hipHostMalloc(memory, size, hipHostMallocPortable); }
static hipError_t unpin(void *memory) { return hipHostFree(memory); }

#include "gpu/space.h"
