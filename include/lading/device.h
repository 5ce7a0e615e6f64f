/* Buffers on a GPU, and the memory spaces that move them. See docs/devices.md. */
#ifndef LADING_DEVICE_H
#define LADING_DEVICE_H

#include "buffer.h"

LAD_BEGIN_

typedef struct lad_device_opts {
    LAD_OPTIONS_HEAD_
    void *stream; ///< such as a cudaStream_t; NULL for the default stream
} lad_device_opts;

/// Says that b's memory is on a device. A call takes its turn in the stream, and waits until its work there is done:
/// for an input before the call or lad_start returns, and for an output before the operation is complete.
///
/// Counts and displacements are always the host's. An index list on the device must be aligned, of at most 64 bits, and
/// outside the memory that an output spans. A runtime's error that Lading reports is cleared from the runtime.
lad_buf lad_device(lad_buf b, const lad_device_opts *opts);

/* The rest is for those who write a memory space. */

enum {
    LAD_HOST = -1,      ///< in the place of a device's number
    LAD_MAX_SPACES = 8, ///< in one process
    LAD_MAX_LOOPS = 12,
    LAD_FEW_RUNS = 4,
};

/// Bytes of a body that follow each other: at `offset` in memory, and from `start` in the packed body.
/// They end where the next run starts.
typedef struct lad_device_run {
    ptrdiff_t offset;
    size_t start;
} lad_device_run;

/// Data as loops around a body. Its packed form has the bodies in order, the first loop turning fastest. The body of
/// turns t0, t1, ... is at base + t0 * loop[0].stride + t1 * loop[1].stride + ... All pointers are the device's.
typedef struct lad_device_layout {
    char *base;
    char *packed; ///< holds bytes `first` to first + size - 1 of the packed form
    size_t first, size;
    size_t grain; ///< 1, 2, 4, 8 or 16; it divides the four above, `unit`, and all strides, offsets and starts
    size_t unit;  ///< packed bytes of a body
    size_t nruns;
    const lad_device_run *runs; ///< NULL if they are in `few`
    lad_device_run few[LAD_FEW_RUNS];
    int nloops;
    int indexed; ///< the loop whose turn t counts as entry t of `index`; or -1
    struct {
        size_t n;
        ptrdiff_t stride;
    } loop[LAD_MAX_LOOPS];
    struct {
        const char *data; ///< aligned integers
        ptrdiff_t stride;
        int size; ///< 1, 2, 4 or 8 bytes
        bool is_signed;
        size_t bound;
        int *stray; ///< unless it is NULL: for an entry outside 0 to bound - 1, set it to 1 and move nothing
    } index;
    uintptr_t spare_[4];
} lad_device_layout;

typedef enum {
    LAD_DEVICE_SUM,
    LAD_DEVICE_PROD,
    LAD_DEVICE_MIN,
    LAD_DEVICE_MAX,
    LAD_DEVICE_LAND,
    LAD_DEVICE_LOR,
    LAD_DEVICE_LXOR,
    LAD_DEVICE_BAND,
    LAD_DEVICE_BOR,
    LAD_DEVICE_BXOR
} lad_device_op;

/// left[i] = left[i] op right[i], on two aligned arrays of the device. Integers wrap. Reals take only the first four
/// operations; a minimum or maximum with a NaN is NaN, and -0 is less than 0.
typedef struct lad_device_numbers {
    char *left;
    const char *right;
    size_t count; ///< not 0
    size_t size;  ///< of a number: 1, 2, 4 or 8 bytes for an integer, and 4 or 8 for a real
    lad_device_op op;
    bool is_real, is_signed;
} lad_device_numbers;

/// Where work is done.
typedef struct lad_device_queue {
    int device;
    void *stream;
} lad_device_queue;

/// What an MPI library is asked about, to learn whether it takes a space's pointers.
/// For LAD_GPU_OTHER, only LADING_GPU_AWARE=1 gives MPI the pointers.
typedef enum { LAD_GPU_OTHER, LAD_GPU_CUDA, LAD_GPU_ROCM, LAD_GPU_LEVEL_ZERO } lad_gpu_kind;

/// One vendor's devices. Its functions may be called from any thread, and fail through lad_space_fail.
/// copy, pack and unpack add work to the queue, and need not wait for it.
typedef struct lad_space {
    size_t size; ///< sizeof(lad_space)
    const char *name;
    lad_gpu_kind kind;
    /// Gives the number of the device that holds an address, or LAD_HOST if none of this space does.
    lad_err (*locate)(const void *address, int *device);
    /// Staging, aligned to 16 bytes or more: on a device, or for LAD_HOST in pinned memory.
    lad_err (*allocate)(int device, size_t size, void **memory);
    void (*release)(int device, void *memory);
    /// One end is on the device. The other is too, or in any memory of the host.
    lad_err (*copy)(lad_device_queue queue, void *to, const void *from, size_t size);
    /// No layout is empty. The array is the host's, and lasts only for the call.
    lad_err (*pack)(lad_device_queue queue, const lad_device_layout *layouts, size_t n);
    lad_err (*unpack)(lad_device_queue queue, const lad_device_layout *layouts, size_t n);
    /// Waits for all work in the queue.
    lad_err (*synchronize)(lad_device_queue queue);

    /* These may be NULL. */
    /// The device that the thread works on, for a buffer that has no memory to tell it by.
    lad_err (*current)(int *device);
    /// Adds work to the queue. Without it, numbers are combined on the host.
    lad_err (*combine)(lad_device_queue queue, const lad_device_numbers *numbers);
} lad_space;

/// Copies the struct. From then on lad_device finds memory of this space. Adding one again does nothing.
lad_err lad_add_space(const lad_space *space);
/// Makes `cause` the thread's last error, and returns `code`, which is usually LAD_ERR_DEVICE.
lad_err lad_space_fail(lad_err code, const char *cause);

LAD_END_

#if LAD_MACROS_
#define lad_device(...) \
    LAD_FORM_((lad_device)(LAD_INNER_(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(lad_device_opts, "", __VA_ARGS__)))
#endif

#endif
