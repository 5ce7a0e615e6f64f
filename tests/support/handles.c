/* Stands in front of MPI through its profiling interface. A call that Lading starts to use must be added here:
 * until then its handles are freed without having been made, and the counts go negative. */
#include "support/handles.h"

#include <mpi.h>
#include <sys/resource.h>

const char *const handle_names[HANDLE_KINDS] = {"datatypes", "operations", "communicators", "groups",
                                                "windows",   "requests",   "keyvals"};
long handles_made[HANDLE_KINDS], handles_alive[HANDLE_KINDS], datatypes_committed;

long peak_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

long kib_lost_by_mpi(long commits) {
#if defined(MPICH) && MPICH_NUMVERSION < 50000000
    return commits * 64 / 1024; // by its UCX device, in some runs
#else
    (void)commits;
    return 0;
#endif
}

static int count(handle_kind kind, int change, int code) {
    if (code != MPI_SUCCESS) return code;
    handles_made[kind] += change > 0;
    handles_alive[kind] += change;
    return code;
}

static long open_requests(int n, const MPI_Request *requests) {
    long open = 0;
    for (int i = 0; i < n; i++) open += requests[i] != MPI_REQUEST_NULL;
    return open;
}

/// MPI_Type_get_contents gives new handles for the derived types among its results.
static int count_contents(MPI_Count n, const MPI_Datatype *types, int code) {
    for (MPI_Count i = 0; code == MPI_SUCCESS && i < n; i++) {
        int combiner;
#if MPI_VERSION >= 4
        MPI_Count unused[4];
        PMPI_Type_get_envelope_c(types[i], unused, unused + 1, unused + 2, unused + 3, &combiner);
#else
        int unused[3];
        PMPI_Type_get_envelope(types[i], unused, unused + 1, unused + 2, &combiner);
#endif
        count(DATATYPES, combiner != MPI_COMBINER_NAMED, code);
    }
    return code;
}

#define WRAP(name, parameters, result) \
    int MPI_##name parameters { return result; }
#define MAKES(kind, name, parameters, ...) WRAP(name, parameters, count(kind, 1, PMPI_##name(__VA_ARGS__)))
#define FREES(kind, name, T) WRAP(name, (T * handle), count(kind, -1, PMPI_##name(handle)))

/// For a call whose last two parameters are the communicator and the request.
#define STARTS(name, parameters, ...) \
    MAKES(REQUESTS, name, (LIST parameters, MPI_Comm comm, MPI_Request * request), __VA_ARGS__, comm, request)
#define LIST(...) __VA_ARGS__

/// A request is gone when its handle has become null. A persistent one outlives its completion.
#define COMPLETES(name, n, parameters, ...)                      \
    int MPI_##name parameters {                                  \
        const long before = open_requests(n, r);                 \
        const int code = PMPI_##name(__VA_ARGS__);               \
        handles_alive[REQUESTS] -= before - open_requests(n, r); \
        return code;                                             \
    }

typedef MPI_Datatype type;
#define IN const void *in, int n, type t
#define OUT void *out, int m, type u
#define IN_V const void *in, const int n[], const int at[], type t
#define OUT_V void *out, const int m[], const int to[], type u
#define BOTH_W(Count, Displ)                                                                                         \
    const void *in, const Count n[], const Displ at[], const type t[], void *out, const Count m[], const Displ to[], \
        const type u[]
#define REDUCTION const void *in, void *out, int n, type t, MPI_Op op

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each library has its own names
// clang-format off
MAKES(DATATYPES, Type_contiguous, (int n, type old, type *out), n, old, out)
MAKES(DATATYPES, Type_create_hvector, (int n, int m, MPI_Aint stride, type old, type *out), n, m, stride, old, out)
MAKES(DATATYPES, Type_create_hindexed, (int n, const int m[], const MPI_Aint at[], type old, type *out),
      n, m, at, old, out)
MAKES(DATATYPES, Type_create_hindexed_block, (int n, int m, const MPI_Aint at[], type old, type *out),
      n, m, at, old, out)
MAKES(DATATYPES, Type_create_struct, (int n, const int m[], const MPI_Aint at[], const type old[], type *out),
      n, m, at, old, out)
MAKES(DATATYPES, Type_create_resized, (type old, MPI_Aint lb, MPI_Aint extent, type *out), old, lb, extent, out)
MAKES(DATATYPES, Type_create_darray, (int size, int rank, int n, const int sizes[], const int ways[], const int blocks[],
      const int ranks[], int order, type old, type *out), size, rank, n, sizes, ways, blocks, ranks, order, old, out)
WRAP(Type_get_contents, (type t, int ni, int na, int nt, int i[], MPI_Aint a[], type old[]),
     count_contents(nt, old, PMPI_Type_get_contents(t, ni, na, nt, i, a, old)))
WRAP(Type_commit, (type *t), (datatypes_committed++, PMPI_Type_commit(t)))
FREES(DATATYPES, Type_free, type)

MAKES(OPERATIONS, Op_create, (MPI_User_function *f, int commutes, MPI_Op *out), f, commutes, out)
FREES(OPERATIONS, Op_free, MPI_Op)

