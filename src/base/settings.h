/* The LADING_* environment variables, read once. docs/settings.md describes them. */
#ifndef LAD_BASE_SETTINGS_H
#define LAD_BASE_SETTINGS_H

#include "base/error.h"

#include <stdatomic.h>

typedef enum {
    LAD_KERNEL_AUTO,
    LAD_KERNEL_REFERENCE,
    LAD_KERNEL_FIXED,
    LAD_KERNEL_SHUFFLE,
    LAD_KERNEL_TRANSPOSE,
    LAD_KERNEL_PERMUTE
} lad_kernel_kind;
typedef enum {
    LAD_ISA_AUTO,
    LAD_ISA_GENERIC,
    LAD_ISA_NEON,
    LAD_ISA_AVX2,
    LAD_ISA_AVX512,
    LAD_ISA_AVX512VBMI
} lad_isa_choice;
typedef enum { LAD_TRANSFER_AUTO, LAD_TRANSFER_PACK, LAD_TRANSFER_DATATYPE } lad_transfer_choice;
typedef enum { LAD_GPU_ASK, LAD_GPU_NO, LAD_GPU_YES } lad_gpu_choice;

typedef struct {
    lad_kernel_kind kernel;
    lad_isa_choice isa;
    lad_transfer_choice transfer;
    lad_gpu_choice gpu_aware;
    size_t count_limit;   ///< the largest count or displacement given to MPI
    size_t staging_limit; ///< bytes of idle staging memory
    size_t shared_ranks;  ///< the most ranks of a machine that one plan joins by shared memory
    size_t shared_limit;  ///< bytes of shared memory that this rank may reserve
    bool check;
    double timeout; ///< seconds, or 0
    bool profile;
    bool profiling;                        ///< for the profile or the trace
    const char *profile_path, *trace_path; ///< each ends in ".json", or is empty
} lad_setting_values;

/// The defaults until lad_settings_load has run.
extern lad_setting_values lad_settings;

extern atomic_bool lad_settings_loaded;
lad_err lad_settings_read(void);

/// Whether they have been read, and force neither a kernel nor datatypes.
extern atomic_bool lad_settings_automatic __attribute__((visibility("hidden")));

/// Reads the environment the first time. Each time it reports a malformed value.
static inline lad_err lad_settings_load(void) {
    return atomic_load_explicit(&lad_settings_loaded, memory_order_acquire) ? LAD_OK : lad_settings_read();
}

#endif
