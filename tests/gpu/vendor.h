/* What the tests use of either runtime, where the names differ by more than their prefix. */
#ifndef TESTS_GPU_VENDOR_H
#define TESTS_GPU_VENDOR_H

#include "gpu/runtime.h"

#ifdef LAD_FOR_HIP
#define VENDOR "HIP"
#define GPU_PIN hipHostMalloc
#define GPU_UNPIN hipHostFree
typedef hipPointerAttribute_t pointer_attributes;
typedef hipMemcpyKind copy_kind;
#else
#define VENDOR "CUDA"
#define GPU_PIN cudaHostAlloc
#define GPU_UNPIN cudaFreeHost
typedef struct cudaPointerAttributes pointer_attributes;
typedef enum cudaMemcpyKind copy_kind;
#endif

#endif
