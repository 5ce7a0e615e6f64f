/* Both nvcc and hipcc compile this. A block's threads meet only at its barriers, so the width of a warp does not
 * matter. */
#ifdef LAD_FOR_HIP
#include <hip/hip_runtime.h>
#endif

#include "gpu/combine.h"
#include "gpu/launch.h"

static_assert(sizeof(lad_gpu_batch) < 4096, "a batch is passed by value");
static_assert(sizeof(lad_gpu_job) <= LAD_GPU_THREADS * sizeof(size_t), "each thread copies one word of the job");

/* Without it, a thread that takes a parameter's address gets a copy of its own. */
#if !defined(LAD_FOR_HIP) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
#define IN_PLACE __grid_constant__
#else
#define IN_PLACE
#endif

/// Every thread reads the job for every word, so the block first copies it to shared memory.
static __global__ void __launch_bounds__(LAD_GPU_THREADS, 4) move(const IN_PLACE lad_gpu_batch batch, bool unpack) {
    __shared__ lad_gpu_job job;
    __shared__ lad_gpu_tile tile;
    const lad_gpu_job *mine = lad_gpu_job_of(batch.jobs, batch.njobs, blockIdx.x);
    if (threadIdx.x < sizeof job / sizeof(size_t)) ((size_t *)&job)[threadIdx.x] = ((const size_t *)mine)[threadIdx.x];
#pragma unroll 1
    for (unsigned step = 0; step < LAD_GPU_STEPS; step++) {
        __syncthreads();
        lad_gpu_step(&job, blockIdx.x, threadIdx.x, unpack, step, &tile);
    }
}

static __global__ void __launch_bounds__(LAD_GPU_THREADS) combine(const lad_device_numbers numbers) {
    lad_gpu_combine(&numbers, (size_t)blockIdx.x * LAD_GPU_THREADS + threadIdx.x);
}

/* These report their own launch alone, where <<< >>> would need GetLastError and clear the program's. */

lad_gpu_error lad_gpu_launch(const lad_gpu_batch *batch, unsigned blocks, bool unpack, lad_gpu_stream stream) {
    void *arguments[] = {const_cast<lad_gpu_batch *>(batch), &unpack};
    return GPU(LaunchKernel)((const void *)move, blocks, LAD_GPU_THREADS, arguments, 0, stream);
}

lad_gpu_error lad_gpu_launch_combining(const lad_device_numbers *numbers, unsigned blocks, lad_gpu_stream stream) {
    void *arguments[] = {const_cast<lad_device_numbers *>(numbers)};
    return GPU(LaunchKernel)((const void *)combine, blocks, LAD_GPU_THREADS, arguments, 0, stream);
}
