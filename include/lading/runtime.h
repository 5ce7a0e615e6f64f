/* Starting and ending, and questions about the job. See docs/calls.md. */
#ifndef LADING_RUNTIME_H
#define LADING_RUNTIME_H

#include "buffer.h"
#include "detail/family.h"

#include <mpi.h>

LAD_BEGIN_

typedef struct lad_init_opts {
    LAD_OPTIONS_HEAD_
    int threads; ///< an MPI_THREAD_ level; it is an error if MPI gives less
} lad_init_opts;

/// Collective. Starts MPI unless the program has. It is optional after the program's own MPI_Init.
lad_err lad_init(int *argc, char ***argv, const lad_init_opts *opts);

/// Collective. Answers one lad_init, and the last ends MPI if lad_init started it. A successful exit with an inner one
/// unanswered ends it too. Lading's caches go with MPI_Finalize, whoever calls that, and callbacks on MPI_COMM_SELF may
/// still make any call. After dlclose, Lading's code stays loaded for its own callbacks.
lad_err lad_finalize(void);

/// Local. They return -1 after a failure.
int lad_rank(MPI_Comm comm);
int lad_size(MPI_Comm comm);

/// Local. The string is Lading's; it is "" after a failure.
const char *lad_processor_name(void);

/// Local. Seconds since some moment in the past.
double lad_wtime(void);

typedef struct lad_timer_opts {
    LAD_OPTIONS_HEAD_
} lad_timer_opts;

/// Local. A stretch of the program that gets a row in the profile. A thread's timers must nest, with or without a
/// profile. They may start before MPI, and one that is running when MPI ends gives a warning.
lad_err lad_timer_start(const char *name, const lad_timer_opts *opts);
lad_err lad_timer_stop(const char *name, const lad_timer_opts *opts);

typedef struct lad_recovery_opts {
    LAD_OPTIONS_HEAD_
} lad_recovery_opts;

/* For a job that outlives a rank. See docs/failures.md. */

/// Local. Every call on the communicator then fails, on all ranks, and so do those that are waiting.
/// MPIX_Comm_revoke does as well. Until then, sends and receives between living ranks work.
lad_err lad_revoke(MPI_Comm comm, const lad_recovery_opts *opts);

/// Collective among the ranks that are alive. Makes a communicator of them, which the caller frees.
lad_err lad_shrink(MPI_Comm comm, MPI_Comm *survivors, const lad_recovery_opts *opts);

/// The MPI error class that an error handler sees for a code.
int lad_error_class(lad_err code);

/// lad_rank and lad_size with a call site.
int lad_rank_at(MPI_Comm comm, const char *site);
int lad_size_at(MPI_Comm comm, const char *site);

LAD_END_

#if LAD_MACROS_
#define lad_init(argc, ...) (lad_init)(argc, LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_init_opts, "", __VA_ARGS__))
#define lad_timer_start(...) (lad_timer_start)(LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_timer_opts, "", __VA_ARGS__))
#define lad_timer_stop(...) (lad_timer_stop)(LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_timer_opts, "", __VA_ARGS__))
#define lad_revoke(...) (lad_revoke)(LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_recovery_opts, "", __VA_ARGS__))
#define lad_shrink(comm, ...) \
    (lad_shrink)(comm, LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_recovery_opts, "", __VA_ARGS__))
#define lad_rank(comm) lad_rank_at(comm, LAD_SITE_(#comm))
#define lad_size(comm) lad_size_at(comm, LAD_SITE_(#comm))
#endif

#endif