MAKES(COMMUNICATORS, Comm_dup, (MPI_Comm old, MPI_Comm *out), old, out)
MAKES(COMMUNICATORS, Comm_split, (MPI_Comm old, int colour, int key, MPI_Comm *out), old, colour, key, out)
MAKES(COMMUNICATORS, Comm_split_type, (MPI_Comm old, int how, int key, MPI_Info info, MPI_Comm *out),
      old, how, key, info, out)
MAKES(COMMUNICATORS, Cart_create, (MPI_Comm old, int n, const int dims[], const int periods[], int any, MPI_Comm *out),
      old, n, dims, periods, any, out)
FREES(COMMUNICATORS, Comm_free, MPI_Comm)

MAKES(GROUPS, Comm_group, (MPI_Comm comm, MPI_Group *out), comm, out)
MAKES(GROUPS, Win_get_group, (MPI_Win win, MPI_Group *out), win, out)
FREES(GROUPS, Group_free, MPI_Group)

MAKES(WINDOWS, Win_create, (void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, MPI_Win *out),
      base, size, unit, info, comm, out)
MAKES(WINDOWS, Win_allocate, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *out),
      size, unit, info, comm, base, out)
MAKES(WINDOWS, Win_allocate_shared, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *out),
      size, unit, info, comm, base, out)
FREES(WINDOWS, Win_free, MPI_Win)

MAKES(KEYVALS, Comm_create_keyval,
      (MPI_Comm_copy_attr_function *copy, MPI_Comm_delete_attr_function *drop, int *out, void *state),
      copy, drop, out, state)
MAKES(KEYVALS, Win_create_keyval,
      (MPI_Win_copy_attr_function *copy, MPI_Win_delete_attr_function *drop, int *out, void *state),
      copy, drop, out, state)
FREES(KEYVALS, Comm_free_keyval, int)
FREES(KEYVALS, Win_free_keyval, int)

STARTS(Isend, (IN, int peer, int tag), in, n, t, peer, tag)
STARTS(Issend, (IN, int peer, int tag), in, n, t, peer, tag)
STARTS(Send_init, (IN, int peer, int tag), in, n, t, peer, tag)
STARTS(Irecv, (OUT, int peer, int tag), out, m, u, peer, tag)
STARTS(Recv_init, (OUT, int peer, int tag), out, m, u, peer, tag)
#if MPI_VERSION >= 4 || (defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5)
MAKES(REQUESTS, Allreduce_init, (REDUCTION, MPI_Comm comm, MPI_Info info, MPI_Request *request), in, out, n, t, op, comm, info, request)
#endif
MAKES(REQUESTS, Ibarrier, (MPI_Comm comm, MPI_Request *request), comm, request)
STARTS(Ibcast, (OUT, int root), out, m, u, root)
STARTS(Igather, (IN, OUT, int root), in, n, t, out, m, u, root)
STARTS(Igatherv, (IN, OUT_V, int root), in, n, t, out, m, to, u, root)
STARTS(Iscatter, (IN, OUT, int root), in, n, t, out, m, u, root)
STARTS(Iscatterv, (IN_V, OUT, int root), in, n, at, t, out, m, u, root)
STARTS(Iallgather, (IN, OUT), in, n, t, out, m, u)
STARTS(Iallgatherv, (IN, OUT_V), in, n, t, out, m, to, u)
STARTS(Ialltoall, (IN, OUT), in, n, t, out, m, u)
STARTS(Ialltoallv, (IN_V, OUT_V), in, n, at, t, out, m, to, u)
STARTS(Ialltoallw, (BOTH_W(int, int)), in, n, at, t, out, m, to, u)
STARTS(Ineighbor_alltoallw, (BOTH_W(int, MPI_Aint)), in, n, at, t, out, m, to, u)
STARTS(Ireduce, (REDUCTION, int root), in, out, n, t, op, root)
STARTS(Iallreduce, (REDUCTION), in, out, n, t, op)
STARTS(Iscan, (REDUCTION), in, out, n, t, op)
STARTS(Iexscan, (REDUCTION), in, out, n, t, op)
STARTS(Ireduce_scatter, (const void *in, void *out, const int n[], type t, MPI_Op op), in, out, n, t, op)

COMPLETES(Wait, 1, (MPI_Request *r, MPI_Status *s), r, s)
COMPLETES(Test, 1, (MPI_Request *r, int *done, MPI_Status *s), r, done, s)
COMPLETES(Waitall, n, (int n, MPI_Request r[], MPI_Status s[]), n, r, s)
COMPLETES(Waitsome, n, (int n, MPI_Request r[], int *done, int which[], MPI_Status s[]), n, r, done, which, s)
COMPLETES(Testsome, n, (int n, MPI_Request r[], int *done, int which[], MPI_Status s[]), n, r, done, which, s)
FREES(REQUESTS, Request_free, MPI_Request)

#if MPI_VERSION >= 4
WRAP(Type_get_contents_c,
     (type t, MPI_Count ni, MPI_Count na, MPI_Count nc, MPI_Count nt, int i[], MPI_Aint a[], MPI_Count c[], type old[]),
     count_contents(nt, old, PMPI_Type_get_contents_c(t, ni, na, nc, nt, i, a, c, old)))
STARTS(Ineighbor_alltoallw_c, (BOTH_W(MPI_Count, MPI_Aint)), in, n, at, t, out, m, to, u)
#endif
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
