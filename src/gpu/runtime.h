/* CUDA's runtime and HIP's have the same calls under two prefixes. The build defines LAD_FOR_HIP for the second. */
#ifndef LAD_GPU_RUNTIME_H
#define LAD_GPU_RUNTIME_H

#ifdef LAD_FOR_HIP
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#endif

typedef GPU(Error_t) lad_gpu_error;
typedef GPU(Stream_t) lad_gpu_stream;

#endif
