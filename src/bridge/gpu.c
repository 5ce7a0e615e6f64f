#include "bridge/gpu.h"

#include "base/settings.h"
#include "bridge/library.h"

/* Open MPI and MPICH have some of these, by version. They are weak, so that the library which runs answers, and not
 * the headers that Lading was built with. */
#ifdef __ELF__
#define QUERY(name) extern int name(void) __attribute__((weak))
#else
#define QUERY(name) static int (*const name)(void) = NULL
#endif
QUERY(MPIX_Query_cuda_support);
QUERY(MPIX_Query_rocm_support);
QUERY(MPIX_Query_hip_support);
QUERY(MPIX_Query_ze_support);

static bool says_yes(int (*query)(void)) { return query && query() == 1; }

static bool ask_mpi(lad_gpu_kind kind) {
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
    if (kind == LAD_GPU_CUDA) return false; // it would say how it was built, though this run may lack the support
#endif
    switch (kind) {
    case LAD_GPU_CUDA: return says_yes(MPIX_Query_cuda_support);
    case LAD_GPU_ROCM: return says_yes(MPIX_Query_rocm_support) || says_yes(MPIX_Query_hip_support);
    case LAD_GPU_LEVEL_ZERO: return says_yes(MPIX_Query_ze_support);
    default: return false;
    }
}

bool lad_mpi_takes_space(const lad_space *space) {
    return lad_settings.gpu_aware == LAD_GPU_ASK ? ask_mpi(space->kind) : lad_settings.gpu_aware == LAD_GPU_YES;
}

bool lad_mpi_takes_device(const lad_data *data) {
    return data->on_device && !data->scattered && lad_mpi_takes_space(data->space);
}
