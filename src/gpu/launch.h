/* The kernels' launches, which are all that a GPU's compiler sees. */
#ifndef LAD_GPU_LAUNCH_H
#define LAD_GPU_LAUNCH_H

#include "gpu/job.h"
#include "gpu/runtime.h"

/* A program may link both libraries. */
#ifdef LAD_FOR_HIP
#define lad_gpu_launch lad_hip_launch
#define lad_gpu_launch_combining lad_hip_launch_combining
#endif

LAD_BEGIN_

typedef struct {
    size_t njobs;
    lad_gpu_job jobs[LAD_GPU_BATCH];
} lad_gpu_batch;

lad_gpu_error lad_gpu_launch(const lad_gpu_batch *batch, unsigned blocks, bool unpack, lad_gpu_stream stream);
lad_gpu_error lad_gpu_launch_combining(const lad_device_numbers *numbers, unsigned blocks, lad_gpu_stream stream);

LAD_END_

#endif
