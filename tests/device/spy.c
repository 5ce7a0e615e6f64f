/* Wraps every MPI call that Lading gives data to. One that is missing here faults on a device's pointer. */
#include "spy.h"

#include "simulator.h"

#include <mpi.h>

int spy_answer;
spy_counts spy;

#ifndef MPICH
int MPIX_Query_cuda_support(void);
#endif
int MPIX_Query_cuda_support(void) { return spy_answer; }

static void *see(const void *buffer) {
    const int place = sim_place(buffer);
    if (buffer && buffer != MPI_IN_PLACE)
        ++*(place == SIM_PAGEABLE ? &spy.pageable : place == LAD_HOST ? &spy.pinned : &spy.device);
    return sim_open(buffer);
}

/// For a call that Open MPI's documents do not list as taking device memory.
static int refuse_device(int before, int result) {
    sim_require(spy.device == before, "MPI gets no device pointer in a background or neighbourhood collective");
    return result;
}

/// Elsewhere than at the root, a gather's output is a mere placeholder.
static void *see_at(int root, MPI_Comm comm, void *buffer) {
    int rank;
    PMPI_Comm_rank(comm, &rank);
    return rank == root ? see(buffer) : buffer;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each mpi.h has its own
#define LIST(...) __VA_ARGS__
#define WRAP(name, parameters, arguments) \
    int MPI_##name parameters { return PMPI_##name arguments; }
#define WRAP_LATER(name, parameters, arguments) \
    WRAP(name, (LIST parameters, MPI_Comm comm, MPI_Request * request), (LIST arguments, comm, request))
#define WRAP_BOTH(now, later, parameters, arguments)                    \
    WRAP(now, (LIST parameters, MPI_Comm comm), (LIST arguments, comm)) \
    WRAP_LATER(later, parameters, arguments)

#define ON_HOST(name, parameters, arguments)                 \
    int MPI_##name parameters {                              \
        const int before = spy.device;                       \
        return refuse_device(before, PMPI_##name arguments); \
    }
#define LATER_ON_HOST(name, parameters, arguments) \
    ON_HOST(name, (LIST parameters, MPI_Comm comm, MPI_Request * request), (LIST arguments, comm, request))
#define WRAP_COLLECTIVE(now, later, parameters, arguments)              \
    WRAP(now, (LIST parameters, MPI_Comm comm), (LIST arguments, comm)) \
    LATER_ON_HOST(later, parameters, arguments)
#define WRAP_ON_HOST(now, later, parameters, arguments)                    \
    ON_HOST(now, (LIST parameters, MPI_Comm comm), (LIST arguments, comm)) \
    LATER_ON_HOST(later, parameters, arguments)

/* Runs of parameters, and the same as arguments. */
#define IN const void *in, int n, MPI_Datatype t
#define IN_ see(in), n, t
#define OUT void *out, int m, MPI_Datatype u
#define OUT_ see(out), m, u
#define IN_V const void *in, const int *ns, const int *ds, MPI_Datatype t
#define IN_V_ see(in), ns, ds, t
#define OUT_V void *out, const int *ms, const int *es, MPI_Datatype u
#define OUT_V_ see(out), ms, es, u
#define BOTH_W(count, offset)                                                                              \
    (const void *in, const count *ns, const offset *ds, const MPI_Datatype *t, void *out, const count *ms, \
     const offset *es, const MPI_Datatype *u)
#define FOLD const void *in, void *out, int n, MPI_Datatype t, MPI_Op op
#define FOLD_ see(in), see(out), n, t, op

// clang-format off
WRAP_BOTH(Send, Isend, (IN, int to, int tag), (IN_, to, tag))
WRAP_BOTH(Ssend, Issend, (IN, int to, int tag), (IN_, to, tag))
WRAP_LATER(Send_init, (IN, int to, int tag), (IN_, to, tag))
WRAP_LATER(Irecv, (OUT, int from, int tag), (OUT_, from, tag))
WRAP_LATER(Recv_init, (OUT, int from, int tag), (OUT_, from, tag))
WRAP(Recv, (OUT, int from, int tag, MPI_Comm comm, MPI_Status *status), (OUT_, from, tag, comm, status))
WRAP(Mrecv, (OUT, MPI_Message *message, MPI_Status *status), (OUT_, message, status))

WRAP_COLLECTIVE(Bcast, Ibcast, (OUT, int root), (OUT_, root))
WRAP_COLLECTIVE(Gather, Igather, (IN, OUT, int root), (IN_, see_at(root, comm, out), m, u, root))
WRAP_COLLECTIVE(Scatter, Iscatter, (IN, OUT, int root), (IN_, OUT_, root))
WRAP_COLLECTIVE(Allgather, Iallgather, (IN, OUT), (IN_, OUT_))
WRAP_COLLECTIVE(Alltoall, Ialltoall, (IN, OUT), (IN_, OUT_))
WRAP_COLLECTIVE(Gatherv, Igatherv, (IN, OUT_V, int root), (IN_, OUT_V_, root))
WRAP_COLLECTIVE(Scatterv, Iscatterv, (IN_V, OUT, int root), (IN_V_, OUT_, root))
WRAP_COLLECTIVE(Allgatherv, Iallgatherv, (IN, OUT_V), (IN_, OUT_V_))
WRAP_COLLECTIVE(Alltoallv, Ialltoallv, (IN_V, OUT_V), (IN_V_, OUT_V_))
WRAP_COLLECTIVE(Alltoallw, Ialltoallw, BOTH_W(int, int), (IN_V_, OUT_V_))
#if MPI_VERSION >= 4
WRAP_ON_HOST(Neighbor_alltoallw_c, Ineighbor_alltoallw_c, BOTH_W(MPI_Count, MPI_Aint), (IN_V_, OUT_V_))
#else
WRAP_ON_HOST(Neighbor_alltoallw, Ineighbor_alltoallw, BOTH_W(int, MPI_Aint), (IN_V_, OUT_V_))
#endif

WRAP_COLLECTIVE(Reduce, Ireduce, (FOLD, int root), (FOLD_, root))
WRAP_COLLECTIVE(Allreduce, Iallreduce, (FOLD), (FOLD_))
WRAP_COLLECTIVE(Scan, Iscan, (FOLD), (FOLD_))
WRAP_COLLECTIVE(Exscan, Iexscan, (FOLD), (FOLD_))
WRAP_COLLECTIVE(Reduce_scatter, Ireduce_scatter, (const void *in, void *out, const int *ns, MPI_Datatype t, MPI_Op op),
          (see(in), see(out), ns, t, op))
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
