/* Two GPUs that are as unforgiving as the rules allow. Their memory faults when the host touches it, and a queue does
 * nothing until it is waited for. A breach of the rules aborts. For one thread. */
#ifndef TESTS_DEVICE_SIMULATOR_H
#define TESTS_DEVICE_SIMULATOR_H

#include "gpu/job.h"

enum { SIM_DEVICES = 2, SIM_PAGEABLE = LAD_HOST - 1 };

typedef struct {
    size_t allocations, live;
    size_t packs, unpacks; ///< launches
    size_t combinings;     ///< the same
    size_t tiled, wide;    ///< jobs that were transposes, or had 64-bit word numbers
    size_t grains;         ///< all word sizes so far, as bits
    size_t pending;        ///< work in the queues, besides that of sim_write
} sim_counts;
extern sim_counts sim;

void sim_require(bool ok, const char *rule);

/// Makes the n-th call of sim_fails from now return true; 0 for none.
void sim_fail_at(int n);
bool sim_fails(void);

/// On a device, or pinned for LAD_HOST. It holds rubbish.
void *sim_allocate(int place, size_t size);
void sim_release(void *memory);

/// A device's number, LAD_HOST for pinned memory, or SIM_PAGEABLE.
int sim_place(const void *address);

/// Where the host can reach the same byte.
void *sim_open(const void *address);

/// Queues a call of `run` on a copy of the arguments.
void sim_enqueue(lad_device_queue queue, void (*run)(void *), const void *arguments, size_t size);
void sim_copy(lad_device_queue queue, void *to, const void *from, size_t size);
/// A copy from the host that reads its source at once.
void sim_write(lad_device_queue queue, void *to, const void *from, size_t size);
/* These queue Lading's kernels. */
void sim_launch(lad_device_queue queue, const lad_gpu_job *jobs, size_t njobs, size_t blocks, bool unpack);
void sim_combine(lad_device_queue queue, const lad_device_numbers *numbers, size_t blocks);

void sim_wait(lad_device_queue queue);
void sim_wait_all(void);

#endif
