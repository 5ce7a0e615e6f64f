/* What the cases need of a GPU. space.c gives it from the simulator, and ../gpu/gpu.c from a real runtime. */
#ifndef TESTS_DEVICE_GPU_H
#define TESTS_DEVICE_GPU_H

#include <lading/core.h>

enum { GPU_MOST_DEVICES = 2, GPU_STREAMS = 3 };

extern const char gpu_space_name[];

/// The number of devices to use. gpu_start sets it, and says why if it is 0.
extern int gpu_devices;
void gpu_start(void);

/// Stream 0 is the default one.
lad_device_queue gpu_queue(int device, int stream);

void *gpu_allocate(int device, size_t size);
void gpu_free(void *memory);

/// Stands for a program's kernel: the bytes are taken now, and arrive once the queue gets there.
void gpu_write(lad_device_queue queue, void *to, const void *from, size_t size);

/// Waits for all queues first.
void gpu_read(void *to, const void *from, size_t size);

#endif
