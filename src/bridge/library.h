/* What is known of the MPI library in use. lifetime.c fills it in. */
#ifndef LAD_BRIDGE_LIBRARY_H
#define LAD_BRIDGE_LIBRARY_H

#include "base/error.h"

#include <lading/runtime.h>

#include <stdatomic.h>

/// Which shields are compiled in.
enum {
    LAD_ON_OPEN_MPI = LAD_FAMILY_ == LAD_FAMILY_OPEN_MPI_,
    LAD_ON_MPICH = LAD_FAMILY_ == LAD_FAMILY_MPICH_,
    LAD_MAY_HIDE_ERRORS = !LAD_ON_OPEN_MPI,
};

/// 403 for MPICH 4.3, and 0 for another family.
#ifdef MPICH_NUMVERSION
enum { LAD_MPICH_VERSION = MPICH_NUMVERSION / 100000 };
#else
enum { LAD_MPICH_VERSION = 0 };
#endif

/// The major version, and 0 for another family.
#ifdef OMPI_MAJOR_VERSION
enum { LAD_OPEN_MPI_VERSION = OMPI_MAJOR_VERSION };
#else
enum { LAD_OPEN_MPI_VERSION = 0 };
#endif

/// MPICH 4.3 or later, or whatever is behind the standard ABI.
enum { LAD_MAYBE_NEW_MPICH = !LAD_ON_OPEN_MPI && (!LAD_ON_MPICH || LAD_MPICH_VERSION >= 403) };

typedef enum {
    LAD_NOT_STARTED,
    LAD_RUNNING,
    LAD_FINALIZING, ///< MPI_Finalize has begun. The program's clean-up hooks may still call Lading.
    LAD_ENDED
} lad_stage;

typedef struct {
    _Atomic lad_stage stage;
    bool in_session;     ///< the program uses MPI Sessions, so there may be no MPI_COMM_WORLD
    bool threaded;       ///< several threads may be inside MPI at once
    bool hides_errors;   ///< a failed call returns success if the program's own error handler has run
    bool fault_tolerant; ///< the job runs under ULFM, so ranks may fail and communicators be revoked
    int largest_tag;
    size_t count_limit;
    MPI_Comm self; ///< MPI_COMM_SELF, or its like from Lading's own session
    char processor_name[MPI_MAX_PROCESSOR_NAME + 1];
} lad_library_state;

extern lad_library_state lad_library __attribute__((visibility("hidden"))); // so its address is never looked up

/// Whether MPI_COMM_WORLD exists.
bool lad_world_is_running(void);

/// Whether MPI may be called.
bool lad_mpi_is_running(void);

/// MPI_COMM_NULL, or a handle that was zeroed and never set.
static inline bool lad_is_no_comm(MPI_Comm comm) { return !comm || comm == MPI_COMM_NULL; }
static inline bool lad_is_no_window(MPI_Win win) { return !win || win == MPI_WIN_NULL; }

lad_err lad_check_comm(MPI_Comm comm);
lad_err lad_check_window(MPI_Win win);

static inline bool lad_is_predefined(MPI_Comm comm) { return comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF; }

#endif
